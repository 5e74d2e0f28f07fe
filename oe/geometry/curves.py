"""Piecewise cubic Bezier curves that pass through their knots."""

import numpy as np

from oe.core.arrays import Array
from oe.geometry.frames import TINY, unit


def automatic_handles(knots: Array) -> tuple[Array, Array]:
    """Offsets from each knot to its control points before and after it, for a fair curve.

    A handle is a third of its own span long, so a short span beside a long one does not loop.
    """
    chords = np.diff(knots, axis=0)
    spans = np.linalg.norm(chords, axis=1, keepdims=True)
    directions = unit(chords)
    tangents = unit(np.vstack([directions[:1], directions[:-1] + directions[1:], directions[-1:]]))
    return -tangents * np.vstack([spans[:1], spans]) / 3, tangents * np.vstack([spans, spans[-1:]]) / 3


def bezier(knots: Array, before: Array, after: Array, at: Array) -> Array:
    """Points on the curve. `at` runs from 0 to 1, with the knots evenly spaced in it."""
    scaled = at * (len(knots) - 1)
    span = np.clip(scaled.astype(int), 0, len(knots) - 2)
    t = (scaled - span)[:, None]
    start, end = knots[span], knots[span + 1]
    points: Array = (
        (1 - t) ** 3 * start
        + 3 * (1 - t) ** 2 * t * (start + after[span])
        + 3 * (1 - t) * t**2 * (end + before[span + 1])
        + t**3 * end
    )
    return points


def smooth_profile(values: Array, distances: Array, at: Array) -> Array:
    """Interpolate values at knots `distances` apart, smoothly and with no overshoot."""
    spans = np.maximum(distances, TINY)
    slopes = np.diff(values) / spans
    product = slopes[:-1] * slopes[1:]
    inner = np.divide(2 * product, slopes[:-1] + slopes[1:], out=np.zeros_like(product), where=product > 0)
    at_knots = np.concatenate([slopes[:1], inner, slopes[-1:]])
    before = -at_knots * np.concatenate([spans[:1], spans]) / 3
    after = at_knots * np.concatenate([spans, spans[-1:]]) / 3
    return bezier(values[:, None], before[:, None], after[:, None], at)[:, 0]


def arc_lengths(points: Array) -> Array:
    return np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])


def simplified(stroke: Array, tolerance: float) -> Array:
    """The few points of a drawn stroke that keep its shape, by Douglas and Peucker's method."""
    chord, offsets = stroke[-1] - stroke[0], stroke - stroke[0]
    along = np.clip(offsets @ chord / max(chord @ chord, TINY), 0, 1)
    misses = np.linalg.norm(offsets - np.outer(along, chord), axis=1)
    worst = int(misses.argmax())
    if misses[worst] <= tolerance:
        return stroke[[0, -1]]
    return np.vstack([simplified(stroke[: worst + 1], tolerance)[:-1], simplified(stroke[worst:], tolerance)])
