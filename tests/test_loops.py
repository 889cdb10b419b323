import time

from ppilib import loops


def test_blocks_hold_every_row_once():
    assert loops.blocks("abcde", 2) == ["ab", "cd", "e"]


def test_a_log_gets_only_the_outermost_bar(monkeypatch, capsys):
    monkeypatch.setattr(loops, "_DELAY", 1e-9)
    done = []
    for outer in loops.progress("ab", "Outer"):
        for inner in loops.progress([1, 2], "Inner"):
            time.sleep(0.11)  # longer than tqdm waits between two drawings
            done.append((outer, inner))
    assert done == [("a", 1), ("a", 2), ("b", 1), ("b", 2)]
    shown = capsys.readouterr().err
    assert "Outer" in shown and "Inner" not in shown
