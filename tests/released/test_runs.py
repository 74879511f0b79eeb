import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import gpsearch
from gpsearch.runs.checkpoint import load_checkpoint
from gpsearch.search.genome import join
from gpsearch.search.settings import EVOLVED_OPERATORS

RELEASED = Path(__file__).parent / "format-1"
FORMAT_2 = RELEASED.with_name("format-2")


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(RELEASED / name, tmp_path / name)


@pytest.mark.parametrize("name", ["finished-run", "unfinished-run"])
def test_a_released_run_opens_whole(name, copy):
    run, stored = gpsearch.load_run(copy(name)), json.loads((RELEASED / name / "front.json").read_text())
    assert [str(entry.rule) for entry in run.front] == [entry["formula"] for entry in stored["rules"]]
    assert str(run.rule) == stored["chosen"] and gpsearch.write_report(run.folder).exists()


def test_a_finished_run_keeps_its_rule_until_it_is_given_more_time(copy):
    before = gpsearch.load_run(folder := copy("finished-run"))
    assert gpsearch.resume(folder).rule == before.rule
    assert gpsearch.resume(folder, generations=12).outcome.summary.generations == 40 + 12


def test_an_unfinished_run_spends_the_rest_of_its_budget(copy):
    before = gpsearch.load_run(folder := copy("unfinished-run"))
    run = gpsearch.resume(folder)
    assert run.finished and run.outcome.summary.generations == 400
    accuracy, earlier = (
        it.rules[0].accuracy
        for it in (gpsearch.score(RELEASED / "table.csv", [r.rule]) for r in (run, before))
    )
    assert accuracy >= earlier


def test_migrated_chromosomes_are_the_formulas_that_the_release_stored():
    checkpoint = load_checkpoint(path := RELEASED / "unfinished-run" / "checkpoint.npz")
    spelling = ["add", "sub", "mul", "min", "max", "damp", "abs", "square", "cube", *range(-1, 40)]
    today = [*EVOLVED_OPERATORS, *range(-1, 40)]
    symbols = join(list(checkpoint.state.islands[0].archive.values())).symbols.ravel()
    with np.load(path) as stored:
        expected = [spelling[symbol] for symbol in stored["symbols"].ravel()[: len(symbols)]]
    assert [today[symbol] for symbol in symbols] == expected and "square" in expected


def test_no_fold_inherits_a_formula_that_was_fitted_on_its_pairs():
    islands = load_checkpoint(RELEASED / "unfinished-run" / "checkpoint.npz").state.islands
    assert [any(len(front.losses) for front in it.archive.values()) for it in islands] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("name", ["finished-run", "unfinished-run"])
def test_a_run_of_format_2_opens_whole_and_goes_on(name, tmp_path):
    folder = shutil.copytree(FORMAT_2 / name, tmp_path / name)
    run, stored = gpsearch.load_run(folder), json.loads((folder / "front.json").read_text())
    assert [str(entry.rule) for entry in run.front] == [entry["formula"] for entry in stored["rules"]]
    assert str(run.rule) == stored["chosen"] and run.rule.calibration
    resumed = gpsearch.resume(folder, generations=20)
    assert resumed.outcome.summary.generations == run.outcome.summary.generations + 20
    now, before = gpsearch.score(FORMAT_2 / "table.csv", [resumed.rule, run.rule]).rules
    assert now.accuracy >= before.accuracy
    assert not load_checkpoint(folder / "checkpoint.npz").priors.target


def test_a_rule_of_format_2_predicts_as_it_did(tmp_path):
    gpsearch.predict(FORMAT_2 / "finished-run", FORMAT_2 / "table.csv", output=tmp_path / "today.csv")
    assert (tmp_path / "today.csv").read_text() == (FORMAT_2 / "predictions.csv").read_text()
