from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from ppilib.datasets import load_bernett_embeddings, save_embeddings


def test_saving_keeps_half_a_level_and_overwrites_nothing(tmp_path):
    values = np.random.default_rng(0).random((26, 3)) * [1, 100, 0]
    table, path = pd.DataFrame(values, [f"P{i}" for i in range(26)]), tmp_path / "vectors.npz"
    save_embeddings(table, path)
    assert ((load_bernett_embeddings(path) - table).abs() <= [1 / 510, 100 / 510, 0]).all(axis=None)
    with pytest.raises(FileExistsError):
        save_embeddings(table, path)


def test_the_stored_file_stays_small():
    assert len((files("ppilib.datasets") / "bernett_embeddings.npz").read_bytes()) < 4_000_000
