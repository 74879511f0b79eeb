"""The training data of each ready-made rule, and the search on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

import gpsearch
from benchmarks.accuracy.corpora import CORPORA, read_pairs
from benchmarks.general.templates import template_pairs
from gpsearch import FeatureSettings, Pairs, Rule, Table
from gpsearch.labels import ENTAILMENT, NOT_ENTAILMENT, fold_to_two_way
from gpsearch.table import PAIR_HASH, TEXT_HASH

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
SEEN_BY_THE_MODEL = ("csnli", "mnli")
LEFT_OUT = (
    # These read the whole of a long text, which is slow.
    *("length_t", "rel_t", "rel_h", "rel_t_idf", "rel_h_idf"),
    *("cos_word", "cos_syn", "cos_ant", "cos_word_log", "cos_syn_log", "cos_ant_log"),
    # `conflict` stands for all of these in one term.
    *("negated", "flipped", "refuted", "opposite", "wrong_number", "wrong_roles"),
    # These have no direction, so a reader could not tell why they are added or subtracted.
    *("cover_t", "near_t", "generalised"),
    # Rules did no worse on unseen corpora without these. The first takes some paraphrases for substitutions.
    *("replaced", "novelty"),
)


@dataclass(frozen=True)
class Recipe:
    """All that decides a rule."""

    name: str
    corpora: tuple[str, ...]
    pairs_per_label: int
    """From each corpus."""
    texts_per_kind: int
    """From each template."""
    max_size: int
    """Larger rules did no better on a corpus that was left out of training."""
    generations: int = 20
    model: str | None = None
    most_distinct: Mapping[str, int] = field(default_factory=dict)
    """For a corpus that the model reads slowly, how many pairs of each label are read and then repeated."""


GENERAL = Recipe("general", tuple(CORPORA), pairs_per_label=600, texts_per_kind=450, max_size=17)
GENERAL_NLI = Recipe(
    "general-nli",
    tuple(name for name in CORPORA if name not in SEEN_BY_THE_MODEL),
    pairs_per_label=300,
    texts_per_kind=50,
    max_size=19,
    model=MODEL,
    most_distinct={"wice": 30},
)
RECIPES = (GENERAL, GENERAL_NLI)


def two_way(pairs: Pairs) -> Pairs:
    return replace(pairs, labels=fold_to_two_way(np.array(pairs.labels, object)).tolist())


def taken(pairs: Pairs, rows: Sequence[int]) -> Pairs:
    lists = (pairs.ids, pairs.texts, pairs.hypotheses, pairs.labels)
    ids, texts, hypotheses, labels = ([cells[row] for row in rows] for cells in lists)
    return Pairs(ids, texts, hypotheses, labels, source=pairs.source)


def balanced_sample(pairs: Pairs, per_label: int) -> Pairs:
    """As many pairs of each two-way label. A label with too few is repeated, each pair equally often."""
    pairs, rows = two_way(pairs), list[int]()
    for label in (ENTAILMENT, NOT_ENTAILMENT):
        own = [row for row, gold in enumerate(pairs.labels) if gold == label]
        Random(0).shuffle(own)
        rows += (own[place % len(own)] for place in range(per_label))
    return taken(pairs, rows)


def table_of(pairs: Pairs, recipe: Recipe) -> Table:
    """The text's hash stays, so that the search keeps the copies of a pair in one fold."""
    features = ["plain", *(f"-{name}" for name in LEFT_OUT)]
    table = gpsearch.compute_features(pairs, features=features, settings=FeatureSettings(model=recipe.model))
    return replace(table, meta={name: table.meta[name] for name in (TEXT_HASH, PAIR_HASH)})


def training_tables(recipe: Recipe) -> dict[str, Table]:
    """A table of the same size for each corpus, and one for the templates."""
    tables = {}
    for name in recipe.corpora:
        pairs = read_pairs(name, "train")
        if name in recipe.most_distinct:
            pairs = balanced_sample(pairs, recipe.most_distinct[name])
        tables[name] = table_of(balanced_sample(pairs, recipe.pairs_per_label), recipe)
    return tables | {"templates": table_of(template_pairs(recipe.texts_per_kind), recipe)}


def evolved(recipe: Recipe, tables: Iterable[Table]) -> Rule:
    """The rule is a weighted sum, so that each term is one reason for or against."""
    run = gpsearch.evolve(
        list(tables), generations=recipe.generations, max_size=recipe.max_size, operators="+,-"
    )
    return replace(run.rule, name=recipe.name)
