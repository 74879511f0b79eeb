"""What a search found, with its test scores, as data and as text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from gpsearch.evaluation.baselines import has_paper_features, paper_conditions
from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.layout import percent, printable, table_text, wrapped
from gpsearch.evaluation.results import Scores, comparison_table
from gpsearch.features.catalogue import feature_info
from gpsearch.features.info import FeatureInfo
from gpsearch.features.selection import Selection, functions_in
from gpsearch.labels import is_entailment_task
from gpsearch.rules.printer import is_bare_condition, rule_text
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of, labels_of, size
from gpsearch.search.outcome import Estimate, FrontRule, Outcome
from gpsearch.table import Table

_LOPSIDED = 0.75
"""From this share of one label on, accuracy says little."""


@dataclass(frozen=True, repr=False)
class Run:
    outcome: Outcome
    folder: Path | None = None
    test_scores: tuple[Scores, ...] = ()
    """For each test set: this rule first, then the paper's conditions as printed, then those retuned."""
    functions: Mapping[str, FeatureInfo] = field(default_factory=dict)
    """What the user's functions measure, by name."""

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
                {
                    "size": it.size,
                    "formula": str(it.rule),
                    "training": it.training,
                    "held_out": it.held_out,
                    "loss": it.loss,
                }
                for it in self.front
            ],
            "summary": asdict(self.outcome.summary),
            "test": None if self.scores is None else self.scores.to_json(),
            "tests": [{"data": scores.source, **scores.to_json()} for scores in self.test_scores],
        }

    def text(self, details: bool = False) -> str:
        """The rule, its features, the estimate and one table. `details` adds the front and every test."""
        blocks = ["\n".join(self._rule_lines()), "\n".join(self._estimate_lines())]
        if details:
            blocks.append(self.front_text())
        if self.test_scores:
            of = f"Prec., recall and F1 are of {self.test_scores[0].positive_label}. "
            note = f"In percent. {of * (len(self.test_scores) == 1)}p: paired test against evolved."
            blocks.append(f"Test scores on {replace(comparison_table(self.test_scores), notes=[note])}")
        if details:
            blocks += [scores.text(details=True) for scores in self.test_scores]
        return "\n\n".join(blocks)

    def front_text(self) -> str:
        """The best rule of each size, and why the starred one was chosen."""
        rows = [
            [
                f"{it.size}{'*' * (it.rule == self.rule)}",
                "" if it.loss is None else f"{it.loss:.1f}",
                percent(it.training),
                percent(it.held_out),
                str(it.rule),
            ]
            for it in self.front
        ]
        title = f"The best fit of each size, with its {self.outcome.summary.settings.metric} in percent"
        table = table_text(["Size", "Loss", "Training", "Held out", "Formula"], rows, 5)
        return f"{title}\n{table}\n{wrapped('* ' + (self.outcome.reason or 'The chosen rule.'))}"

    def __repr__(self) -> str:
        """A notebook shows what the command line prints."""
        return self.text()

    def _rule_lines(self) -> Iterator[str]:
        names = features_of(self.rule)
        known = feature_info(names, self.rule.settings) | dict(self.functions)
        rows = [[f"  {name}", printable(known[name].description)] for name in names if name in known]
        title = f"{'Rule' if self.finished else 'Provisional rule'} of size {size(self.rule)}"
        purpose = ", true for entailment" if is_bare_condition(self.rule) else ""
        yield f"{title}{purpose}{' (T is the text, H the hypothesis)' if rows else ''}:"
        yield "    " + rule_text(self.rule, separator="\n    ")
        if rows:
            yield table_text(rows[0], rows[1:], 2)

    def _estimate_lines(self) -> Iterator[str]:
        summary = self.outcome.summary
        yield from self._quality_lines()
        noun = "pairs" if self.rule.settings and is_entailment_task(labels_of(self.rule)) else "rows"
        improved = summary.last_improved
        yield (
            f"Searched {summary.evaluations:,} formulas on {summary.training_pairs:,} {noun} in "
            f"{summary.search_seconds:.1f} s and {summary.generations:,} generation"
            + "s" * (summary.generations != 1)
            + ("." if improved is None else f"; the rule last improved in generation {improved:,}.")
        )

    def _quality_lines(self) -> Iterator[str]:
        settings, estimate = self.outcome.summary.settings, self.estimate
        if estimate is None:
            yield "No estimate on new data: there were too few rows, islands or generations to hold some out."
            return
        metric, quality, wanted = settings.metric, percent(estimate.quality), settings.least_precision
        also = "" if metric == "accuracy" or estimate.precision else f"; {metric}: {quality}%"
        accuracy = _with_interval(estimate.accuracy, estimate.low, estimate.high)
        yield f"Estimated accuracy on new data: {accuracy}{also}."
        if estimate.precision and wanted:
            yield f"Estimated precision: {_with_interval(*estimate.precision)}, at a recall of {quality}%."
            if estimate.precision[0] < wanted:
                yield f"That falls short of the precision of {percent(wanted)}% that was asked for."
        if metric == "accuracy" and estimate.low <= estimate.majority:
            majority = percent(estimate.majority)
            yield f"That does not clearly beat always giving the majority label ({majority}%)."
        if metric == "accuracy" and estimate.majority >= _LOPSIDED:
            yield "One label is rare, so accuracy says little: try the metric f1."


def _with_interval(share: float, low: float, high: float) -> str:
    return f"{percent(share)}% (95% interval {percent(low)} to {percent(high)})"


def scored_run(
    outcome: Outcome, folder: Path | None, train: Table, tests: Sequence[Table], features: Selection = ()
) -> Run:
    evolved = replace(outcome.rule, name="evolved")
    papers = paper_conditions(train) if any(map(has_paper_features, tests)) else []
    scores = (compare([evolved, *(papers if has_paper_features(test) else [])], test) for test in tests)
    functions = {name: feature.info for name, feature in functions_in(features).items()}
    return Run(outcome, folder, tuple(scores), functions)
