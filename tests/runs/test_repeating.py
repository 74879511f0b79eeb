import pytest

from gpsearch.runs import coordinator
from gpsearch.runs.checkpoint import load_checkpoint
from gpsearch.search.islands.rounds import play_round
from tests.runs.processes import finish, result, summary


@pytest.mark.parametrize("ways", [2, 3])
def test_the_number_of_jobs_changes_nothing(plan, run, ways):
    finish(*plan(ways).whole, "--jobs", 3, "-o", run)
    assert result(run) == plan(ways).result


@pytest.mark.parametrize("ways", [2, 3])
def test_generations_in_instalments_equal_their_sum(plan, run, command, ways):
    command(*plan(ways).evolve, "--generations", 5, "-o", run)
    command("resume", run, "--generations", 31)
    assert result(run)[3] != plan(ways).result[3]
    command("resume", run, "--generations", plan(ways).generations - 36)
    assert result(run) == plan(ways).result


def test_a_timed_run_is_repeated_by_its_recorded_generations(plan, run, tmp_path, command):
    command(*plan(2).evolve, "--time", "1s", "-o", run)
    command(*plan(2).evolve, "--generations", summary(run)["generations"], "-o", tmp_path / "again")
    assert result(run) == result(tmp_path / "again")


@pytest.mark.parametrize("budget", [(), ("--time", "0.000001s")])
def test_a_finished_run_with_nothing_to_spend_keeps_its_rule(plan, finished, command, budget):
    command("resume", finished, *budget)
    assert result(finished) == plan(2).result


@pytest.mark.parametrize("rounds", [0, 1])
def test_islands_played_before_a_stop_are_kept(plan, run, command, monkeypatch, rounds):
    def stopped_after_two_islands(task, state, *arguments):
        for place, played in enumerate(play_round(task, state, *arguments)):
            if (state.rounds, place) == (rounds, 2):
                raise KeyboardInterrupt
            yield played

    whole = plan(3).whole
    with monkeypatch.context() as patch:
        patch.setattr(coordinator, "play_round", stopped_after_two_islands)
        assert "gpsearch resume" in command(*whole, "-o", run, code=130)
    assert (run / "checkpoint.npz").exists() == (run / "rule.json").exists() == (rounds > 0)
    assert len(load_checkpoint(next(run.glob("*.npz"))).played) == 2
    command("resume", run)
    assert result(run) == plan(3).result
    assert summary(run)["evaluations"] == summary(plan(3).run)["evaluations"]


def test_patience_ends_a_run_that_has_stopped_improving(plan, run, command):
    assert "last improved in generation" in command(*plan(2).evolve, "--patience", 100, "-o", run)
    ended = summary(run)
    assert ended["finished"] and 100 <= ended["generations"] - ended["last_improved"] < 400
