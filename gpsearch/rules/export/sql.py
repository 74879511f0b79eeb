"""A rule as one CASE expression, the same for SQLite and DuckDB.

Columns are cast and literals carry an exponent, so that all arithmetic is in doubles. `x * 0 = 0` is true
just where x is finite, whether an engine gives NULL, infinity or NaN for an undefined value.
"""

import math
from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from gpsearch.errors import InputError
from gpsearch.rules.formula import Apply, Comparison, Constant, Expression, Feature
from gpsearch.rules.notation import Notation, Written, number_text, signed
from gpsearch.rules.operators import OPERATORS, PRODUCT, SUM, Form
from gpsearch.rules.rule import Rule
from gpsearch.rules.structure import features_of, labels_of, walk
from gpsearch.rules.tokens import quoted

_MAX_INLINE_LEAVES = 32
_MAX_INLINE_NESTING = 10  # Before version 3.46, SQLite's parser has a stack of 100.
_SAFE_ULPS = 0.499


class _Piece(NamedTuple):
    expression: Expression
    leaves: int = 1
    """How many features and constants its SQL holds, with every repeat."""
    nesting: int = 0
    step: int = 0
    """The last step whose values it reads."""


def _nesting(form: Form, place: int) -> int:
    """How many parentheses and CASEs the form can open before this operand."""
    before = form.template[: form.template.index(f"{{{place}}}")]
    return before.count("(") + before.count("CASE") + (form.operand_levels[place] > SUM)


class _Steps:
    """Names the large operands of a comparison.

    The engines share no scalar min or max, and pow is not exact, so several forms repeat their operands.
    Nested, their text would double at each level.
    """

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.values: defaultdict[int, dict[str, Expression]] = defaultdict(dict)

    def shorten(self, node: Expression) -> _Piece:
        if not isinstance(node, Apply):
            return _Piece(node)
        form = OPERATORS[node.operator].sql
        pieces = [self._named_if_large(piece) for piece in map(self.shorten, node.operands)]
        return _Piece(
            Apply(node.operator, tuple(piece.expression for piece in pieces)),
            sum(form.template.count(f"{{{place}}}") * piece.leaves for place, piece in enumerate(pieces)),
            max(_nesting(form, place) + piece.nesting for place, piece in enumerate(pieces)),
            max(piece.step for piece in pieces),
        )

    def _named_if_large(self, piece: _Piece) -> _Piece:
        if piece.leaves <= _MAX_INLINE_LEAVES and piece.nesting <= _MAX_INLINE_NESTING:
            return piece
        step = piece.step + 1
        name = f"{self.prefix}{step}_{len(self.values[step])}"
        self.values[step][name] = piece.expression
        return _Piece(Feature(name), step=step)


class _Sql(Notation):
    def __init__(self, columns: tuple[str, ...]) -> None:
        self.prefix = "step"
        while any(column.lower().startswith(self.prefix) for column in columns):
            self.prefix += "_"

    def feature(self, name: str) -> Written:
        return Written(f"CAST({quoted(name)} AS DOUBLE)")

    def form(self, node: Apply) -> Form:
        return OPERATORS[node.operator].sql

    def constant(self, value: float) -> Written:
        text = number_text(value)
        if abs(Fraction(text) - Fraction(value)) / Fraction(math.ulp(value)) > _SAFE_ULPS:
            text = f"{value:.17e}"  # SQLite rounds twice, and can misread a decimal midway between floats.
        return signed(text if "e" in text else f"{text}e0", value)

    def connective(self, word: str) -> str:
        return f"\n    {word.upper()} "

    def comparison(self, node: Comparison) -> str:
        steps = _Steps(self.prefix)
        left, right = steps.shorten(node.left).expression, steps.shorten(node.right).expression
        test = super().comparison(Comparison(left, node.relation, right))
        test = "\n      AND ".join([test, *self.checks(left, right)])
        if not steps.values:
            return f"({test})"
        tables = ",\n      ".join(self.step(number, steps.values[number]) for number in sorted(steps.values))
        return f"(WITH {tables}\n      SELECT {test}\n      FROM {self.prefix}{len(steps.values)})"

    def checks(self, *sides: Expression) -> list[str]:
        """That each side is finite, and each operand whose operator could conceal that it is not."""
        parts = [part for side in sides for part in walk(side) if isinstance(part, Apply)]
        concealed = [part.operands[place] for part in parts for place in OPERATORS[part.operator].conceals]
        checked = dict.fromkeys(node for node in (*sides, *concealed) if not isinstance(node, Constant))
        return [f"{self.bound(self.expression(node), PRODUCT)} * 0 = 0" for node in checked]

    def step(self, number: int, values: dict[str, Expression]) -> str:
        columns = ", ".join(
            f"CASE WHEN {' AND '.join(self.checks(node))} THEN {self.expression(node).text} END AS {name}"
            for name, node in values.items()
        )
        # DISTINCT keeps SQLite from pasting the values back into their uses.
        query = f"{columns}, * FROM {self.prefix}{number - 1}" if number > 1 else columns
        return f"{self.prefix}{number} AS (SELECT DISTINCT {query})"


def to_sql(rule: Rule) -> str:
    columns = features_of(rule)
    _check_names(columns, labels_of(rule))
    sql = _Sql(columns)
    clauses = [
        "  WHEN {}\n    THEN {}".format(sql.condition(clause.condition), quoted(clause.label, "'"))
        for clause in rule.clauses
    ]
    return "\n".join(["CASE", *clauses, "  ELSE " + quoted(rule.otherwise, "'"), "END"])


def _check_names(columns: tuple[str, ...], labels: tuple[str, ...]) -> None:
    if "" in columns or any("\0" in name for name in (*columns, *labels)):
        raise InputError("SQL cannot hold an empty column name or a NUL character. Rename it in the rule.")
    first_spelling: dict[bytes, str] = {}
    for column in columns:
        if (other := first_spelling.setdefault(column.encode().lower(), column)) != column:
            raise InputError(f"SQL takes the features '{other}' and '{column}' for one column. Rename one.")
