"""The operators as SIMD loops over rows, in float32."""

import math

import numpy as np

from gpsearch.jit import vectorised
from gpsearch.search.genome import ABS, ADD, CUBE, DAMP, DIV, LOG, MAX, MIN, MUL, SQRT, SQUARE, SUB
from gpsearch.search.kernels.workspace import Row

f32 = np.float32

_MANTISSA_BITS, _EXPONENT_BIAS = 23, 127
_ROOT_OF_HALF = int(f32(math.sqrt(0.5)).view(np.int32))
_LN_2 = math.log(2)
_LEAST_EXPONENT = -40.0
"""Below it `exp` is as good as 0, and its square would be a slow subnormal number."""


@vectorised
def log(value: np.float32) -> np.float32:
    """Of a positive number, to about 1e-6. The C library's cannot be vectorised."""
    bits = f32(value).view(np.int32)
    exponent = np.int32(np.int32(bits - _ROOT_OF_HALF) >> _MANTISSA_BITS)
    mantissa = np.int32(bits - (exponent << _MANTISSA_BITS)).view(np.float32)
    ratio = (mantissa - f32(1)) / (mantissa + f32(1))
    square = ratio * ratio
    return f32(exponent) * f32(_LN_2) + ratio * (f32(2) + square * (f32(2 / 3) + square * f32(2 / 5)))


@vectorised
def _exp(value: np.float32) -> np.float32:
    value = f32(_LEAST_EXPONENT) if value < f32(_LEAST_EXPONENT) else value
    biased = np.int32(value * f32(1 / _LN_2) + f32(_EXPONENT_BIAS + 0.5))
    x = value - f32(np.int32(biased - _EXPONENT_BIAS)) * f32(_LN_2)
    series = f32(1) + x * (
        f32(1) + x * (f32(1 / 2) + x * (f32(1 / 6) + x * (f32(1 / 24) + x * f32(1 / 120))))
    )
    return series * np.int32(biased << _MANTISSA_BITS).view(np.float32)


@vectorised
def apply_operator(operator: int, a: Row, a_scale: np.float32, b: Row, b_scale: np.float32, out: Row) -> None:
    """A unary operator gets its operand twice. A test holds each loop equal to `rules.operators`."""
    if operator in (ADD, SUB):
        b_scale = b_scale if operator == ADD else -b_scale
        for i in range(len(out)):
            out[i] = a_scale * a[i] + b_scale * b[i]
    elif operator in (MUL, SQUARE):
        for i in range(len(out)):
            out[i] = a_scale * b_scale * a[i] * b[i]
    elif operator in (MIN, MAX, ABS):
        # min(a, b) is -max(-a, -b), and abs(a) is max(a, -a).
        sign = f32(-1 if operator == MIN else 1)
        a_scale, b_scale = sign * a_scale, -b_scale if operator == ABS else sign * b_scale
        for i in range(len(out)):
            left, right = a_scale * a[i], b_scale * b[i]
            out[i] = sign * (left if left > right else right)
    elif operator == DIV:
        for i in range(len(out)):
            out[i] = a_scale * a[i] / (b_scale * b[i])
    elif operator == DAMP:
        for i in range(len(out)):
            out[i] = a_scale * a[i] / (f32(1) + abs(b_scale * b[i]))
    elif operator == CUBE:
        for i in range(len(out)):
            out[i] = a[i] * a[i] * a[i]
    elif operator == SQRT:
        for i in range(len(out)):
            out[i] = np.sqrt(a[i])
    elif operator == LOG:
        for i in range(len(out)):
            out[i] = log(a[i])
    else:
        for i in range(len(out)):
            out[i] = _exp(a_scale * a[i])
