import tomllib
from pathlib import Path

import pytest

from benchmarks.accuracy import corpora, publishing
from benchmarks.accuracy import markdown as md
from benchmarks.accuracy.peers import LOGISTIC
from benchmarks.accuracy.plan import Plan, toml_lines
from benchmarks.accuracy.sections import conditions, main, tabular
from gpsearch.rules.papers import BUILT_IN
from gpsearch.studies.plan import read_plan


@pytest.fixture
def plan(tmp_path):
    return Plan(tmp_path, tmp_path, tuple(corpora.CORPORA), True, 1, "10m", "5m")


def row(data, search, accuracy, **more):
    scores = {"accuracy": accuracy, "two_way_accuracy": accuracy, "ways": 2, "pairs": 400}
    return {"data": data, "search": search, "formula": "a > 1", **scores, **more}


def test_the_study_file_is_one_that_gpsearch_reads_and_is_written_again_unchanged(tmp_path):
    assert tomllib.loads("".join(toml_lines(corpora.STUDY))) == corpora.STUDY
    searches = {name: it for name, it in corpora.STUDY["search"].items() if "model" not in it}
    (file := tmp_path / "study.toml").write_text("".join(toml_lines(corpora.STUDY | {"search": searches})))
    assert len(read_plan(file).experiments) == 10 * len(searches)
    assert corpora.CORPORA.keys() == corpora.TITLES.keys() == corpora.FIRST_RELEASE.keys()


def test_a_quick_trial_names_no_test_file(plan):
    named = {Path(it[part]) for it in plan.data(plan.corpora).values() for part in corpora.PARTS}
    assert named == {corpora.path_of(name, "train") for name in plan.corpora}


def test_a_finished_run_is_not_done_again(plan, tmp_path):
    def note(path, letter):
        with Path(path).open("a") as file:
            file.write(letter)
        return {"letter": letter}

    log = str(tmp_path / "log")
    plan.run(note, {(1,): (log, "a")})
    assert plan.run(note, {(1,): (log, "a"), (2,): (log, "b")}) == {
        (1,): {"letter": "a"},
        (2,): {"letter": "b"},
    }
    assert Path(log).read_text() == "ab"


def test_the_page_has_only_the_sections_with_figures(tmp_path):
    publishing.save("released", {"accuracy": {"rte1": 0.6, "rte3": 0.7}}, tmp_path, jobs=1)
    page = publishing.write_page(tmp_path).read_text()
    assert "| **Mean** | **65.0** | **64.5** |" in page
    assert "## Evolved rules" not in page


def test_the_main_sentences_follow_from_the_rows():
    estimate = {"estimate": 0.6, "estimate_low": 0.55, "estimate_high": 0.65, "calibration_error": 0.02}
    by_seed = {"rte1": (0.56, 0.58), "rte3": (0.64, 0.68), "mnli": (0.62, 0.626)}
    rows = [
        row(name, "default", accuracy, shown=seed == 1, **estimate)
        for name, accuracies in by_seed.items()
        for seed, accuracy in enumerate(accuracies)
    ]
    rows += [row(name, it, 0.5) for name in by_seed for it in (*BUILT_IN, *conditions.RETUNED)]
    page = " ".join(main.page({"search": {"seeds": [0, 1], "time": 10}, "rows": rows}).split())
    # RTE-1 is 2 points down and RTE-3 4; on 400 pairs a standard error is about 2.4.
    assert "standard error below it: RTE-3." in page
    assert "mean change is -3.0" in page and "it is +2.0 on MultiNLI" in page
    assert "2 of the 3 rules below, and for 5 of the 6 runs" in page


def test_logistic_regression_is_scored_by_its_accuracy():
    assert tabular._fold("Iris", LOGISTIC, 0)["accuracy"] in (13 / 15, 14 / 15, 1)


@pytest.mark.parametrize(
    ("names", "text"), [([], "none"), (["rte1", "sick", "wice"], "RTE-1, SICK and WiCE")]
)
def test_corpora_are_listed_by_title(names, text):
    assert md.listed(names) == text
