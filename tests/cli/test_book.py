import pytest

from ppilib.cli import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_folder_without_a_book_gets_a_message(capsys):
    assert main(["book"]) == 1
    assert "ppilib init DIR" in capsys.readouterr().err


def test_init_overwrites_nothing(tmp_path, capsys):
    assert main(["init", "."]) == 0
    (tmp_path / "_config.yml").write_text("mine")
    assert main(["init", "."]) == 1
    assert "already holds _config.yml" in capsys.readouterr().err
    assert (tmp_path / "_config.yml").read_text() == "mine"
