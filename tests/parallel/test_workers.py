import os
import signal
import threading
import time
from contextlib import closing

import pytest

from gpsearch.errors import InputError
from gpsearch.parallel import workers
from gpsearch.parallel.clusters import WorkersLostError
from gpsearch.parallel.workers import Workers, run_tasks


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order_with_the_shared_arguments_first(jobs):
    with Workers(jobs, [2]) as pool:
        assert list(pool.map(pow, [(power,) for power in range(6)])) == [1, 2, 4, 8, 16, 32]


def test_workers_last_from_one_round_to_the_next():
    with Workers(2) as pool:
        pids = {pid for _ in range(5) for pid in pool.map(os.getpid, [()] * 4)}
    assert len(pids) <= 2
    assert os.getpid() not in pids


def test_a_tasks_own_error_is_not_taken_for_a_lost_worker():
    with pytest.raises(ZeroDivisionError):
        list(run_tasks(divmod, [(1, 1), (1, 0)], 2))


def test_the_work_of_a_lost_worker_is_done_again(tmp_path, caplog):
    def die_once(number):
        if number == 2 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    assert list(run_tasks(die_once, [(number,) for number in range(5)], 2)) == [0, 1, 2, 3, 4]
    assert "A worker was lost" in caplog.text


def test_a_task_that_always_kills_its_worker_is_given_up(monkeypatch):
    monkeypatch.setattr(workers, "MAX_ATTEMPTS", 2)
    with pytest.raises(WorkersLostError, match="2 times"):
        list(run_tasks(os._exit, [(1,)], 2))


@pytest.mark.parametrize("jobs", [0, -2])
def test_a_senseless_number_of_jobs_is_refused(jobs):
    with pytest.raises(InputError, match="`jobs`"):
        Workers(jobs)


def test_leaving_tasks_undone_raises_nothing_in_joblibs_threads(monkeypatch):
    failures = []
    monkeypatch.setattr(threading, "excepthook", failures.append)
    with Workers(2) as pool, closing(pool.map(time.sleep, [(0,)] + [(60,)] * 500)) as results:
        next(results)
    assert not failures
