"""gpsearch beside other learners, on the same features and folds."""

from collections.abc import Iterator, Mapping
from functools import partial
from statistics import fmean
from time import monotonic

from benchmarks.accuracy import goals
from benchmarks.accuracy.corpora import FOLDS, NAMES, folds
from benchmarks.accuracy.markdown import percent, points
from benchmarks.accuracy.peers import BOOSTING, FOREST, GPLEARN, LOGISTIC, MOST_NODES, OPERON, PEERS
from benchmarks.accuracy.plan import Figures, Goal, Job, Page, Plan, Runs, Section, at_least, key, under
from benchmarks.accuracy.searching import median_run, search_job
from benchmarks.section import markdown_table
from gpsearch import Table
from gpsearch.search.settings import DEFAULT_SECONDS

OURS = "gpsearch"
ALLOWANCE = 0.005
_UNTIMED_SECONDS = 5

Accuracies = dict[str, list[float]]
"""For each learner, its accuracy on each corpus."""

_METHOD = f"""\
Every learner gets all the features and the same {FOLDS} folds of each training set, stratified and grouped by
text. SICK is three-way. Inner cross-validation is grouped too.

| Learner | Settings |
|---|---|
| gpsearch | Defaults, {DEFAULT_SECONDS:g} s for each fold |
| logistic regression | Standardised features; C from 0.001 to 100 by inner cross-validation |
| gplearn | The same time; correlation as fitness; the best program of at most {MOST_NODES} nodes |
| Operon | The same time; at most {MOST_NODES} nodes; constants fitted; size chosen from its front by BIC |
| gradient boosting | scikit-learn's histogram form; depth and number of trees by inner cross-validation |
| random forest | 500 trees; leaf size by inner cross-validation |

gplearn and Operon get standardised features, and a threshold fitted for training accuracy. On SICK each finds
two formulas in half the time each: contradiction against the rest, then entailment against unknown. A feature
with its coefficient is one node in gpsearch and Operon, and three in gplearn. Neither has a cube operator.
Their other settings are not tuned, while gpsearch's defaults were chosen on these training sets."""

_TEST_METHOD = f"""\
Trained on each whole training set. gpsearch is the median of {goals.SEEDS} seeds at {goals.SECONDS} s; the
others ran once, gplearn and Operon for {goals.SECONDS} s."""


def jobs(plan: Plan) -> Iterator[Job]:
    seconds = plan.seconds(DEFAULT_SECONDS)
    for name in NAMES:
        train, test = plan.corpora.split(name)
        for fold, split in zip(plan.repeats(FOLDS), folds(train), strict=False):
            yield search_job(key("cv", name, OURS, fold), *split, seconds)
            yield from (_peer_job(key("cv", name, peer, fold), peer, *split, seconds) for peer in PEERS)
        for peer in PEERS:
            yield _peer_job(key("test", name, peer), peer, train, test, plan.seconds(goals.SECONDS))


def _peer_job(name: str, peer: str, train: Table, test: Table, seconds: float) -> Job:
    expected = seconds if peer in (GPLEARN, OPERON) else _UNTIMED_SECONDS
    return Job(name, expected, partial(_run_peer, peer, train, test, seconds))


def _run_peer(peer: str, train: Table, test: Table, seconds: float) -> Figures:
    began = monotonic()
    correct = int((PEERS[peer](train, test, seconds) == test.labels).sum())
    return {"pairs": len(test), "correct": correct, "seconds": monotonic() - began}


def page(results: Mapping[str, Runs]) -> Page:
    runs = results["comparison"]
    validated = {it: [_pooled(under(runs, "cv", name, it)) for name in NAMES] for it in (OURS, *PEERS)}
    tested = {peer: [_pooled(under(runs, "test", name, peer)) for name in NAMES] for peer in PEERS}
    criteria = list(_criteria("Cross-validation", validated))
    if "goals" in results:
        tested = {OURS: [median_run(under(results["goals"], name))["accuracy"] for name in NAMES], **tested}
        criteria += _criteria("Test sets", tested)
    blocks = [
        _METHOD,
        "### Cross-validation",
        _table(validated),
        "### Test sets",
        _TEST_METHOD,
        _table(tested),
    ]
    return Page(blocks, criteria)


def _pooled(runs: list[Figures]) -> float:
    return sum(run["correct"] for run in runs) / sum(run["pairs"] for run in runs)


def _table(accuracies: Accuracies) -> str:
    rows = [[learner, *map(percent, row), f"{100 * fmean(row):.2f}"] for learner, row in accuracies.items()]
    return markdown_table(["Learner", *NAMES, "Mean"], rows)


def _criteria(where: str, accuracies: Accuracies) -> Iterator[Goal]:
    means = {learner: fmean(row) for learner, row in accuracies.items()}
    for wanted, rivals, allowance in (
        ("at least that of logistic regression, gplearn and Operon", (LOGISTIC, GPLEARN, OPERON), 0),
        ("within half a point of the better of boosting and the forest", (BOOSTING, FOREST), ALLOWANCE),
    ):
        best = max(rivals, key=means.__getitem__)
        lead = means[OURS] - means[best]
        yield Goal(f"{where}: mean {wanted}", f"{points(lead)} against {best}", at_least(lead, -allowance))


SECTION = Section("comparison", "Other learners on the same features", jobs, page)
