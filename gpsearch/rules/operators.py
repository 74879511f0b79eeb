"""The one table of operators: name, arity, NumPy form and export forms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

ANY, SUM, PRODUCT, SIGNED, POWER, ATOM = range(6)
"""How tightly a piece of text binds."""


@dataclass(frozen=True)
class Form:
    """How one notation writes an operator."""

    template: str
    level: int = ATOM
    operand_levels: tuple[int, ...] = (ANY, ANY)
    """An operand that binds less tightly than this gets parentheses."""


@dataclass(frozen=True)
class Operator:
    name: str
    arity: int
    compute: Callable[..., Any]
    """On float64 arrays. A result that is not finite is undefined."""
    text: Form
    python: Form
    sql: Form
    latex: Form
    sympy: Callable[..., Any]
    """Takes the `sympy` module, then the operands."""
    conceals: tuple[int, ...] = ()
    """Operands that can be infinite or NaN under a finite result, and so need a check of their own."""
    partial: bool = False
    """Whether some operands of ordinary size leave it undefined."""


def _infix(symbol: str, level: int) -> Form:
    # Floating-point sums and products are not associative, so the right operand keeps its parentheses.
    return Form(f"{{0}} {symbol} {{1}}", level, (level, level + 1))


def _power(template: str, exponent_level: int = ATOM) -> Form:
    return Form(template, POWER, (ATOM, exponent_level))


_ADD, _SUB = _infix("+", SUM), _infix("-", SUM)
_MUL, _DIV = _infix("*", PRODUCT), _infix("/", PRODUCT)
_NEG = Form("-{0}", SIGNED, (POWER,))
_MIN, _MAX, _ABS = Form("min({0}, {1})"), Form("max({0}, {1})"), Form("abs({0})")
_DAMP = Form("{0} / (1 + abs({1}))", PRODUCT, (PRODUCT, ANY))

_TABLE = (
    Operator("add", 2, np.add, _ADD, _ADD, _ADD, _ADD, lambda _, a, b: a + b),
    Operator("sub", 2, np.subtract, _SUB, _SUB, _SUB, _SUB, lambda _, a, b: a - b),
    Operator("mul", 2, np.multiply, _MUL, _MUL, _MUL, _infix(r"\cdot", PRODUCT), lambda _, a, b: a * b),
    Operator("neg", 1, np.negative, _NEG, _NEG, _NEG, _NEG, lambda _, a: -a),
    Operator("abs", 1, np.abs, _ABS, _ABS, _ABS, Form(r"\left|{0}\right|"), lambda _, a: abs(a)),
    Operator(
        "min",
        2,
        np.minimum,
        text=_MIN,
        python=_MIN,
        sql=Form("CASE WHEN {0} < {1} THEN {0} ELSE {1} END"),
        latex=Form(r"\min\left({0}, {1}\right)"),
        sympy=lambda sympy, a, b: sympy.Min(a, b),
        conceals=(0, 1),
    ),
    Operator(
        "max",
        2,
        np.maximum,
        text=_MAX,
        python=_MAX,
        sql=Form("CASE WHEN {0} > {1} THEN {0} ELSE {1} END"),
        latex=Form(r"\max\left({0}, {1}\right)"),
        sympy=lambda sympy, a, b: sympy.Max(a, b),
        conceals=(0, 1),
    ),
    Operator(
        "square",
        1,
        lambda a: a * a,
        text=_power("{0}^2"),
        python=Form("_square({0})"),
        sql=Form("{0} * {0}", PRODUCT, (SIGNED,)),
        latex=_power("{0}^{{2}}"),
        sympy=lambda _, a: a**2,
    ),
    Operator(
        "cube",
        1,
        lambda a: a * a * a,
        text=_power("{0}^3"),
        python=Form("_cube({0})"),
        sql=Form("{0} * {0} * {0}", PRODUCT, (SIGNED,)),
        latex=_power("{0}^{{3}}"),
        sympy=lambda _, a: a**3,
    ),
    Operator(
        "damp",
        2,
        lambda a, b: a / (1 + np.abs(b)),
        text=_DAMP,
        python=Form("_damp({0}, {1})"),
        sql=_DAMP,
        latex=Form(r"\frac{{{0}}}{{1 + \left|{1}\right|}}", POWER),
        sympy=lambda _, a, b: a / (1 + abs(b)),
        conceals=(1,),
    ),
    Operator(
        "div",
        2,
        np.divide,
        text=_DIV,
        python=_DIV,
        sql=_DIV,
        latex=Form(r"\frac{{{0}}}{{{1}}}", POWER),
        sympy=lambda _, a, b: a / b,
        conceals=(1,),
        partial=True,
    ),
    Operator(
        "pow",
        2,
        # The C library's pow, as in Python and SQL; np.power's vector code can differ in the last bit.
        np.float_power,
        text=_power("{0}^{1}"),
        python=Form("math.pow({0}, {1})"),
        sql=Form("pow({0}, {1})"),
        latex=_power("{0}^{{{1}}}", ANY),
        sympy=lambda _, a, b: a**b,
        conceals=(0, 1),
        partial=True,
    ),
    Operator(
        "sqrt",
        1,
        np.sqrt,
        text=Form("sqrt({0})"),
        python=Form("math.sqrt({0})"),
        sql=Form("sqrt({0})"),
        latex=Form(r"\sqrt{{{0}}}", POWER),
        sympy=lambda sympy, a: sympy.sqrt(a),
        partial=True,
    ),
    Operator(
        "log",
        1,
        np.log,
        text=Form("log({0})"),
        python=Form("math.log({0})"),
        sql=Form("ln({0})"),
        latex=Form(r"\ln\left({0}\right)"),
        sympy=lambda sympy, a: sympy.log(a),
        partial=True,
    ),
    Operator(
        "exp",
        1,
        np.exp,
        text=Form("exp({0})"),
        python=Form("math.exp({0})"),
        sql=Form("exp({0})"),
        latex=Form(r"\exp\left({0}\right)"),
        sympy=lambda sympy, a: sympy.exp(a),
        conceals=(0,),
        partial=True,
    ),
)

OPERATORS: dict[str, Operator] = {operator.name: operator for operator in _TABLE}
