import joblib
import pandas as pd
import pytest

from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    SignatureProduct,
    cross_validate_population,
)
from ppilib.interactions.evaluation import cross_validation

DATA = make_planted_motifs(80, 120, hubbiness=0.5, seed=0)


def test_results_are_reused_only_for_the_same_inputs(monkeypatch):
    def run(sequences, **settings):
        return cross_validate_population(SignatureProduct(sequences), DATA.positives, **settings)

    first = run(DATA.sequences, folds=2)
    monkeypatch.setattr(cross_validation, "_fold", lambda *_: pytest.fail("recomputed"))
    assert run(dict(DATA.sequences), folds=2, n_jobs=1).pairs.equals(first.pairs)
    with pytest.raises(pytest.fail.Exception, match="recomputed"):
        run(DATA.sequences | {DATA.positives.a[0]: "ACDEF"}, folds=2)


def test_a_dask_cluster_gives_the_same_result(peer, monkeypatch, tmp_path):
    distributed = peer("distributed")
    model = SignatureProduct(DATA.sequences)
    expected = cross_validate_population(model, DATA.positives, folds=3)
    monkeypatch.setenv("PPILIB_CACHE", str(tmp_path))
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",  # the scheduler's health page, served in any case
            scheduler_kwargs={"dashboard": False},
            local_directory=str(tmp_path),
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        result = cross_validate_population(model, DATA.positives, folds=3, n_jobs=2)
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(tasks.values()) > 0
    # A worker multiplies on one thread, which rounds the single-precision kernel differently.
    pd.testing.assert_frame_equal(result.pairs, expected.pairs, atol=1e-6)
