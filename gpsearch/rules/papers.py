"""The two papers' systems as ordinary rules.

"Relatedness" is Perini (2010); "cosine" is Montalvo-Huhn and Taylor (2008).
"""

import numpy as np

from gpsearch.errors import InputError
from gpsearch.labels import CONTRADICTION, ENTAILMENT, NOT_ENTAILMENT, UNKNOWN, ways_of
from gpsearch.rules.evaluate import evaluate, holds
from gpsearch.rules.formula import Apply, Comparison, Constant, Expression, Feature, Junction
from gpsearch.rules.parser import parse_rule
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.simplify import significant
from gpsearch.rules.threshold import best_threshold
from gpsearch.rules.training import trained_on
from gpsearch.rules.tuning import fitting_rows
from gpsearch.table import Table

PAPER_PLANE = ("rel_t", "rel_h")
"""The two features that the relatedness paper's conditions read."""

BUILT_IN: dict[str, Rule] = {
    name: parse_rule(formula, name)
    for name, formula in {
        "dirrel-2": "rel_h > rel_t + 0.6",
        "dirrel-3": "rel_t < 0.4527 * rel_h^3",
        "dirrel-4": "rel_t + 1.15 < rel_h^2 + rel_h",
    }.items()
}
"""Conditions (2), (3) and (4) of the relatedness paper, section 3, with their printed constants."""

_DECADES = np.linspace(-6, 6, 25)
_WITHIN_A_DECADE = np.linspace(-0.5, 0.5, 21)


def cosine_features(log_weights: bool = False) -> tuple[str, ...]:
    """The word, synonym and antonym cosines."""
    return tuple(name + "_log" * log_weights for name in ("cos_word", "cos_syn", "cos_ant"))


def fit_cosine(train: Table, ways: int | None = None, log_weights: bool = False) -> Rule:
    """The cosine paper's system, fitted for accuracy. `ways` follows the labels by default."""
    train = fitting_rows(train)
    if ways not in (None, 2, ways_of(train.labels)):
        raise InputError(
            f"Cannot fit a {ways}-way rule: the labels of {train.source} are {ways_of(train.labels)}-way. "
            "Use `ways=2`."
        )
    word, synonym, antonym = map(Feature, cosine_features(log_weights))
    entailed = fit_two_way_answer(train, word, synonym)
    rule = Rule((Clause(ENTAILMENT, entailed),), NOT_ENTAILMENT)
    if (ways or ways_of(train.labels)) == 3:
        rule = three_way_table(entailed, antonym, _antonym_threshold(train, entailed, antonym))
    return trained_on(Rule(rule.clauses, rule.otherwise, "cosine-log" if log_weights else "cosine"), train)


def fit_two_way_answer(train: Table, word: Feature, synonym: Feature) -> Comparison:
    """Cosine paper, section 5: `word + k * synonym > threshold`, for the best training accuracy.

    The threshold is exact for each k. Weights of 1/p spread the cosines over many orders of magnitude, so k
    is sought on a logarithmic grid around the ratio of their typical sizes, then on a finer one.
    """
    is_entailed = train.labels == ENTAILMENT
    train = train.with_features([word.name, synonym.name])

    def score(weight: float) -> Expression:
        return Apply("add", (word, Apply("mul", (Constant(weight), synonym))))

    def accuracy(weight: float) -> float:
        return best_threshold(evaluate(score(weight), train), is_entailed).quality

    weight = _typical_size(train, word) / _typical_size(train, synonym)
    for exponents in (_DECADES, _WITHIN_A_DECADE):
        nearest_first = sorted(exponents, key=abs)
        weight = max((significant(weight * 10**exponent, 2) for exponent in nearest_first), key=accuracy)
    weight = max(weight, 0.0, key=accuracy)
    cut = best_threshold(evaluate(score(weight), train), is_entailed)
    return Comparison(score(weight), ">", Constant(cut.threshold))


def three_way_table(synonyms_match: Comparison, antonym: Feature, threshold: float) -> Rule:
    """Cosine paper, section 6, Table 1: one kind of match alone decides; both or neither is unknown."""
    synonyms_fail = Comparison(synonyms_match.left, "<=", synonyms_match.right)
    antonyms_match = Comparison(antonym, ">", Constant(threshold))
    antonyms_fail = Comparison(antonym, "<=", Constant(threshold))
    clauses = (
        Clause(ENTAILMENT, Junction("and", (synonyms_match, antonyms_fail))),
        Clause(CONTRADICTION, Junction("and", (synonyms_fail, antonyms_match))),
    )
    return Rule(clauses, UNKNOWN)


def _antonym_threshold(train: Table, entailed: Comparison, antonym: Feature) -> float:
    """Only rows that one outcome of the antonym test gets right, and the other wrong, have a say."""
    synonyms_match = holds(entailed, train)
    right_if_matched = train.labels == np.where(synonyms_match, UNKNOWN, CONTRADICTION)
    right_if_not = train.labels == np.where(synonyms_match, ENTAILMENT, UNKNOWN)
    scores = evaluate(antonym, train)
    return best_threshold(scores, right_if_matched, weights=right_if_matched | right_if_not).threshold


def _typical_size(train: Table, feature: Feature) -> float:
    sizes = np.abs(train.column(feature.name))
    return float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0
