"""Small planted networks that several tests share."""

from hypothesis import strategies as st

from ppilib.datasets import make_function_network

small_problems = st.builds(
    make_function_network,
    st.integers(4, 40),
    st.integers(2, 6),
    mean_degree=st.floats(0, 30),
    homophily=st.sampled_from([0, 0.5, 1]),
    unknown=st.floats(0, 0.6),
    seed=st.integers(0, 999),
)

NETWORK, ANNOTATIONS = make_function_network(60, 3, unknown=0.25)


def two_aspects():
    """Processes and locations, each unknown for other proteins."""
    process = ANNOTATIONS
    location = make_function_network(60, 3, unknown=0.4, seed=1)[1].add_prefix("in ")
    both = process.join(location).sort_index(axis=1, key=lambda names: names.str[-1])
    both.attrs["aspects"] = dict.fromkeys(process, "P") | dict.fromkeys(location, "C")
    return both, {"P": process, "C": location}
