from functools import partial

import pandas as pd

from ppilib.interactions import compare

quick = partial(compare, draws=40)


def test_a_leaky_or_tiny_benchmark_gets_no_confident_verdict():
    rows = pd.DataFrame([("A", "B", 1), ("A", "C", 0), ("X", "Y", 0)], columns=["a", "b", "label"])
    found = quick(rows[:2], rows, {"mine": rows.assign(score=rows.label)})
    assert found.verdicts["mine"].outcome == "unclear"
    assert "On C3 it scored too few pairs" in found.verdicts["mine"].text
    assert "The audit found a problem" in found.notes[0]
    assert found.to_dict()["classes"]["C3"]["mine"]["auc"] is None and "nan" not in str(found)
