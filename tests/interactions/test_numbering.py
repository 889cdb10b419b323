import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ppilib.interactions.numbering import numbered_pairs, numbers_outside, pair_numbers


def test_numbers_follow_the_listed_pairs():
    listed = np.array([(i, j) for j in range(40) for i in range(j)])
    np.testing.assert_array_equal(pair_numbers(listed[:, ::-1]), np.arange(len(listed)))
    np.testing.assert_array_equal(numbered_pairs(np.arange(len(listed))), listed)


@given(st.sets(st.integers(0, 29), max_size=20))
def test_ranks_skip_exactly_the_banned_numbers(banned):
    allowed = sorted(set(range(30)) - banned)
    found = numbers_outside(np.array(sorted(banned), int), np.arange(len(allowed)))
    assert found.tolist() == allowed
