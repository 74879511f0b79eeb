"""Running rules on labelled data: scores and ablations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

from gpsearch.api.data import Dataset, Selection, Source, labelled
from gpsearch.api.inputs import holds_several, listed_sources
from gpsearch.api.rules import RuleSource, listed_rules, load_rule, load_rules, warn_of_idle_training
from gpsearch.arguments import checked
from gpsearch.errors import InputError
from gpsearch.evaluation import ablation
from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.details import breakdown_table, detailed_tables
from gpsearch.evaluation.results import Scores, comparison_table, formulas_text
from gpsearch.evaluation.tables import TextTable
from gpsearch.features.settings import NONE, FeatureSettings
from gpsearch.pairs import Pairs
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.rules.papers import BUILT_IN
from gpsearch.rules.structure import labels_of
from gpsearch.rules.tuning import fit_constants
from gpsearch.table import Table

Rules = RuleSource | Sequence[RuleSource]


@overload
def score(
    data: list[str] | list[Path] | list[Pairs] | list[Table], rules: Rules = (), **keywords: Any
) -> list[Scores]: ...
@overload
def score(data: Source, rules: Rules = (), **keywords: Any) -> Scores: ...


@checked  # type: ignore[misc]
def score(
    data: Source | Sequence[Source],
    rules: Rules = (),
    *,
    train: Source | None = None,
    ways: int | None = None,
    by: str | None = None,
    features: Selection = (),
    settings: FeatureSettings | None = None,
    options: ReadOptions = DEFAULT_OPTIONS,
    jobs: int = 1,
) -> Scores | list[Scores]:
    """Rules side by side on labelled data; for a list of data sets, a `Scores` for each.

    The default rules are the relatedness paper's conditions. With `train`, each of those is also scored
    retuned, and the default includes `cosine`.
    """
    sources = listed_rules(rules) or [*BUILT_IN, *([] if train is None else ["cosine"])]
    training = None if train is None else Dataset(train, options, settings, jobs)
    loaded = load_rules(sources, training, ways)
    printed = [BUILT_IN[name] for name in sources if isinstance(name, str) and name in BUILT_IN]
    if training is not None and printed:
        table = labelled(training.tables_for(printed)[0])
        loaded += [fit_constants(rule, table) for rule in printed]
    else:
        warn_of_idle_training(sources, train)
    options = options.expecting(label for rule in loaded for label in labels_of(rule))
    datasets = [Dataset(source, options, settings, jobs, features) for source in listed_sources(data)]
    if not datasets:
        raise InputError("There is no data to score.")
    scores = [compare(loaded, dataset.tables_for(loaded, by), ways, by) for dataset in datasets]
    return scores if holds_several(data) else scores[0]


@checked
def format_scores(scores: Scores | Sequence[Scores], to: str = "text", *, details: bool = False) -> str:
    """The scores on one or several data sets as a table, in `text`, `markdown`, `latex` or `csv`.

    Any breakdown follows it, and with `details` the confusion matrices and every test.
    """
    tests = [scores] if isinstance(scores, Scores) else list(scores)
    if not tests:
        raise InputError("There are no scores to format.")
    if to == "text" and len(tests) == 1:
        return tests[0].text(details)
    further = [
        replace(table, title=f"{test.source}: {table.title}")
        for test in tests
        for table in _further_tables(test, details)
    ]
    if to == "csv" and further:
        raise InputError(
            "A CSV holds one table, so `to='csv'` cannot go with `by` or `details`. JSON has all."
        )
    tables = [table.render(to) for table in (comparison_table(tests, formulas=to != "text"), *further)]
    if to == "text":
        # Which pairs a rule was trained on differs between data sets, and has been warned of.
        tables.insert(0, formulas_text([replace(it, seen_in_training=None) for it in tests[0].rules]))
    return "\n\n".join(tables)


def _further_tables(scores: Scores, details: bool) -> Iterator[TextTable]:
    if details:
        yield from detailed_tables(scores.rules, scores.majority, scores.contests, scores.noun)
    if scores.by is not None:
        yield from (breakdown_table(scores.rules, ways, scores.by, scores.noun) for ways in scores.majority)


@checked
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
    given = Dataset(pairs, options.expecting(labels_of(loaded)), settings, jobs, features)
    dataset = Dataset(given.pairs("an ablation"), jobs=jobs, features=features)
    full = given.settings_for(loaded.settings, f"the rule {loaded.name}")
    systems = (full, replace(full, wordnet=NONE), replace(full, wordnet=NONE, tagger=NONE))
    whole, without_wordnet, without_tagger = dataset.tables_for(
        [replace(loaded, settings=system.to_json()) for system in systems]
    )
    return ablation.ablate(loaded, whole, without_wordnet, without_tagger, ways)
