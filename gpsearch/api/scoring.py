"""Running rules on data: scores, predictions and ablations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gpsearch.api.data import Dataset, Selection, Source
from gpsearch.api.outputs import existing_path, prepare_output
from gpsearch.api.rules import (
    RuleSource,
    listed_rules,
    load_rule,
    load_rules,
    rule_file,
    warn_of_idle_training,
)
from gpsearch.errors import InputError
from gpsearch.evaluation import ablation
from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.results import Scores
from gpsearch.features.settings import NONE, FeatureSettings
from gpsearch.labels import ENTAILMENT, Strings, fold_to_two_way
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.rules import evaluate
from gpsearch.rules.papers import BUILT_IN
from gpsearch.rules.structure import rule_ways
from gpsearch.sources.rte6 import write_submission
from gpsearch.sources.tables import write_csv


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row of the data, in order."""

    ids: Strings
    labels: Strings
    margins: evaluate.Floats
    """Positive where the rule says entailment; NaN where the formula is undefined."""


def score(
    data: Source,
    rules: RuleSource | Sequence[RuleSource] = (),
    *,
    train: Source | None = None,
    ways: int | None = None,
    by: str | None = None,
    features: Selection = (),
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
) -> Scores:
    """Rules side by side on labelled data; by default the built-in conditions, and `cosine` with `train`."""
    sources = listed_rules(rules) or [*BUILT_IN, *([] if train is None else ["cosine"])]
    loaded = load_rules(sources, None if train is None else Dataset(train, options, settings, jobs), ways)
    warn_of_idle_training(sources, train)
    return compare(loaded, Dataset(data, options, settings, jobs, features).tables_for(loaded, by), ways, by)


def predict(
    rule: RuleSource,
    data: Source,
    output: str | Path | None = None,
    *,
    submission: str | Path | None = None,
    ways: int | None = None,
    features: Selection = (),
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
) -> Predictions:
    """Labels every row. `output` is a CSV; `submission` is the answer file for an RTE-6 or RTE-7 folder."""
    loaded = load_rule(rule)
    if ways not in (None, 2, rule_ways(loaded)):
        raise InputError(
            f"{loaded.name} is a {rule_ways(loaded)}-way rule, so it cannot answer with `ways={ways}`."
        )
    topics = existing_path(data)
    if submission is not None and not (topics and topics.is_dir()):
        raise InputError("`submission` needs a folder of RTE-6 or RTE-7 topics as the data.")
    paths = [
        prepare_output(path, data, rule_file(rule), settings).resolve()
        for path in (output, submission)
        if path
    ]
    if len(set(paths)) < len(paths):
        raise InputError("`output` and `submission` name the same file.")
    [table] = Dataset(data, options, settings, jobs, features).tables_for([loaded])
    labels, margins = evaluate.predict(loaded, table), evaluate.rule_margin(loaded, table)
    found = Predictions(table.ids, fold_to_two_way(labels) if ways == 2 else labels, margins)
    if output is not None:
        write_csv(output, ["id", "prediction", "margin"], [found.ids, found.labels, found.margins])
    if submission is not None and topics:
        write_submission(
            topics, found.ids.tolist(), (found.labels == ENTAILMENT).tolist(), submission, options
        )
    return found


def ablate(
    pairs: Source,
    rule: RuleSource | None = None,
    *,
    ways: int | None = None,
    features: Selection = (),
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
) -> ablation.Ablation:
    """The rule as it is, without WordNet, and without the tagger too; by default the paper's `dirrel-4`."""
    loaded = load_rule("dirrel-4" if rule is None else rule)
    given = Dataset(pairs, options, settings, jobs, features)
    dataset = Dataset(given.pairs("an ablation"), jobs=jobs, features=features)
    full = given.settings_for(loaded.settings, f"the rule {loaded.name}")
    systems = (full, replace(full, wordnet=NONE), replace(full, wordnet=NONE, tagger=NONE))
    whole, without_wordnet, without_tagger = dataset.tables_for(
        [replace(loaded, settings=system.to_json()) for system in systems]
    )
    return ablation.ablate(loaded, whole, without_wordnet, without_tagger, ways)
