"""A rule's label or probability as one SQL expression, the same for PostgreSQL, SQLite and DuckDB."""

import re
from collections.abc import Callable, Sequence
from functools import reduce

from gpsearch.errors import InputError
from gpsearch.rules.export.margins import UNDEFINED, WIDEST, MarginWriter
from gpsearch.rules.export.sql_arithmetic import (
    ORDINARY_EXPONENT,
    OVERFLOW,
    Calculation,
    Steps,
    column,
    literal,
)
from gpsearch.rules.formula import Comparison, Condition, Expression
from gpsearch.rules.notation import Written
from gpsearch.rules.operators import PRODUCT
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of, labels_of
from gpsearch.rules.tokens import quoted

_FLAT_BEYOND = 1e17
"""In units of a curve's scale: from here on its squashed margin rounds to 1."""
_QUOTED_OR_NEWLINE = re.compile(r"""("[^"]*"|'[^']*')|\n""")


class _Margin(MarginWriter):
    """Names each margin, so that the text is neither deep nor repeated."""

    def __init__(self, prefix: str) -> None:
        self.prefix, self.steps = prefix, Steps(f"{prefix}_margin")

    def difference(self, larger: Expression, smaller: Expression) -> str:
        def written(is_ordinary: bool) -> str:
            calculation = Calculation(self.prefix, is_ordinary)
            return calculation.write((larger, smaller), _subtracted, f"-{UNDEFINED}")

        text = _for_any_row(features_of(Comparison(larger, ">", smaller)), written)
        return self.steps.name(f"CAST({text} AS DOUBLE PRECISION)", 1)

    def call(self, function: str, operands: Sequence[str]) -> str:
        # The engines share no scalar min or max.
        relation = "<" if function == "min" else ">"
        return reduce(
            lambda first, second: self.choice(f"{first} {relation} {second}", first, second), operands
        )

    def choice(self, test: str, then: str, otherwise: str) -> str:
        return self.steps.name(
            f"CASE WHEN {test} THEN {then} ELSE {otherwise} END", len(self.steps.values) + 1
        )


def _subtracted(*sides: Written) -> str:
    left, right = (side.bound(PRODUCT) for side in sides)
    widest = f"CASE WHEN {left} > 0 THEN {WIDEST} ELSE -{WIDEST} END"
    return _case([(OVERFLOW["sub"].format(left, right), widest)], f"{left} - {right}")


def to_sql(rule: Rule) -> str:
    """A CASE expression that gives the label."""
    prefix = _free_prefix(rule)

    def written(is_ordinary: bool) -> str:
        branches = [
            (_condition(it.condition, prefix, is_ordinary), quoted(it.label, "'")) for it in rule.clauses
        ]
        return _case(branches, quoted(rule.otherwise, "'"))

    _check_names(features_of(rule), labels_of(rule))
    note = "/* This gives the label. The export sql-probability gives the probability. */\n"
    return note * (rule.calibration is not None) + _for_any_row(features_of(rule), written)


def to_sql_probability(rule: Rule) -> str:
    """An expression that gives the chance of entailment, or of the first of the user's own classes."""
    if rule.calibration is None:
        raise InputError(
            f"The rule '{rule.name}' has no probabilities. Retune it on labelled data to add them."
        )
    _check_names(features_of(rule), ())
    writer, curve = _Margin(_free_prefix(rule)), rule.calibration.curves[0]
    intercept, below, above, scale, flat = (literal(it).text for it in (*curve, _FLAT_BEYOND * curve.scale))
    margin = writer.label_margin(rule, rule.calibration.labels[0])
    return writer.steps.select(
        f"1 / (1 + exp(-({intercept} + CASE WHEN {margin} < 0 THEN -{below} ELSE {above} END\n"
        f"  * CASE WHEN abs({margin}) > {flat} THEN 1 ELSE 1 - {scale} / ({scale} + abs({margin})) END)))"
    )


def _condition(node: Condition, prefix: str, is_ordinary: bool) -> str:
    if isinstance(node, Comparison):
        return Calculation(prefix, is_ordinary).write(
            (node.left, node.right), lambda left, right: f"{left.text} {node.relation} {right.text}", "FALSE"
        )
    parts = (_condition(part, prefix, is_ordinary) for part in node.conditions)
    return "(" + f"\n{node.connective.upper()} ".join(parts) + ")"


def _for_any_row(features: Sequence[str], written: Callable[[bool], str]) -> str:
    """The plain formula for rows of ordinary values, which cannot overflow, and a tested one for the rest."""
    plain, tested = written(True), written(False)
    is_ordinary = "\nAND ".join(
        f"(abs({value}) BETWEEN 1e-{ORDINARY_EXPONENT} AND 1e{ORDINARY_EXPONENT} OR {value} = 0)"
        for value in map(column, features)
    )
    if len(tested) <= len(is_ordinary) + len(plain):
        return tested
    note = "/* The same for rows with a huge, tiny or missing value, with each step tested first. */\n"
    return _case([(is_ordinary, plain)], note + tested)


def _case(branches: Sequence[tuple[str, str]], otherwise: str) -> str:
    lines = [f"WHEN {_indented(test)}\nTHEN {_indented(then)}" for test, then in branches]
    return _indented("\n".join(["CASE", *lines, f"ELSE {_indented(otherwise)}"])) + "\nEND"


def _indented(text: str) -> str:
    """With each later line moved right. A line break within a name or a label is part of it."""
    return _QUOTED_OR_NEWLINE.sub(lambda found: found[1] or "\n  ", text)


def _free_prefix(rule: Rule) -> str:
    """A word that starts no column's name, for the names that the query makes."""
    prefix = "step"
    while any(name.lower().startswith(prefix) for name in features_of(rule)):
        prefix += "_"
    return prefix


def _check_names(columns: tuple[str, ...], labels: tuple[str, ...]) -> None:
    if "" in columns or any("\0" in name for name in (*columns, *labels)):
        raise InputError("SQL cannot hold an empty column name or a NUL character. Rename it in the rule.")
    first_spelling: dict[bytes, str] = {}
    for name in columns:
        if (other := first_spelling.setdefault(name.encode().lower(), name)) != name:
            raise InputError(f"SQL takes the features '{other}' and '{name}' for one column. Rename one.")
