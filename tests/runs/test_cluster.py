import os
import time
from pathlib import Path

import joblib
import numpy as np
import psutil
import pytest

import gpsearch
from gpsearch.features import compute
from gpsearch.parallel import clusters, workers
from tests.api.toy import pair_rows, write_rows
from tests.runs.processes import dask_cluster, free_address, result, start, wait_until

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def shared_cluster():
    with dask_cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.add_workers(2 - len(shared_cluster.workers))
    return shared_cluster


def on_workers(cluster, function):
    with distributed.Client(cluster.address, set_as_default=False) as client:
        return list(client.run(function).values())


def tasks_done(cluster):
    return sum(on_workers(cluster, lambda dask_worker: dask_worker.state.executed_count))


def test_dask_changes_no_result(plan, run, cluster, command):
    before = tasks_done(cluster)
    command(*plan(3).whole, "--scheduler", cluster.address, "-o", run)
    assert result(run) == plan(3).result
    assert tasks_done(cluster) - before >= 15


def test_shared_data_reaches_a_worker_once_though_dask_drops_spare_copies(cluster):
    class Shared:
        def __setstate__(self, _):
            self.arrival = os.urandom(8)

    def copy_used(shared):
        time.sleep(0.01)
        return os.getpid(), shared.arrival

    original, seen = Shared(), set()
    original.arrival = None
    with distributed.Client(cluster.address, set_as_default=False) as other:
        with clusters.cluster(cluster.address), workers.Workers(1, [original]) as pool:
            for _ in range(6):
                seen.update(pool.map(copy_used, [()] * 8))
                assert other.amm.running()
                other.amm.run_once()
        assert len(seen) == len(dict(seen)) == 2
        wait_until(lambda: not any(other.has_what().values()))


def test_an_adaptive_cluster_starts_from_no_worker():
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=0, processes=False, protocol="tcp", **local) as adaptive:
        adaptive.adapt(minimum=0, maximum=1, interval="50ms")
        with clusters.cluster(adaptive.scheduler_address), workers.Workers(1, [2]) as pool:
            assert list(pool.map(pow, [(3,), (4,)])) == [8, 16]


def test_estimators_use_the_cluster_that_joblib_is_set_to(cluster):
    X = np.random.default_rng(0).random((60, 2))
    y, estimator = X[:, 0] > X[:, 1], gpsearch.ConditionClassifier(generations=2, islands=2, random_state=0)
    expected, before = estimator.fit(X, y).rule_, tasks_done(cluster)
    children = set(psutil.Process().children())
    with distributed.Client(cluster.address), joblib.parallel_config("dask"):
        assert estimator.fit(X, y).rule_ == expected
        assert tasks_done(cluster) > before
        # With a fit on every thread of the cluster, none may wait for a further task.
        fitted = joblib.Parallel()(joblib.delayed(estimator.fit)(X, y) for _ in range(2))
    assert [it.rule_ for it in fitted] == [expected] * 2
    assert set(psutil.Process().children()) <= children


def test_features_go_to_the_cluster_unless_they_are_few(tmp_path, cluster, command, monkeypatch):
    pairs, before = write_rows(tmp_path / "pairs.csv", pair_rows()), tasks_done(cluster)
    features = ("features", pairs, "--scheduler", cluster.address, "--features", "paper", "-o")
    command(*features, tmp_path / "here.csv")
    assert tasks_done(cluster) == before
    monkeypatch.setattr(compute, "CHUNK_CHARACTERS", 5000)
    command(*features, tmp_path / "there.csv")
    assert tasks_done(cluster) > before
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()


def test_large_tasks_raise_no_warning(cluster, recwarn):
    with clusters.cluster(cluster.address):
        assert list(workers.run_tasks(len, [(os.urandom(11_000_000),)], 1)) == [11_000_000]
    assert not [warning for warning in recwarn if "large graph" in str(warning.message)]


def test_a_task_that_a_worker_cannot_load_is_an_error_and_no_hang(cluster):
    class NeedsAFile:
        def __reduce__(self):
            return Path.read_text, (Path("no such file"),)

    with clusters.cluster(cluster.address), pytest.raises((OSError, RuntimeError)):
        list(workers.run_tasks(str, [(NeedsAFile(),)], 1))


def test_ctrl_c_does_not_wait_for_the_cluster(plan, run, cluster):
    with start(*plan(2).evolve, "--time", "1h", "--scheduler", cluster.address, "-o", run) as process:
        process.until((run / "rule.json").exists)
        process.signal_group()
        assert process.wait() == 130
        assert f"gpsearch resume {run} --scheduler {cluster.address}" in process.output
        assert "Traceback" not in process.output


def test_killed_workers_cost_only_time(plan, run, cluster):
    with start(*plan(2).whole, "--scheduler", cluster.address, "-o", run) as process:
        process.until((run / "rule.json").exists)
        cluster.kill_workers(2)
        process.until_it_says("waiting for one")
        cluster.add_workers(1)
        assert process.wait() == 0, process.output
        assert "Traceback" not in process.output
    assert result(run) == plan(2).result


def test_a_killed_scheduler_is_a_clear_error_with_a_good_checkpoint(plan, run, command):
    with (
        dask_cluster(workers=1) as cluster,
        start(*plan(2).whole, "--scheduler", cluster.address, "-o", run) as process,
    ):
        process.until((run / "rule.json").exists)
        cluster.scheduler.kill()
        assert process.wait() == 1
        assert "scheduler has gone" in process.output
        assert f"gpsearch resume {run}" in process.output
        assert "Traceback" not in process.output
    command("resume", run)
    assert result(run) == plan(2).result


def test_an_unreachable_scheduler_is_a_clear_error(plan, run, command, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.2)
    address = free_address()
    output = command(*plan(2).whole, "--scheduler", address, "-o", run, code=2)
    assert f"No Dask scheduler answers at {address}" in output
    assert not run.exists()
