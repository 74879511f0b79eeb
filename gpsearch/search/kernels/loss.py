"""The smooth fitness: a logistic-like loss, with weights shrunk as far as the labels are noisy."""

import math

import numpy as np
from numpy.typing import NDArray

from gpsearch.search.kernels.jit import inner, vectorised
from gpsearch.search.kernels.workspace import Row

CERTAIN = 7.0
"""The margin, in logits, from which a right answer costs nothing."""
LOSS_UNIT, SLOPE_UNIT, CURVATURE_UNIT = CERTAIN / 10, 0.5, 2 / CERTAIN
SHRINKAGE = 5.0
SMALL_VARIANCE = 0.1
MEAN_SHARE = 0.01
"""A term's variance counts this share of its squared mean, or a near-constant could take any weight."""
INTRICACY_CHARGE = 1.5
"""In nats, for each operator and constant inside a gene. There are far more such genes than plain features,
so the best of them owes more to chance."""
_LEAST_SHRINKAGE = 0.02
_LARGEST_SCALE_STEP = 0.5
_LARGEST_OFFSET_STEP = 1.5
_FORESEEABLE_SHARE = 0.02
"""Up to this share of the loss, a Newton step's own forecast saves a second pass over the pairs."""

f32 = np.float32


def chance_of(logits: NDArray[np.floating]) -> NDArray[np.float64]:
    """The probability that goes with `pair_loss`. It is within 0.012 of the logistic function."""
    doubt = np.square(np.square(np.maximum(1 - np.abs(logits, dtype=np.float64) / CERTAIN, 0))) / 2
    return np.where(logits > 0, 1 - doubt, doubt)


@vectorised
def pair_loss(agreement: np.float32) -> tuple[np.float32, np.float32, np.float32]:
    """The loss of a margin times its label's sign; minus its slope, which is the chance of the wrong label;
    and its curvature. Each is in its own unit, which spares the loops over pairs some multiplications.

    It is a polynomial twin of log(1 + exp(-agreement)), which costs several times as much in SIMD.
    """
    nearness = f32(1) - abs(agreement) * f32(1 / CERTAIN)
    nearness = f32(0) if nearness < f32(0) else nearness
    square = nearness * nearness
    doubt, is_right = square * square, agreement > f32(0)
    loss = doubt * nearness
    return (
        loss if is_right else loss - agreement * f32(1 / LOSS_UNIT),
        doubt if is_right else f32(2) - doubt,
        square * nearness,
    )


@inner
def _without_padding(loss: np.float32, padding: int) -> float:
    """A margin of 0 adds one unit to the loss, and one to the curvature."""
    return LOSS_UNIT * max(float(loss) - padding, 0.0)


@vectorised
def total_loss(margins: Row, signs: Row, pairs: int, scale: np.float32, offset: np.float32) -> float:
    loss = f32(0)
    for i in range(len(margins)):
        loss += pair_loss(signs[i] * (scale * margins[i] + offset))[0]
    return _without_padding(loss, len(margins) - pairs)


@vectorised
def _loss_sums(margins: Row, signs: Row, pairs: int) -> tuple[float, float, float, float, float, float]:
    """The loss, then its two slopes and three curvatures along the margin's scale and offset."""
    loss = by_scale = by_offset = scale_scale = scale_offset = offset_offset = f32(0)
    for i in range(len(margins)):
        margin = margins[i]
        agreement = signs[i] * margin
        own, wrong, curvature = pair_loss(agreement)
        loss += own
        by_offset -= wrong * signs[i]
        by_scale -= wrong * agreement
        offset_offset += curvature
        scale_offset += curvature * margin
        scale_scale += curvature * margin * margin
    padding = len(margins) - pairs
    return (
        _without_padding(loss, padding),
        SLOPE_UNIT * float(by_scale),
        SLOPE_UNIT * float(by_offset),
        CURVATURE_UNIT * float(scale_scale),
        CURVATURE_UNIT * float(scale_offset),
        max(CURVATURE_UNIT * (float(offset_offset) - padding), 1e-6),
    )


@inner
def penalised(loss: float, heft: float, pairs: int) -> float:
    """`heft` is the sum over the terms of log(1 + variance of the weighted term / `SMALL_VARIANCE`).

    That is a heavy-tailed prior: weak terms are shrunk hard, strong ones hardly, and splitting a term in two
    gains nothing. The penalty is mostly a share of the loss, so on clean labels the margin can grow sharp.
    """
    return loss + (loss * (SHRINKAGE / pairs) + _LEAST_SHRINKAGE) * heft


@inner
def shrinkage_at(loss: float, heft: float, pairs: int) -> float:
    """The plain loss that a unit of heft is worth at this point."""
    return (loss * (SHRINKAGE / pairs) + _LEAST_SHRINKAGE) / (1 + heft * (SHRINKAGE / pairs))


@inner
def calibrate(
    margins: Row, signs: Row, pairs: int, heft: float, heft_slope: float
) -> tuple[float, float, float]:
    """The penalised loss, scale and offset after one bounded Newton step on the latter two."""
    loss, by_scale, by_offset, scale_scale, scale_offset, offset_offset = _loss_sums(margins, signs, pairs)
    shrink = shrinkage_at(loss, heft, pairs) * heft_slope
    slope, curvature = by_scale + shrink, scale_scale + shrink + 1e-6
    determinant = max(curvature * offset_offset - scale_offset**2, 1e-12)
    growth = scale_offset * by_offset - offset_offset * slope
    offset = scale_offset * slope - curvature * by_offset
    reach = max(abs(growth) * (1 / _LARGEST_SCALE_STEP), abs(offset) * (1 / _LARGEST_OFFSET_STEP))
    growth, offset = growth / max(determinant, reach), offset / max(determinant, reach)
    bend = scale_scale * growth**2 + 2 * scale_offset * growth * offset + offset_offset * offset**2
    change = by_scale * growth + by_offset * offset + bend / 2
    if abs(change) < _FORESEEABLE_SHARE * loss:
        loss += change
    else:
        loss = total_loss(margins, signs, pairs, f32(1 + growth), f32(offset))
    result = penalised(loss, heft + heft_slope * growth, pairs)
    return (result if math.isfinite(result) else math.inf), 1 + growth, offset
