"""The metrics for rare positives, beside logistic regression."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.model_selection import cross_val_predict

from benchmarks.accuracy.corpora import fold_rows
from benchmarks.accuracy.markdown import code, percent
from benchmarks.accuracy.peers import LOGISTIC, fit_logistic
from benchmarks.accuracy.plan import Figures, Goal, Job, Page, Plan, Runs, Section, key, under
from benchmarks.accuracy.searching import median_run, search_job
from benchmarks.section import markdown_table
from gpsearch import Table
from gpsearch.evaluation.metrics import Confusion
from gpsearch.labels import ENTAILMENT, TWO_WAY, fold_to_two_way
from gpsearch.rules.threshold import Quality, best_threshold, f1_quality

SHARE = 0.05
SECONDS = 10
SEEDS = 3
PRECISION = 0.8
RECALL = f"recall@{PRECISION}"
FIGURE_OF = {"f1": "f1", "balanced-accuracy": "balanced_accuracy", "macro-f1": "macro_f1", RECALL: "recall"}


def jobs(plan: Plan) -> Iterator[Job]:
    train, test = map(with_rare_positives, plan.corpora.split("SICK"))
    for metric in FIGURE_OF:
        yield Job(key(metric, LOGISTIC), 1, partial(_logistic, train, test, metric))
        for seed in plan.repeats(SEEDS):
            name = key(metric, "gpsearch", seed)
            yield search_job(name, train, test, plan.seconds(SECONDS), metric=metric, seed=seed)


def with_rare_positives(table: Table) -> Table:
    """Two-way, with every negative and just enough entailments to make up `SHARE`."""
    kept = table.labels != ENTAILMENT
    wanted = round(kept.sum() * SHARE / (1 - SHARE))
    kept[np.random.default_rng(0).choice(np.flatnonzero(~kept), wanted, replace=False)] = True
    return replace(table, labels=fold_to_two_way(table.labels)).take(kept)


def _logistic(train: Table, test: Table, metric: str) -> Figures:
    model, positive = fit_logistic(train), train.labels == ENTAILMENT
    held_out = cross_val_predict(
        model, train.values, positive, cv=fold_rows(train), method="decision_function"
    )
    cut = best_threshold(held_out, positive, quality(metric, positive.sum(), (~positive).sum()))
    accepted = model.fit(train.values, positive).decision_function(test.values) > cut.threshold
    gold, predicted = (np.where(entailed, 0, 1) for entailed in (test.labels == ENTAILMENT, accepted))
    return {"pairs": len(test), **Confusion.of(TWO_WAY, gold, predicted).to_json()}


def quality(metric: str, positives: int, negatives: int) -> Quality:
    """The metric from the counts of true and false positives."""
    f1, other_f1 = f1_quality(positives), f1_quality(negatives)
    return {
        "f1": f1,
        "balanced-accuracy": lambda true, false: (true / positives + 1 - false / negatives) / 2,
        "macro-f1": lambda true, false: (f1(true, false) + other_f1(negatives - false, positives - true)) / 2,
        RECALL: lambda true, false: np.where(true >= PRECISION * (true + false), true / positives, 0.0),
    }[metric]


def page(results: Mapping[str, Runs]) -> Page:
    runs, rows = results["rare"], []
    for metric, figure in FIGURE_OF.items():
        ours = median_run(under(runs, metric, "gpsearch"), figure)
        for learner, run in (("gpsearch", ours), (LOGISTIC, runs[key(metric, LOGISTIC)])):
            figures = (percent(run[name]) for name in (figure, "precision", "recall"))
            rows.append([metric, learner, *figures, code(run["formula"]) if run is ours else ""])
    searches = [run for run in runs.values() if "formula" in run]
    finding = sum(run["recall"] > 0 for run in searches)
    positives, pairs = searches[0]["classes"][ENTAILMENT]["pairs"], searches[0]["pairs"]
    method = f"""\
SICK two-way, with entailments drawn at random down to {SHARE:.0%} of the training and the test pairs.
That leaves {positives} among {pairs:,} test pairs, so these figures are noisy. gpsearch is the median of
{SEEDS} seeds at {SECONDS} s. Logistic regression has its threshold fitted for the same metric on held-out
training rows. For `{RECALL}` the score is the recall: read it with the precision, which may fall short on
the test set."""
    goal = Goal(
        f"At {SHARE:.0%} positives, every search finds entailments in the test set",
        f"{finding} of {len(searches)}",
        finding == len(searches),
    )
    return Page(
        [method, markdown_table(["Metric", "Learner", "Score", "Precision", "Recall", "Rule"], rows)], [goal]
    )


SECTION = Section("rare", "Rare positives", jobs, page)
