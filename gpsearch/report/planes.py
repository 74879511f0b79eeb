"""Choosing two quantities that between them decide a rule's answer, so that it can be drawn exactly."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gpsearch.rules.evaluate import Floats, evaluate, margin
from gpsearch.rules.formula import Comparison, Condition, Constant, Expression, Feature, Junction
from gpsearch.rules.papers import PAPER_PLANE
from gpsearch.rules.printer import expression_text
from gpsearch.rules.rule import Clause, Rule
from gpsearch.rules.structure import features_of, size
from gpsearch.table import Table

_X, _Y = Feature("x"), Feature("y")
_ZERO = Constant(0.0)
_LARGEST_TITLE = 3
"""A side of more nodes than this is named, not written out."""


class Quantity(NamedTuple):
    name: str
    """What the plane's rule calls it."""
    title: str
    values: Floats
    """For each pair."""


@dataclass(frozen=True)
class Plane:
    x: Quantity
    y: Quantity
    rule: Rule
    """The rule over just these two."""
    caption: str

    def grid(self, xs: Floats, ys: Floats) -> Table:
        """A row for each combination; x runs fastest."""
        values = np.column_stack([axis.ravel() for axis in np.meshgrid(xs, ys)])
        blank = np.full(len(values), "", dtype=object)
        return Table(blank, blank, (self.x.name, self.y.name), values)


def plane_of(rule: Rule, table: Table) -> Plane | None:
    """None where one number tells all, or where two are not enough."""
    names = features_of(rule)
    if names and set(names) <= set(PAPER_PLANE) <= set(table.names):
        return _of_features(rule, table, PAPER_PLANE[::-1])
    if len(names) == 2:
        return _of_features(rule, table, names)
    match [clause.condition for clause in rule.clauses]:
        case [Comparison(left, _, right) as comparison] if features_of(left) and features_of(right):
            return _of_sides(rule, table, comparison)
        case [Junction() as junction]:
            return _of_parts(rule, table, junction)
        case [first, second]:
            return _of_clauses(rule, table, first, second)
    return None


def _of_features(rule: Rule, table: Table, names: tuple[str, ...]) -> Plane:
    x, y = (Quantity(name, name, table.column(name)) for name in names)
    return Plane(x, y, rule, "The rule reads no other feature, so this picture is the whole rule.")


def _of_sides(rule: Rule, table: Table, comparison: Comparison) -> Plane:
    return Plane(
        Quantity(_X.name, _side_title("Right", comparison.right), evaluate(comparison.right, table)),
        Quantity(_Y.name, _side_title("Left", comparison.left), evaluate(comparison.left, table)),
        _with_conditions(rule, Comparison(_Y, comparison.relation, _X)),
        "The axes are the two sides of the comparison, which are equal along the line.",
    )


def _of_parts(rule: Rule, table: Table, junction: Junction) -> Plane:
    first, *others = junction.conditions
    rest = others[0] if len(others) == 1 else replace(junction, conditions=tuple(others))
    rest_title = "Margin of the second part" if len(others) == 1 else "Margin of the other parts"
    return Plane(
        Quantity(_X.name, "Margin of the first part", margin(first, table)),
        Quantity(_Y.name, rest_title, margin(rest, table)),
        _with_conditions(rule, replace(junction, conditions=(_positive(_X), _positive(_Y)))),
        f"The axes are the parts that “{junction.connective}” joins. A part holds above a margin of 0.",
    )


def _of_clauses(rule: Rule, table: Table, first: Condition, second: Condition) -> Plane:
    return Plane(
        Quantity(_X.name, "Margin of the first condition", margin(first, table)),
        Quantity(_Y.name, "Margin of the second condition", margin(second, table)),
        _with_conditions(rule, _positive(_X), _positive(_Y)),
        "The axes are the rule’s two conditions. Each holds where its margin is positive.",
    )


def _side_title(which: str, side: Expression) -> str:
    if size(side) > _LARGEST_TITLE:
        return f"{which} side"
    return f"{which} side: {expression_text(side)}"


def _positive(axis: Feature) -> Comparison:
    return Comparison(axis, ">", _ZERO)


def _with_conditions(rule: Rule, *conditions: Condition) -> Rule:
    clauses = (Clause(old.label, new) for old, new in zip(rule.clauses, conditions, strict=True))
    return replace(rule, clauses=tuple(clauses))
