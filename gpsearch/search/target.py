"""The part of a starting rule that a search can shrink towards."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from gpsearch.rules.algebra import ONE, terms_of
from gpsearch.rules.formula import Apply, Comparison, Expression, Feature
from gpsearch.rules.rule import Rule


class Target(NamedTuple):
    """A rule's first condition, as a weighted sum of features. Its scale and sign are left to the data."""

    weights: Mapping[str, float]
    margin: Expression


NO_TARGET = Target({}, ONE)


def target_of(rule: Rule) -> Target:
    """`NO_TARGET` unless the first condition is a weighted sum of features."""
    margin = _first_margin(rule)
    terms = {term: float(weight) for term, weight in terms_of(margin).items() if term != ONE}
    weights = {term.name: weight for term, weight in terms.items() if isinstance(term, Feature)}
    return Target(weights, margin) if 0 < len(weights) == len(terms) else NO_TARGET


def inherited_weights(rule: Rule, target: Target) -> dict[str, Fraction]:
    """The relative sizes of the weights that the rule's first condition gives to the target's features."""
    terms = terms_of(_first_margin(rule))
    sizes = {name: abs(terms[Feature(name)]) for name in target.weights if Feature(name) in terms}
    return {name: size / max(sizes.values()) for name, size in sizes.items()}


def _first_margin(rule: Rule) -> Expression:
    """Up to its sign; a constant where the condition is not one comparison."""
    condition = rule.clauses[0].condition
    return Apply("sub", (condition.left, condition.right)) if isinstance(condition, Comparison) else ONE
