import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ppilib.interactions.sequences.encoding import encode
from ppilib.interactions.sequences.windows import WindowMatcher, matching_windows


def test_a_window_matches_by_the_sum_of_its_pam120_scores():
    A, P = (encode({"x": text}).residues for text in ("LLDL", "GLI"))
    assert matching_windows(A, P, 2, 6).tolist() == [True, False, False]  # LL on LI: 5 + 1
    assert not matching_windows(A, P, 2, 7).any()


@given(
    st.lists(st.text("WCAEKBZX", min_size=1, max_size=60), min_size=3, max_size=3),
    st.sampled_from([(1, 5), (4, 14), (20, 35)]),
)
def test_the_compiled_matches_are_the_plain_ones(texts, settings):
    proteome = encode(dict(zip("abc", texts, strict=True)))
    residues = np.split(proteome.residues, proteome.starts[1:-1])
    matcher = WindowMatcher(proteome, *settings)
    for a, A in enumerate(residues):
        plain = np.column_stack([matching_windows(A, P, *settings) for P in residues])
        np.testing.assert_array_equal(matcher.matrix(a, np.arange(3)), plain)
