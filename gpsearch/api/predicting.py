"""Labelling data with a rule, and passing on the rows that it is unsure of."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gpsearch.api.data import Dataset, Selection, Source
from gpsearch.api.outputs import existing_path, prepare_output
from gpsearch.api.rules import RuleSource, load_rules, rule_file
from gpsearch.arguments import checked
from gpsearch.errors import InputError
from gpsearch.features.settings import FeatureSettings
from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT, Strings, fold_to_two_way, is_entailment_task
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.pairs.rte6 import write_submission
from gpsearch.rules.calibration import Verdicts, verdicts
from gpsearch.rules.evaluate import Flags, Floats, margin_label, rule_margin
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import labels_of, rule_ways
from gpsearch.sources.tables import write_csv
from gpsearch.table import Table

UNSURE = "unsure"
_UNLABELLED = ReadOptions(label_use="ignore")


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row of the data, in order, from the rule that decided the row."""

    ids: Strings
    labels: Strings
    margins: Floats
    """Positive where the rule says `positive_label`; NaN where the formula is undefined."""
    probabilities: Floats
    """The chance of `positive_label`; NaN for a rule that has no calibration."""
    unsure: Flags
    """The rows that were labelled `unsure`, or that the fallback decided."""
    positive_label: str
    """Entailment, or among other classes the first that the rule names."""


@checked
def predict(
    rule: RuleSource,
    data: Source,
    output: str | Path | None = None,
    *,
    unsure: float | None = None,
    fallback: RuleSource | None = None,
    submission: str | Path | None = None,
    ways: int | None = None,
    features: Selection = (),
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
) -> Predictions:
    """Labels every row. `output` is a CSV; `submission` is the answer file for an RTE-6 or RTE-7 folder.

    A row is `unsure` where the chance of its label is below that figure. A `fallback` rule decides those
    rows, and its features are computed for them alone.
    """
    sources = [rule] if fallback is None else [rule, fallback]
    first, *others = load_rules(sources, None, None)
    second = others[0] if others else None
    if (
        ways is not None
        and ways != rule_ways(first)
        and (ways != 2 or not is_entailment_task(labels_of(first)))
    ):
        raise InputError(
            f"{first.name} is a {rule_ways(first)}-way rule, so it cannot answer with `ways={ways}`."
        )
    if unsure is not None or second is not None:
        _require_unsure_band(first, unsure, second, ways)
    if submission is not None and unsure is not None and second is None:
        raise InputError("A submission has no place for an unsure answer. Name a `fallback` rule too.")
    if output is not None or submission is not None:
        _prepare_outputs(output, submission, data, [*map(rule_file, sources), settings])
    dataset = Dataset(data, _without_labels(options), settings, jobs, features)
    found = _predictions(dataset, first, unsure, second, ways)
    if output is not None:
        _write(found, output)
    if submission is not None:
        entailed = (found.labels == ENTAILMENT).tolist()
        write_submission(Path(str(data)), found.ids.tolist(), entailed, submission, options)
    return found


def _without_labels(options: ReadOptions) -> ReadOptions:
    return _UNLABELLED if options is DEFAULT_OPTIONS else replace(options, label_use="ignore")


def _predictions(
    dataset: Dataset, rule: Rule, least_chance: float | None, fallback: Rule | None, ways: int | None
) -> Predictions:
    if fallback is not None:
        dataset.require(fallback)
    [table], positive = dataset.tables_for([rule]), margin_label(rule)
    labels, margins, chances = _verdicts(rule, table, ways == 2)
    probabilities = np.full(len(table), np.nan) if chances is None else chances[positive]
    is_unsure = np.zeros(len(table), dtype=bool)
    if least_chance is not None and chances is not None:
        for label, chance in chances.items():
            is_unsure |= (labels == label) & (chance < least_chance)
        if fallback is None:
            labels[is_unsure] = UNSURE
        elif (rows := np.flatnonzero(is_unsure)).size:
            [part] = dataset.take(rows).tables_for([fallback])
            labels[rows], _, chances = _verdicts(fallback, part, ways == 2 or NOT_ENTAILMENT in chances)
            margins[rows] = rule_margin(fallback, part, positive)
            probabilities[rows] = np.nan if chances is None else chances[positive]
    return Predictions(table.ids, labels, margins, probabilities, is_unsure, positive)


def _verdicts(rule: Rule, table: Table, is_two_way: bool) -> Verdicts:
    labels, margins, chances = found = verdicts(rule, table)
    if not is_two_way or rule_ways(rule) == 2:
        return found
    entailed = None if chances is None else chances.get(ENTAILMENT)
    folded = None if entailed is None else {ENTAILMENT: entailed, NOT_ENTAILMENT: 1 - entailed}
    return Verdicts(fold_to_two_way(labels), margins, folded)


def _require_unsure_band(rule: Rule, unsure: float | None, fallback: Rule | None, ways: int | None) -> None:
    if unsure is None:
        raise InputError("`fallback` decides the unsure rows. Say which those are, as in `unsure=0.8`.")
    if not 0 <= unsure <= 1:
        raise InputError(f"`unsure` is a probability from 0 to 1, such as 0.8, not {unsure:g}.")
    if rule.calibration is None:
        raise InputError(
            f"`unsure` needs probabilities, and {rule.name} gives none. Retune it on labelled data first."
        )
    labels = set(labels_of(rule))
    if fallback is None:
        if UNSURE in labels:
            raise InputError(
                f"{rule.name} has a class called '{UNSURE}', so `unsure` needs a `fallback` rule."
            )
        return
    others = set(labels_of(fallback))
    if ways == 2 or NOT_ENTAILMENT in labels:
        labels, others = (set(fold_to_two_way(np.array([*each], object))) for each in (labels, others))
    if labels != others:
        remedy = " Use `ways=2`." if NOT_ENTAILMENT in others and ENTAILMENT in labels else ""
        raise InputError(
            f"The fallback must give the labels of {rule.name} ({', '.join(sorted(labels))}), and "
            f"{fallback.name} gives {', '.join(sorted(others))}.{remedy}"
        )


def _prepare_outputs(
    output: str | Path | None, submission: str | Path | None, data: Source, other_inputs: list[object]
) -> None:
    if submission is not None and not ((topics := existing_path(data)) and topics.is_dir()):
        raise InputError("`submission` needs a folder of RTE-6 or RTE-7 topics as the data.")
    given = (path for path in (output, submission) if path is not None)
    paths = [prepare_output(path, data, *other_inputs).resolve() for path in given]
    if len(set(paths)) < len(paths):
        raise InputError("`output` and `submission` name the same file.")


def _write(found: Predictions, output: str | Path) -> None:
    chances: Floats | list[str] = found.probabilities
    if np.isnan(found.probabilities).any():
        chances = [repr(chance).replace("nan", "") for chance in found.probabilities.tolist()]
    columns = [found.ids, found.labels, found.margins, chances]
    write_csv(output, ["id", "prediction", "margin", "probability"], columns)
