"""What a search found, with its test scores, as data and as text."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from gpsearch.evaluation.baselines import has_paper_features, paper_conditions
from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.layout import percent, table_text
from gpsearch.evaluation.results import Scores
from gpsearch.rules.printer import rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import size
from gpsearch.search.outcome import Estimate, FrontRule, Outcome
from gpsearch.table import Table

_FRONT_ROWS = 8
_FORMULA_WIDTH = 76
_LOPSIDED = 0.75
"""From this share of one label on, accuracy says little."""


@dataclass(frozen=True, repr=False)
class Run:
    outcome: Outcome
    folder: Path | None = None
    test_scores: tuple[Scores, ...] = ()
    """For each test set: this rule first, then the paper's conditions as printed, then those retuned."""

    @property
    def scores(self) -> Scores | None:
        """On the first test set, if there is one."""
        return self.test_scores[0] if self.test_scores else None

    @property
    def rule(self) -> Rule:
        return self.outcome.rule

    @property
    def front(self) -> tuple[FrontRule, ...]:
        return self.outcome.front

    @property
    def estimate(self) -> Estimate | None:
        return self.outcome.estimate

    @property
    def finished(self) -> bool:
        return self.outcome.summary.finished

    def to_json(self) -> dict[str, Any]:
        return {
            "run": None if self.folder is None else str(self.folder),
            "formula": str(self.rule),
            "size": size(self.rule),
            "provisional": not self.finished,
            "estimate": None if self.estimate is None else asdict(self.estimate),
            "front": [
                {"size": it.size, "formula": str(it.rule), "training": it.training, "held_out": it.held_out}
                for it in self.front
            ],
            "summary": asdict(self.outcome.summary),
            "test": None if self.scores is None else self.scores.to_json(),
            "tests": [{"data": scores.source, **scores.to_json()} for scores in self.test_scores],
        }

    def front_text(self, compact: bool = False) -> str:
        """The best rule of each size. `compact` thins the rows out and cuts long formulas short."""
        step = -(-len(self.front) // _FRONT_ROWS) if compact else 1
        rows = [
            [
                f"{it.size}{'*' * (it.rule == self.rule)}",
                percent(it.training),
                percent(it.held_out),
                _cut(str(it.rule)) if compact else str(it.rule),
            ]
            for place, it in enumerate(self.front)
            if place % step == 0 or it.rule == self.rule
        ]
        title = (
            f"The best rule of each size, by {self.outcome.summary.settings.metric} in percent; * is chosen"
        )
        return f"{title}\n{table_text(['Size', 'Training', 'Held out', 'Formula'], rows, 4)}"

    def __repr__(self) -> str:
        """A notebook shows what the command line prints."""
        return "\n\n".join(self._blocks())

    def _blocks(self) -> Iterator[str]:
        title = "Rule" if self.finished else "Provisional rule"
        formula = rule_text(self.rule, separator="\n    ")
        yield f"{title} of size {size(self.rule)}:\n\n    {formula}"
        yield "\n".join(self._estimate_lines())
        yield self.front_text(compact=True)
        yield from (f"Test scores on {scores}" for scores in self.test_scores)

    def _estimate_lines(self) -> Iterator[str]:
        summary, estimate = self.outcome.summary, self.estimate
        yield (
            f"Searched {summary.evaluations:,} formulas in {summary.generations:,} generations and "
            f"{summary.search_seconds:.1f} s, on {summary.training_pairs:,} pairs."
        )
        if estimate is None:
            yield "No estimate on new data: there were too few pairs, islands or generations for outer folds."
            return
        metric = summary.settings.metric
        also = "" if metric == "accuracy" else f"; {metric}: {percent(estimate.quality)}%"
        yield (
            f"Estimated accuracy on new data: {percent(estimate.accuracy)}% "
            f"(95% interval {percent(estimate.low)} to {percent(estimate.high)}){also}."
        )
        if summary.settings.least_precision is not None and not estimate.quality:
            yield "On new data it fell short of that precision, which counts as a recall of 0."
        if metric == "accuracy" and estimate.low <= estimate.majority:
            majority = percent(estimate.majority)
            yield f"That does not clearly beat always giving the majority label ({majority}%)."
        if metric == "accuracy" and estimate.majority >= _LOPSIDED:
            yield "One label is rare, so accuracy says little: try --metric f1."


def scored_run(outcome: Outcome, folder: Path | None, train: Table, tests: Sequence[Table]) -> Run:
    evolved = replace(outcome.rule, name="evolved")
    papers = paper_conditions(train) if any(map(has_paper_features, tests)) else []
    scores = (compare([evolved, *(papers if has_paper_features(test) else [])], test) for test in tests)
    return Run(outcome, folder, tuple(scores))


def _cut(formula: str) -> str:
    return formula if len(formula) <= _FORMULA_WIDTH else formula[: _FORMULA_WIDTH - 3] + "..."
