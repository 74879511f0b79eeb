"""One search, on one core, and its figures."""

from dataclasses import asdict
from functools import cache, partial
from typing import Any

import gpsearch
from benchmarks.accuracy.markdown import with_interval
from benchmarks.accuracy.plan import Figures, Job
from gpsearch import Table
from gpsearch.rules.structure import size

_WARM_UP_GENERATIONS = 50


def search_job(key: str, train: Table, test: Table | None, seconds: float, **options: Any) -> Job:
    return Job(key, seconds, partial(_search, train, test, seconds, options))


@cache
def _warm_up() -> None:
    """Once in each process, so that compiling takes nothing from the first search's time."""
    gpsearch.evolve(gpsearch.bundled_table("rte3-dev"), generations=_WARM_UP_GENERATIONS)


def _search(train: Table, test: Table | None, seconds: float, options: dict[str, Any]) -> Figures:
    _warm_up()
    run = gpsearch.evolve(train, test=test, time=seconds, jobs=1, **options)
    summary = run.outcome.summary
    figures = {
        "seed": summary.settings.seed,
        "budget_seconds": seconds,
        "search_seconds": summary.search_seconds,
        "generations": summary.generations,
        "evaluations": summary.evaluations,
        "formula": str(run.rule),
        "size": size(run.rule),
        "estimate": None if run.estimate is None else asdict(run.estimate),
    }
    if run.scores is None:
        return figures
    evolved, *conditions = run.scores.rules
    return {
        **figures,
        "pairs": run.scores.pairs,
        **evolved.confusion.to_json(),
        "two_way_accuracy": evolved.outcomes[2].confusion.accuracy,
        "conditions": {condition.rule.name: condition.accuracy for condition in conditions},
    }


def estimate_text(run: Figures) -> str:
    estimate = run["estimate"]
    return with_interval(estimate["accuracy"], estimate["low"], estimate["high"]) if estimate else "none"


def median_run(runs: list[Figures], figure: str = "accuracy") -> Figures:
    """The lower of the middle two, where their number is even."""
    return sorted(runs, key=lambda run: (run[figure], run["seed"]))[(len(runs) - 1) // 2]
