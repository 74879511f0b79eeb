import json
import random
import signal
import time
from pathlib import Path

import numba
import pytest

from gpsearch.runs.stopping import StopSignals
from tests.runs.processes import is_alive, result, start, summary, wait_until, write_table


def has_rule(run):
    return (run / "rule.json").exists


def shared_memory_of(process):
    return [*Path("/dev/shm").glob(f"*[-_]{process.pid}[-_]*")]


@pytest.mark.parametrize(("number", "jobs", "ways"), [(signal.SIGHUP, 2, 2), (signal.SIGTERM, 1, 3)])
def test_a_signal_saves_prints_the_rule_and_loses_nothing(plan, run, command, number, jobs, ways):
    with start(*plan(ways).whole, "--jobs", jobs, "-o", run) as process:
        process.until(has_rule(run))
        process.signal_group(number)
        assert process.wait() == 130
        assert "Provisional rule" in process.output
        assert f"gpsearch resume {run}" in process.output
        assert "Traceback" not in process.output
        assert "Warning" not in process.output
    moved = run.rename(run.with_name("moved elsewhere"))
    command("resume", moved)
    assert result(moved) == plan(ways).result


def test_ctrl_c_stops_numba_between_two_compiler_passes():
    """This fails if Numba no longer announces its passes through its event API."""
    function = numba.njit(lambda x: x + 1)
    with StopSignals() as signals, signals.compiling():
        signal.raise_signal(signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            function(1)
    assert not function.signatures


def test_ctrl_c_while_workers_start_is_quiet_and_can_be_resumed(plan, run, command):
    with start(*plan(3).whole, "--jobs", 2, "-o", run) as process:
        process.until(process.workers)
        process.signal_group()
        assert process.wait() == 130
        assert process.output.splitlines() == [
            f"gpsearch: stopped and saved. To carry on: gpsearch resume {run}"
        ]
    command("resume", run)
    assert result(run) == plan(3).result


def test_kills_at_random_moments_lose_nothing(plan, run, command):
    chance = random.Random(0)
    with start(*plan(2).whole, "--jobs", 1, "-o", run):
        wait_until((run / "start.npz").exists)
    for _ in range(2):
        saved = [*run.glob("rule.json"), None][0]
        before = saved and saved.stat().st_mtime_ns
        with start("resume", run, "--jobs", 1) as process:
            process.until(lambda: has_rule(run)() and (run / "rule.json").stat().st_mtime_ns != before)  # noqa: B023
            time.sleep(chance.uniform(0, 0.2))
        command("export", run, "--to", "text")
    command("resume", run)
    assert result(run) == plan(2).result


def test_a_kill_leaves_no_worker_lock_or_shared_memory(run, tmp_path, command):
    table = write_table(tmp_path / "wide.csv", rows=3000, features=100)  # large enough to be shared
    with start("evolve", table, "--islands", 2, "--time", "1h", "--jobs", 2, "-o", run) as process:
        process.until(has_rule(run))
        descendants = process.descendants()
        assert len(process.workers()) == 2
        assert shared_memory_of(process) or not Path("/dev/shm").is_dir()
    command("resume", run, "--generations", 1)
    wait_until(lambda: not any(map(is_alive, descendants)))
    assert not shared_memory_of(process)


def test_a_killed_worker_costs_only_time(plan, run):
    with start(*plan(2).whole, "--jobs", 2, "-o", run) as process:
        process.until(has_rule(run))
        process.workers()[0].kill()
        assert process.wait() == 0
        assert "A worker was lost" in process.output
        assert "Traceback" not in process.output
    assert result(run) == plan(2).result


def test_an_extended_run_is_provisional_until_it_finishes_again(finished, command):
    before = (finished / "checkpoint.npz").stat().st_mtime_ns
    with start("resume", finished, "--time", "1h", "--jobs", 1) as process:
        process.until(lambda: (finished / "checkpoint.npz").stat().st_mtime_ns != before)
    assert json.loads((finished / "rule.json").read_text())["provisional"]
    assert not summary(finished)["finished"]
    command("resume", finished, "--generations", 1)
    assert not json.loads((finished / "rule.json").read_text())["provisional"]


def test_a_live_run_under_nohup_can_be_read_but_not_shared(plan, run, command):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with start(*plan(2).evolve, "--time", "1h", "--jobs", 2, "-o", run, preexec_fn=nohup) as process:
        process.until(has_rule(run))
        process.signal_group(signal.SIGHUP)
        assert "provisional" in command("score", plan(2).table, "--rule", run)
        assert "provisional" in command("front", run)
        assert "def " in command("export", run, "--to", "python")
        command("report", run)
        assert (run / "report.html").exists()
        assert "Another process" in command("resume", run, code=2)
        assert "already exists" in command(*plan(2).whole, "-o", run, code=2)
        process.signal_group(signal.SIGTERM)
        assert process.wait() == 130
        assert "lost" not in process.output
        assert "\r" not in process.output
        assert "\x1b" not in process.output
