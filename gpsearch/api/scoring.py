"""Running rules on labelled data: scores and ablations."""

from collections.abc import Sequence
from dataclasses import replace

from gpsearch.api.data import Dataset, Selection, Source
from gpsearch.api.rules import RuleSource, listed_rules, load_rule, load_rules, warn_of_idle_training
from gpsearch.arguments import checked
from gpsearch.evaluation import ablation
from gpsearch.evaluation.compare import compare
from gpsearch.evaluation.results import Scores
from gpsearch.features.settings import NONE, FeatureSettings
from gpsearch.pairs.options import DEFAULT_OPTIONS, ReadOptions
from gpsearch.rules.papers import BUILT_IN
from gpsearch.rules.structure import labels_of


@checked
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
    options = options.expecting(label for rule in loaded for label in labels_of(rule))
    return compare(loaded, Dataset(data, options, settings, jobs, features).tables_for(loaded, by), ways, by)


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
