"""On a clock that moves only as islands play, so that no test depends on the machine's speed."""

import time
from types import SimpleNamespace

import pytest

from gpsearch.api import evolving
from gpsearch.runs import pace
from gpsearch.runs.checkpoint import load_checkpoint
from gpsearch.runs.history import MOST_MOMENTS, History
from gpsearch.search.islands import island, rounds
from gpsearch.search.islands.epoch import GENERATIONS
from gpsearch.search.task import new_task
from gpsearch.sources.tables import read_table
from tests.runs.processes import summary


@pytest.fixture
def clock(plan, monkeypatch):
    """A generation of one island takes a second."""
    plan(2)  # made now, off this clock
    clock = SimpleNamespace(now=0.0)

    def advance(task, state, migrants, generations, toolbox):
        clock.now += generations
        return island.advance(task, state, migrants, generations, toolbox)

    monkeypatch.setattr(rounds, "advance", advance)
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.mark.parametrize(("islands", "seconds"), [(5, 500), (60, 400)])
def test_a_run_ends_just_inside_its_time(plan, run, command, clock, islands, seconds):
    command("evolve", plan(2).table, "--islands", islands, "--time", seconds, "-o", run)
    assert seconds - 2 * islands < clock.now <= seconds


@pytest.mark.parametrize(("reading", "searching"), [(100, 300), (900, 200)])
def test_set_up_counts_against_the_time_but_leaves_half(
    plan, run, command, clock, monkeypatch, reading, searching
):
    monkeypatch.setattr(evolving, "monotonic", lambda: time.monotonic() - reading)
    command("evolve", plan(2).table, "--islands", 5, "--time", 400, "-o", run)
    assert searching - 30 < clock.now <= searching


def test_a_resumed_run_learns_its_speed_in_time(plan, run, command, clock):
    done = 4 * GENERATIONS  # two whole rounds; a third would take over twice the time that is given
    command("evolve", plan(2).table, "--islands", 20, "--generations", done, "-o", run)
    clock.now, seconds = 0, 40 * GENERATIONS
    command("resume", run, "--time", seconds)
    assert seconds - 40 < clock.now <= seconds
    assert summary(run)["generations"] > done


def test_the_history_stays_short_and_spans_the_run(plan):
    saved = load_checkpoint(plan(2).run / "checkpoint.npz")
    history = History(new_task(read_table(plan(2).table), saved.settings), ())
    for second in range(1, 3001):
        history.record(saved.state, second, second)
    seconds = [moment.seconds for moment in history.moments()]
    assert MOST_MOMENTS // 4 <= len(seconds) <= MOST_MOMENTS
    assert (seconds[0], seconds[-1]) == (1, 3000)


def test_a_quick_round_is_kept_though_its_workers_started_late(plan, run, command, clock, monkeypatch):
    def late_at_first(*arguments):
        clock.now = 1000
        return island.advance(*arguments)

    monkeypatch.setattr(rounds, "advance", late_at_first)
    command("evolve", plan(2).table, "--islands", 5, "--time", 400, "-o", run)
    assert summary(run)["generations"] == GENERATIONS
