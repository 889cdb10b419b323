import json

import pandas as pd
import pytest

from ppilib.cli import main
from ppilib.datasets import make_planted_motifs


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {
        "train.tsv": "P1\tP2\t1\nP1\tP3\t1\nP2\tP3\t0\nP3\tP4\t0\n",
        "positives.txt": "P2 P1\nP1 P5\n",
        "negatives.txt": "P5 P6\n",
        "first.fasta": ">P1\nMKVLA\n",
        "second.fasta": ">P1\nMWWWW\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)


AUDIT = ["audit", "train.tsv", "positives.txt", "--test-negatives", "negatives.txt"]


def test_audit_prints_json(capsys):
    assert main([*AUDIT, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [report[key] for key in ("c1", "c2", "c3", "shared_pairs")] == [1, 1, 1, 1]


def test_audit_replaces_its_own_page_and_no_other_file(tmp_path, capsys):
    for _ in range(2):
        assert main([*AUDIT, "--html", "report.html"]) == 0
    assert "<img" in (tmp_path / "report.html").read_text("utf-8")
    assert main([*AUDIT, "--html", "train.tsv"]) == 1
    assert "not an audit report" in capsys.readouterr().err
    assert (tmp_path / "train.tsv").read_text().startswith("P1")


def test_audit_names_files_and_lines_and_can_fail_a_pipeline(tmp_path, capsys):
    (tmp_path / "negatives.txt").write_text("# drawn at random\n=1+1 P6\n\nP4 P3\n=1+1 P6\n")
    assert main([*AUDIT, "--rows", "new/folder/rows.tsv"]) == 0
    assert "positives.txt:1, negatives.txt:4" in capsys.readouterr().out
    rows = pd.read_csv("new/folder/rows.tsv", sep="\t")
    assert rows[["check", "file", "line", "a"]].to_numpy().tolist() == [
        ["shared_pairs", "positives.txt", 1, "P2"],
        ["shared_pairs", "negatives.txt", 4, "P4"],
        ["repeated_pairs", "negatives.txt", 5, "'=1+1"],
    ]
    assert main([*AUDIT, "--strict", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["train"]["files"] == ["train.tsv"]
    assert main([*AUDIT, "--rows", "train.tsv"]) == 1


def test_three_commands_lead_from_interactions_to_a_page(tmp_path, capsys):
    def written(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    make_planted_motifs(200, hubbiness=0.5).positives.to_csv("network.csv", index=False)
    assert main(["split", "network.csv", "one", "--ratio", "2"]) == 0
    assert main(["split", "network.csv", "two", "--ratio", "2"]) == 0
    assert main(["split", "network.csv", "one", "--seed", "1"]) == 1
    assert len(written("one")) == 5 and written("one") == written("two")
    assert main(["audit", "one/train.tsv", "one/test.tsv", "--strict"]) == 0

    test = pd.read_csv("one/test.tsv", sep="\t").rename(columns={"label": "score"})
    test.to_csv("mine.v2.csv.gz", index=False)
    capsys.readouterr()
    options = ["--draws", "40", "--json", "--html", "page.html"]
    assert main(["compare", "one/train.tsv", "one/test.tsv", "mine.v2.csv.gz", *options]) == 0
    assert json.loads(capsys.readouterr().out)["table"]["mine.v2"]["auc"] == 1
    assert "mine.v2 beats the best baseline" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "train.tsv", "train.tsv", "positives.txt"], "--score-columns"),
        (["audit", "train.tsv", "absent.tsv"], "absent.tsv"),
        ([*AUDIT, "--sequences=first.fasta", "--sequences=second.fasta"], "different sequence"),
    ],
)
def test_bad_input_gets_a_message(capsys, arguments, message):
    assert main(arguments) == 1
    assert message in capsys.readouterr().err
