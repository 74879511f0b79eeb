"""The outline of a region of a grid, by marching squares."""

import numpy as np

from gpsearch.rules.evaluate import Flags, Floats

Point = tuple[int, int]
Edge = tuple[Point, Point]
"""Two neighbouring grid points: one inside the region, then one outside."""


def outlines(inside: Flags, distance: Floats) -> list[Floats]:
    """Closed loops of (row, column) positions; fill them by the even-odd rule.

    A loop passes between two neighbours in proportion to their `distance` from the region's edge, or half
    way where that is undefined. The grid's outermost points count as outside.
    """
    inside = np.pad(inside[1:-1, 1:-1], 1)
    following = _links(inside)
    loops = []
    while following:
        first, edge = following.popitem()
        loop = [first]
        while edge != first:
            loop.append(edge)
            edge = following.pop(edge)
        loops.append(_crossings(np.array(loop), np.abs(distance)))
    return loops


def _links(inside: Flags) -> dict[Edge, Edge]:
    """For each edge by which the outline enters a cell, the edge by which it leaves."""
    corners_inside = inside[:-1, :-1].astype(int) + inside[:-1, 1:] + inside[1:, 1:] + inside[1:, :-1]
    following = {}
    for row, column in np.argwhere(corners_inside % 4).tolist():
        ring = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
        crossed = [(a, b) for a, b in zip(ring, ring[1:] + ring[:1], strict=True) if inside[a] != inside[b]]
        for (a, b), (c, d) in zip(crossed, crossed[1:] + crossed[:1], strict=True):
            if inside[a]:
                following[a, b] = (d, c)
    return following


def _crossings(edges: Floats, distance: Floats) -> Floats:
    inner, outer = edges[:, 0], edges[:, 1]
    near, far = distance[tuple(inner.T)], distance[tuple(outer.T)]
    with np.errstate(all="ignore"):
        share = np.nan_to_num(near / (near + far), nan=0.5)
    return inner + share[:, None] * (outer - inner)
