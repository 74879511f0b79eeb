import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn import metrics

from benchmarks.accuracy import comparison, rare, readme
from benchmarks.accuracy.corpora import FILES, NAMES, Corpora
from benchmarks.accuracy.peers import BOOSTING, LOGISTIC, PEERS
from benchmarks.accuracy.plan import Job, Page, Plan, Section, key, under
from benchmarks.accuracy.running import publish
from gpsearch import InputError
from gpsearch.table import TEXT_HASH


@pytest.fixture
def trial(monkeypatch):
    """A section of three runs, which notes each run and fails on those in `broken`."""
    done, broken = [], set()

    def run(seconds):
        if seconds in broken:
            raise RuntimeError("lost")
        done.append(seconds)
        return {"seconds": seconds}

    def jobs(_plan):
        return [Job(key(seconds), seconds, partial(run, seconds)) for seconds in (1, 3, 2)]

    monkeypatch.setitem(readme.SECTIONS, "trial", Section("trial", "A trial", jobs, lambda _: Page([], [])))
    return done, broken


def test_a_stopped_section_goes_on_where_it_stopped(trial, tmp_path):
    (done, broken), plan = trial, Plan(None, quick=False, long_seeds=1)
    broken.add(1)
    with pytest.raises(RuntimeError):
        publish(["trial"], plan, tmp_path, parallel=1, fresh=False)
    assert list(json.loads((tmp_path / "trial.json").read_text())["runs"]) == ["2", "3"]
    assert "## A trial" not in (tmp_path / "README.md").read_text()
    broken.clear()
    publish(["trial"], plan, tmp_path, parallel=1, fresh=False)
    assert done == [3, 2, 1]
    assert "## A trial" in (tmp_path / "README.md").read_text()
    publish(["trial"], plan, tmp_path, parallel=1, fresh=True)
    assert done == [3, 2, 1] * 2
    with pytest.raises(InputError, match="Quick and full"):
        publish(["trial"], replace(plan, quick=True), tmp_path, parallel=1, fresh=False)


def test_a_quick_trial_needs_no_test_file_and_keeps_texts_apart(shared, tmp_path):
    (tmp_path / "data/rte").mkdir(parents=True)
    dev, _ = FILES["RTE-3"]
    (tmp_path / "data" / dev).write_bytes((shared / "data" / dev).read_bytes())
    train, test = Corpora(tmp_path, held_out=True).split("RTE-3")
    assert len(train) + len(test) == 800
    assert set(train.meta[TEXT_HASH]).isdisjoint(test.meta[TEXT_HASH])


@pytest.mark.parametrize(
    ("logistic", "boosting", "verdicts"), [(700, 705, [True, True]), (701, 706, [False, False])]
)
def test_the_comparison_is_judged_at_its_stated_bounds(logistic, boosting, verdicts):
    correct = dict.fromkeys(PEERS, 600) | {comparison.OURS: 700, LOGISTIC: logistic, BOOSTING: boosting}
    runs = {
        key(stage, name, learner): {"pairs": 1000, "correct": count}
        for stage in ("cv", "test")
        for name in NAMES
        for learner, count in correct.items()
    }
    assert [goal.met for goal in comparison.page({"comparison": runs}).goals] == verdicts


def test_keys_match_by_whole_parts():
    assert under({"cosine/0": 1, "cosine-log/0": 2, "cosine": 3}, "cosine") == [1, 3]


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        ("f1", metrics.f1_score),
        ("balanced-accuracy", metrics.balanced_accuracy_score),
        ("macro-f1", partial(metrics.f1_score, average="macro")),
        ("recall@0.8", metrics.recall_score),
    ],
)
def test_rare_metrics_agree_with_scikit_learn(metric, reference):
    gold, predicted = np.repeat([1, 1, 0, 0], [8, 5, 2, 85]), np.repeat([1, 0, 1, 0], [8, 5, 2, 85])
    assert rare.quality(metric, 13, 87)(np.array(8), np.array(2)) == pytest.approx(reference(gold, predicted))
