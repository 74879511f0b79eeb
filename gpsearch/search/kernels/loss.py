"""The loss: the negative log-likelihood of labels that may be wrong. And a prior on the weights.

A label is positive with the chance `noise[0] + (1 - noise[0] - noise[1]) * sigmoid(margin)`. With the two
noise rates fitted, a wrong label far from the boundary costs the same under any formula, so none bends to it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gpsearch.jit import inlined, vectorised
from gpsearch.search.genome import LEAST_NOISE
from gpsearch.search.kernels.arithmetic import log
from gpsearch.search.kernels.workspace import Row, Workspace

CERTAIN = 7.0
"""The margin, in logits, at which the sigmoid reaches 1."""
MOST_NOISE = 0.3
PROBE_MARGIN = 0.2
"""A probe costs nothing once it is this far on its own side."""
_PROBE_WEIGHT_PER_PAIR = 0.02
_WRONG_PROBE_LOSS = 1.0
_SHARP_VARIANCE_TIMES_PAIRS = 1e4
_SHARP_RELIEF = 0.95
_LARGEST_NOISE_FALL = 0.75
_LARGEST_SCALE_STEP = 0.5
_LARGEST_OFFSET_STEP = 1.5
_FORESEEABLE_SHARE = 0.02
"""Up to this share of the loss, a Newton step's own forecast saves a second pass over the pairs."""

f32 = np.float32


def sigmoid(margins: NDArray[np.floating]) -> NDArray[np.float64]:
    """A polynomial within 0.012 of the logistic function, which costs several times as much in SIMD."""
    doubt = np.square(np.square(np.maximum(1 - np.abs(margins, dtype=np.float64) / CERTAIN, 0))) / 2
    return np.where(margins > 0, 1 - doubt, doubt)


def chance_of(margins: NDArray[np.floating], positive: float, negative: float) -> NDArray[np.float64]:
    """The chance of a positive label under those noise rates."""
    return positive + (1 - positive - negative) * sigmoid(margins)


@vectorised
def label_chance(
    margin: np.float32, sign: np.float32, positive: np.float32, negative: np.float32
) -> tuple[np.float32, np.float32]:
    """The chance of a pair's label under those noise rates, and its slope along `sign * margin`."""
    nearness = f32(1) - abs(margin) * f32(1 / CERTAIN)
    nearness = f32(0) if nearness < f32(0) else nearness
    span = f32(1) - positive - negative
    cube = span * nearness * nearness * nearness
    doubt = f32(0.5) * cube * nearness
    floor = positive if sign > f32(0) else negative
    return floor + (span - doubt if sign * margin > f32(0) else doubt), cube * f32(2 / CERTAIN)


@inlined
def probe_weight(space: Workspace) -> float:
    return 1 + _PROBE_WEIGHT_PER_PAIR * space.pairs


@inlined
def wrong_probe_loss(space: Workspace) -> float:
    """On top of the smooth loss that steers the weights, so that a front prefers sound formulas."""
    wrong = 0
    for probe in range(len(space.probe_signs)):
        wrong += space.probe_signs[probe] * space.margins[2, space.pairs + probe] <= 0
    return wrong * _WRONG_PROBE_LOSS * probe_weight(space)


@vectorised
def loss_sums(space: Workspace) -> tuple[float, float, float, float, float, float]:
    """The loss of the margins in hand, then its slopes and curvatures along their scale and offset."""
    margins, signs, positive, negative = space.margins[2], space.signs, space.noise[0], space.noise[1]
    loss = by_scale = by_offset = scale_scale = scale_offset = offset_offset = f32(0)
    for i in range(len(margins)):
        margin, sign = margins[i], signs[i]
        chance, slope = label_chance(margin, sign, positive, negative)
        ratio = sign * slope / (chance * (f32(1) - chance))
        gradient, curvature = ratio * (f32(1) - chance), ratio * slope * sign
        loss -= abs(sign) * log(chance)
        by_offset -= gradient
        by_scale -= gradient * margin
        offset_offset += curvature
        scale_offset += curvature * margin
        scale_scale += curvature * margin * margin
    weight, probe_margins = f32(probe_weight(space)), margins[space.pairs :]
    for i in range(len(space.probe_signs)):
        margin, sign = probe_margins[i], space.probe_signs[i]
        shortfall = f32(PROBE_MARGIN) - sign * margin
        curvature = weight if shortfall > f32(0) else f32(0)
        loss += f32(0.5) * curvature * shortfall * shortfall
        by_offset -= curvature * shortfall * sign
        by_scale -= curvature * shortfall * sign * margin
        offset_offset += curvature
        scale_offset += curvature * margin
        scale_scale += curvature * margin * margin
    return (
        np.float64(loss),
        np.float64(by_scale),
        np.float64(by_offset),
        np.float64(scale_scale),
        np.float64(scale_offset),
        np.float64(offset_offset) + 1e-6,
    )


@vectorised
def improved_noise(space: Workspace, out: Row) -> None:
    """One step towards the noise rates that suit the margins in hand."""
    margins, signs, positive, negative = space.margins[2], space.signs, space.noise[0], space.noise[1]
    inverse_span = f32(1) / (f32(1) - positive - negative)
    for side in range(2):
        gradient = curvature = f32(0)
        own_sign = f32(1 - 2 * side)
        for i in range(len(margins)):
            chance = label_chance(margins[i], signs[i], positive, negative)[0]
            explained = (chance - (positive if signs[i] > f32(0) else negative)) * inverse_span
            slope = abs(signs[i]) * ((f32(1) if signs[i] == own_sign else f32(0)) - explained) / chance
            gradient += slope
            curvature += slope * slope
        rate = space.noise[side]
        # Newton's step can at most double a rate. The EM step can leave a tiny one at once.
        step = max(
            gradient / (curvature + 1e-6),
            rate * gradient / space.pairs if gradient > 0 else -_LARGEST_NOISE_FALL * rate,
        )
        out[side] = min(max(rate + step, LEAST_NOISE), MOST_NOISE)


@inlined
def _sharp_variance(space: Workspace) -> float:
    return max(_SHARP_VARIANCE_TIMES_PAIRS / space.pairs, space.ridge.small_variance)


@inlined
def sharpness(variance: float, space: Workspace) -> float:
    """Near 0 while many pairs lie near the boundary. `variance` is summed over the weighted terms."""
    return math.log(1 + variance / _sharp_variance(space))


@inlined
def weight_penalty(variance: float, space: Workspace) -> float:
    """A ridge whose strength follows the data.

    Where the labels are noisy it spreads the weight over like features. It lets go once the boundary is
    sharp, or a formula could gain by squashing its margins, which changes no verdict.
    """
    growth = math.log(1 + variance / space.ridge.small_variance) - _SHARP_RELIEF * sharpness(variance, space)
    return 0.5 * space.ridge.strength * growth


@inlined
def ridge_at(variance: float, space: Workspace) -> float:
    """Twice the slope of `weight_penalty`."""
    slope = 1 / (space.ridge.small_variance + variance) - _SHARP_RELIEF / (_sharp_variance(space) + variance)
    return space.ridge.strength * slope


@inlined
def rescaled_loss(space: Workspace, variance: float) -> tuple[float, float, float]:
    """The loss, scale and offset after one bounded Newton step on the latter two."""
    growth = offset = loss = 0.0
    for is_second_pass in range(2):
        loss, by_scale, by_offset, scale_scale, scale_offset, offset_offset = loss_sums(space)
        if is_second_pass:
            break
        shrink = ridge_at(variance, space) * variance
        slope, curvature = by_scale + shrink, scale_scale + shrink + 1e-6
        determinant = max(curvature * offset_offset - scale_offset * scale_offset, 1e-12)
        growth = scale_offset * by_offset - offset_offset * slope
        offset = scale_offset * slope - curvature * by_offset
        reach = max(abs(growth) * (1 / _LARGEST_SCALE_STEP), abs(offset) * (1 / _LARGEST_OFFSET_STEP))
        growth, offset = growth / max(determinant, reach), offset / max(determinant, reach)
        bend = growth * (scale_scale * growth + 2 * scale_offset * offset) + offset_offset * offset * offset
        change = by_scale * growth + by_offset * offset + bend / 2
        if abs(change) < _FORESEEABLE_SHARE * loss:
            loss += change
            break
        margins = space.margins[2]
        for i in range(len(margins)):
            margins[i] = margins[i] * f32(1 + growth) + f32(offset)
    return loss, 1 + growth, offset
