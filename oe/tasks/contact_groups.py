"""Which creatures are near enough to touch, and so must share a simulation."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array

# Two join when their outlines are this far apart, and part at this, in the smaller one's size. Regrouping is dear.
JOINING, PARTING = 0.15, 0.8
FORESIGHT = 0.25  # seconds for which they may go on closing before the next look, and to spare
SPHERES = np.array((-0.3, 0.0, 0.3))  # An outline is three spheres this far ahead of the centre, in the body's size,
SPHERE_RADIUS = 0.25  # and of this radius.
HEIGHT_WEIGHT = 0.5  # Legs and necks reach far up and down, so a difference in height counts for this much.


class Whereabouts(NamedTuple):
    place: Array
    heading: float
    velocity: Array
    size: float
    prey: int = 0  # The id of one that it is attacking, whose group it joins before they touch.


def regroup(creatures: Mapping[int, Whereabouts], before: Mapping[int, int], labels: Iterator[int]) -> dict[int, int]:
    """Each creature's group, by id. A group keeps the label that most of its members had, or takes the next."""
    numbers, groups = list(creatures), dict[int, int]()
    old = np.array([before.get(number, -1 - k) for k, number in enumerate(numbers)])
    hunts = np.array([own.prey or -1 for own in creatures.values()])[:, None] == numbers
    near = _may_touch(list(creatures.values()), old[:, None] == old) | hunts | hunts.T if numbers else hunts
    for rows in _connected(near) if numbers else ():
        counts = Counter(label for label in old[rows].tolist() if label >= 0 and label not in groups.values())
        label = counts.most_common(1)[0][0] if counts else next(labels)
        groups |= {numbers[row]: label for row in rows}
    return groups


def _may_touch(creatures: Sequence[Whereabouts], were_together: Array) -> Array:
    places, headings, velocities, sizes, _ = map(np.array, zip(*creatures, strict=True))
    ahead = np.column_stack([-np.sin(headings), np.cos(headings), 0 * headings]) * sizes[:, None]
    spheres = (places[:, None] + SPHERES[:, None] * ahead[:, None]) * (1, 1, HEIGHT_WEIGHT)
    gaps = np.linalg.norm(spheres[:, None, :, None] - spheres[None, :, None, :], axis=4).min((2, 3))
    gaps -= SPHERE_RADIUS * (sizes[:, None] + sizes)
    apart = places[:, None] - places
    closing = -((velocities[:, None] - velocities) * apart).sum(2) / (np.linalg.norm(apart, axis=2) + 1e-9)
    room = np.where(were_together, PARTING, JOINING) * np.minimum(sizes[:, None], sizes)
    near: Array = gaps - FORESIGHT * closing.clip(0) < room
    return near


def _connected(near: Array) -> list[list[int]]:
    """The rows of each connected set, largest first."""
    reached = near | np.eye(len(near), dtype=bool)
    while ((wider := reached @ reached) != reached).any():
        reached = wider
    sets = [np.flatnonzero(reached[first]).tolist() for first in np.unique(reached.argmax(1))]
    return sorted(sets, key=len, reverse=True)
