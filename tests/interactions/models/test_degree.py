from ppilib.interactions import (
    DegreeBaseline,
)


def test_the_degree_baseline_counts_positives_minus_negatives():
    model = DegreeBaseline().fit([("A", "B"), ("A", "A"), ("B", "C")], [1, 1, 0])
    assert model.surplus_.to_dict() == {"A": 3, "B": 0, "C": -1}
    assert model.decision_function([("A", "C"), ("new", "A")]).tolist() == [2, 3]
