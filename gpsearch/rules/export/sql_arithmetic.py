"""Expressions in SQL that never stop the query, on PostgreSQL, SQLite or DuckDB.

PostgreSQL raises an error on overflow and underflow, and it and DuckDB on `ln(0)` and the like. So each
step that could fail is tested before it is taken. Columns are cast and literals carry an exponent, so that
all arithmetic is in doubles.
"""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from gpsearch.rules.evaluate import constant_value
from gpsearch.rules.formula import Apply, Constant, Expression, Feature
from gpsearch.rules.notation import Written, number_text, signed
from gpsearch.rules.operators import ATOM, OPERATORS
from gpsearch.rules.structure import features_of
from gpsearch.rules.tokens import quoted

ORDINARY_EXPONENT = 20
"""An ordinary value is 0, or within this many powers of ten of 1."""

_MAX, _TINY = sys.float_info.max, math.ulp(0)
_LOG_OF_POWER = (
    "ln(abs(NULLIF({0}, 0))) * CASE WHEN abs({1}) > 1e300 THEN {1} / 1e9 WHEN abs({1}) > 1e-280 THEN {1} END"
)
# Each test is true where its operator would fail on finite operands, and cannot fail itself.
_OUTSIDE_DOMAIN = {
    "div": "{1} = 0",
    "pow": "({0} < 0 AND {1} <> floor({1})) OR ({0} = 0 AND {1} < 0)",
    "sqrt": "{0} < 0",
    "log": "{0} <= 0",
}
OVERFLOW = {
    # Adding 1 keeps the halves from underflowing.
    "add": f"abs(({{0}} + 1) / 2 + ({{1}} + 1) / 2) > {_MAX / 2}",
    "sub": f"abs(({{0}} + 1) / 2 - ({{1}} + 1) / 2) > {_MAX / 2}",
    "mul": f"abs({{1}}) > {_MAX} / CASE WHEN abs({{0}}) > 1 THEN abs({{0}}) END",
    "div": f"abs({{0}}) > {_MAX} * CASE WHEN abs({{1}}) < 1 THEN abs({{1}}) END",
    "square": f"abs({{0}}) > {math.sqrt(_MAX)}",
    "cube": "abs({0}) > 5.64380309412236e102",
    "exp": f"{{0}} > {math.log(_MAX)}",
    "pow": f"{_LOG_OF_POWER} > {math.log(_MAX)}",
}
_UNDERFLOW = {
    "mul": f"abs({{1}}) < {_TINY} / CASE WHEN abs({{0}}) BETWEEN {_TINY} AND 1 THEN abs({{0}}) END",
    "div": f"abs({{0}}) < {_TINY} * CASE WHEN abs({{1}}) > 1 THEN abs({{1}}) END",
    "damp": f"abs({{0}}) < {_TINY} * (1 + abs({{1}}))",
    "square": "abs({0}) < 1.6e-162",
    "cube": "abs({0}) < 1.4e-108",
    "exp": "{0} < -745.133",
    "pow": f"{_LOG_OF_POWER} < -745.133",
}

_DIGITS = 17
_SAFE_EXPONENT = 300
_SAFE_ULPS = 0.499
_MAX_INLINE_LENGTH = 1500
_MAX_POWER_OPERAND_LENGTH = 200  # The tests of a power repeat its operands a dozen times.
_MAX_INLINE_NESTING = 10  # Before version 3.46, SQLite's parser has a stack of 100.
_NESTING_TOKEN = re.compile(r'"[^"]*"|[()]|CASE|END')
_NESTING_CHANGE = {"(": 1, "CASE": 1, ")": -1, "END": -1}


class _Value(NamedTuple):
    written: Written
    exponent: float
    """The value is below 10 to this power, and has no digit finer than 10 to minus this power."""
    failures: tuple[str, ...] = ()
    """Tests to make in order before computing it. It is undefined where one is true."""
    step: int = 0
    """The last step whose values it reads."""


def column(name: str) -> str:
    return f"CAST({quoted(name)} AS DOUBLE PRECISION)"


def literal(value: float) -> Written:
    text = number_text(value)
    if abs(Fraction(text) - Fraction(value)) / Fraction(math.ulp(value)) > _SAFE_ULPS:
        text = f"{value:.17e}"  # SQLite rounds twice, and can misread a decimal midway between floats.
    return signed(text if "e" in text else f"{text}e0", value)


class Steps:
    """Named values for a query. Several forms repeat their operands, so nested they would multiply."""

    def __init__(self, prefix: str) -> None:
        """`prefix` must start no column's name."""
        self.prefix = prefix
        self.values: defaultdict[int, list[str]] = defaultdict(list)

    def name(self, text: str, step: int) -> str:
        """A name for the value, which later steps can read. Steps count from 1."""
        name = f"{self.prefix}{step}_{len(self.values[step])}"
        self.values[step].append(f"{text} AS {name}")
        return name

    def select(self, text: str) -> str:
        """An expression for a value that may read the names."""
        if not self.values:
            return text
        tables = ",\n".join(map(self._table, sorted(self.values)))
        return f"(WITH {tables}\nSELECT {text}\nFROM {self.prefix}{len(self.values)})"

    def _table(self, step: int) -> str:
        earlier = f", * FROM {self.prefix}{step - 1}" if step > 1 else ""
        # DISTINCT keeps the engine from pasting the values back into their uses.
        return f"{self.prefix}{step} AS (SELECT DISTINCT {', '.join(self.values[step])}{earlier})"


class Calculation:
    """The sides of one comparison, and what is made of them where both are defined."""

    def __init__(self, prefix: str, is_ordinary: bool) -> None:
        """`is_ordinary` promises that every column's value is ordinary."""
        self.steps, self.is_ordinary = Steps(prefix), is_ordinary

    def write(self, sides: Sequence[Expression], result: Callable[..., str], undefined: str) -> str:
        """`result` of the sides' SQL, or `undefined` where a side is."""
        values = [self._operand(side) for side in sides]
        text = result(*(value.written for value in values))
        return self.steps.select(_unless(_failures(values), undefined, text))

    def _operand(self, node: Expression, longest: int = _MAX_INLINE_LENGTH) -> _Value:
        value = self._value(node)
        text = value.written.text
        if len(text) <= longest and _nesting(text) <= _MAX_INLINE_NESTING:
            return value
        name = self.steps.name(_unless(value.failures, "NULL", text), value.step + 1)
        return _Value(Written(name), value.exponent, (f"{name} IS NULL",), value.step + 1)

    def _value(self, node: Expression) -> _Value:
        if isinstance(node, Feature):
            written = Written(column(node.name))
            if self.is_ordinary:
                return _Value(written, ORDINARY_EXPONENT + _DIGITS)
            return _Value(written, math.inf, (f"({written.text} * 0 = 0) IS NOT TRUE",))
        if isinstance(node, Apply) and features_of(node):
            return self._applied(node)
        # PostgreSQL would compute constants in decimal, and while planning, before any test.
        if math.isnan(number := constant_value(node)):
            return _Value(literal(1.0), 0, ("TRUE",))
        return _Value(literal(number), abs(math.log10(abs(number) or 1)) + _DIGITS)

    def _applied(self, node: Apply) -> _Value:
        longest = _MAX_POWER_OPERAND_LENGTH if node.operator == "pow" else _MAX_INLINE_LENGTH
        operands, form = (
            [self._operand(operand, longest) for operand in node.operands],
            OPERATORS[node.operator].sql,
        )
        texts = [it.written.bound(level) for it, level in zip(operands, form.operand_levels, strict=False)]
        written = Written(form.template.format(*texts), form.level)
        exponent = _exponent(node.operator, [operand.exponent for operand in operands])
        overflow, underflow = _range_tests(node) if exponent > _SAFE_EXPONENT else (None, None)
        atoms = [operand.written.bound(ATOM) for operand in operands]
        if underflow:
            written = Written(f"CASE WHEN {underflow.format(*atoms)} THEN 0 ELSE {written.text} END")
        tests = [test.format(*atoms) for test in (_OUTSIDE_DOMAIN.get(node.operator), overflow) if test]
        return _Value(written, exponent, (*_failures(operands), *tests), max(it.step for it in operands))


def _range_tests(node: Apply) -> tuple[str | None, str | None]:
    """The tests for overflow and underflow, which are shorter or needless beside a constant."""
    match node:
        case Apply("mul", (Constant(factor), _)) if factor:
            if abs(factor) > 1:
                return f"abs({{1}}) > {_MAX / abs(factor)}", None
            return None, f"abs({{1}}) < {_TINY / abs(factor)}" if abs(factor) <= 0.5 else None
        case Apply("add" | "sub", (Constant(term), _) | (_, Constant(term))) if _MAX + abs(term) == _MAX:
            return None, None
    return OVERFLOW.get(node.operator), _UNDERFLOW.get(node.operator)


def _exponent(operator: str, operands: Sequence[float]) -> float:
    """A result's `_Value.exponent`, from those of the operands."""
    match operator:
        case "add" | "sub" | "min" | "max" | "abs" | "neg":
            return max(operands) + math.log10(2)
        case "mul" | "div" | "damp" | "sqrt":
            return sum(operands) + _DIGITS
        case "square" | "cube":
            return operands[0] * (2 if operator == "square" else 3)
        case "log":
            return 2 * _DIGITS
    return math.inf


def _failures(values: Sequence[_Value]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(test for value in values for test in value.failures))


def _unless(failures: Sequence[str], undefined: str, text: str) -> str:
    """Only CASE fixes the order in which an engine computes."""
    tests = "".join(f"\n  WHEN {test} THEN {undefined}" for test in failures)
    return f"CASE{tests}\n  ELSE {text}\nEND" if failures else text


def _nesting(text: str) -> int:
    changes = (_NESTING_CHANGE.get(token, 0) for token in _NESTING_TOKEN.findall(text))
    return max(accumulate(changes, initial=0))
