"""Interval arithmetic on a gene: where it is defined, and which way it moves as the evidence grows.

A *trend* has the bit `RISES` if more evidence for the positive class can raise a value, and `FALLS` if it can
lower it. A gene with one bit may take a weight of that sign alone, and a gene with both is `INVALID`.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import inlined
from gpsearch.search.genome import (
    ABS,
    ADD,
    CONSTANT,
    CUBE,
    DAMP,
    DIV,
    EXP,
    FIRST_UNARY,
    LOG,
    MAX,
    MIN,
    MUL,
    SQUARE,
    SUB,
)
from gpsearch.search.kernels.workspace import FIRST_CHILD, IS_TUNED, TREND, Row, Workspace

FLAT, RISES, FALLS, INVALID = range(4)
_LARGEST_EXPONENT = 20.0


@inlined
def _scaled(trend: int, low: float, high: float) -> int:
    """The trend of a value after it is multiplied by a factor between `low` and `high`."""
    return trend * (high > 0) | ((trend & RISES) << 1 | trend >> 1) * (low < 0)


@inlined
def trend_of_gene(
    symbols: NDArray[np.int16], constants: Row, layout: NDArray[np.int64], length: int, space: Workspace
) -> int:
    """`INVALID` too where it may be undefined in the features' ranges, or has an idle operator."""
    ranges, leaves = space.node_ranges, space.leaves
    for position in range(length - 1, -1, -1):
        symbol = symbols[position]
        if symbol >= CONSTANT:
            scale = np.float64(constants[position]) if layout[IS_TUNED, position] else 1.0
            low, high = (
                scale * leaves.ranges[symbol - CONSTANT, 0],
                scale * leaves.ranges[symbol - CONSTANT, 1],
            )
            low, high = min(low, high), max(low, high)
            trend = _scaled(leaves.trends[symbol - CONSTANT], scale, scale)
        else:
            a = layout[FIRST_CHILD, position]
            b = a + (symbol < FIRST_UNARY)
            if a == b and FIRST_UNARY <= symbols[a] < CONSTANT:  # as in (x^3)^3, which nobody can read
                return INVALID
            low, high, trend = _operator_bounds(
                symbol,
                ranges[a, 0],
                ranges[a, 1],
                layout[TREND, a],
                ranges[b, 0],
                ranges[b, 1],
                layout[TREND, b],
            )
            if not low < high:
                return INVALID
        ranges[position, 0], ranges[position, 1], layout[TREND, position] = low, high, trend
    return layout[TREND, 0]


@inlined
def _operator_bounds(
    operator: int, a_low: float, a_high: float, a_trend: int, b_low: float, b_high: float, b_trend: int
) -> tuple[float, float, int]:
    """The range and the trend of its result. An empty range marks an undefined or idle operator."""
    if operator == ADD:
        return a_low + b_low, a_high + b_high, a_trend | b_trend
    if operator == SUB:
        return a_low - b_high, a_high - b_low, a_trend | _scaled(b_trend, -1.0, -1.0)
    if operator in (MIN, MAX):
        if a_high <= b_low or b_high <= a_low:
            return 0.0, 0.0, INVALID
        if operator == MIN:
            return min(a_low, b_low), min(a_high, b_high), a_trend | b_trend
        return max(a_low, b_low), max(a_high, b_high), a_trend | b_trend
    if operator in (ABS, SQUARE, DAMP):
        if operator == ABS and b_low * b_high >= 0:
            return 0.0, 0.0, INVALID
        b_trend = _scaled(b_trend, b_low, b_high)
        b_low, b_high = max(b_low, max(-b_high, 0.0)), max(-b_low, b_high)
        if operator == ABS:
            return b_low, b_high, b_trend
        if operator == SQUARE:
            return b_low * b_low, b_high * b_high, b_trend
        b_low, b_high = 1 + b_low, 1 + b_high
    if operator in (DIV, DAMP):
        if not b_low * b_high > 0:
            return 0.0, 0.0, INVALID
        b_low, b_high, b_trend = 1 / b_high, 1 / b_low, _scaled(b_trend, -1.0, -1.0)
    if operator in (MUL, DIV, DAMP):
        p, q, r, s = a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high
        trend = _scaled(a_trend, b_low, b_high) | _scaled(b_trend, a_low, a_high)
        return min(min(p, q), min(r, s)), max(max(p, q), max(r, s)), trend
    if operator == CUBE:
        return a_low * a_low * a_low, a_high * a_high * a_high, a_trend
    if operator == EXP:
        return math.exp(a_low), math.exp(a_high) if a_high < _LARGEST_EXPONENT else 0.0, a_trend
    if a_low < 0 or (operator == LOG and a_low == 0):
        return 0.0, 0.0, INVALID
    if operator == LOG:
        return math.log(a_low), math.log(a_high), a_trend
    return math.sqrt(a_low), math.sqrt(a_high), a_trend
