"""Layout of organ labels: in rows or columns beside the organs, each with a leader line."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from oe.blueprint.parts.organs import System
from oe.body.components import ORGANS
from oe.core.arrays import Array
from oe.physiology.systems import OrganSystems
from oe.render.cameras import Orbit


class Label(NamedTuple):
    text: str
    part: int
    works: bool
    corner: Array  # The text's top left, in pixels.
    line: Array  # (2, 2): from the text to the organ


def organ_labels(
    systems: OrganSystems, camera: Orbit, focus: System | None, width_of: Callable[[str], float], height: float
) -> list[Label]:
    """Label each organ once, at its copy nearest to the camera. `height` is a line of text's, in pixels."""
    rows = systems.world[ORGANS]
    nearest = {rows["part"][k]: k for k in np.argsort(-np.linalg.norm(rows["start"] - camera.eye, axis=1))}
    chosen, size = [k for k in nearest.values() if focus in (None, systems.parts[k].system)], np.array(camera.size)
    if not chosen:
        return []
    spots = camera.project(rows["start"][chosen])
    seen = np.asarray(((spots > 0) & (spots < size)).all(1))
    chosen, spots = list(compress(chosen, seen)), spots[seen]
    if not chosen:
        return []
    along = int(np.ptp(spots[:, 1]) > 1.2 * np.ptp(spots[:, 0]))
    slope = np.cov(spots.T)[0, 1] / (spots[:, along].var(ddof=1) + 1) if len(spots) > 1 else 0.0
    off_line = spots[:, 1 - along] - slope * spots[:, along]
    beyond = np.argsort(np.argsort(off_line)) >= len(spots) // 2
    labels = []
    for side in (-1, 1):
        own = np.flatnonzero(beyond == (side > 0))
        own = own[np.argsort(spots[own, along])]
        texts = [systems.parts[k].tier.name for k in np.array(chosen)[own]]
        boxes = np.array([(width_of(text), height) for text in texts]).reshape(-1, 2)
        places = _spread(spots[own, along], boxes[:, along] + height * (0.3 if along else 0.9), size[along])
        edge = (side * spots[:, 1 - along]).max() * side + side * height * (7 if along else 5.5)
        edge = np.clip(edge, 5 * height, size[1 - along] - 7 * height)
        for k, text, box, place in zip(own, texts, boxes, places, strict=True):
            foot = np.array((edge, place) if along else (place, edge))
            corner = foot - box / 2 + side * (box / 2 + 3) * (along, 1 - along)
            row = rows[chosen[k]]
            labels.append(Label(text, int(row["part"]), bool(row["working"]), corner, np.array([foot, spots[k]])))
    return labels


def _spread(wanted: Array, sizes: Array, room: float) -> Array:
    """Move labels' centres apart until they do not overlap, keeping their order."""
    places, pushes = wanted.copy(), np.zeros(len(wanted) + 1)
    gaps, lowest, highest = (sizes[1:] + sizes[:-1]) / 2, sizes / 2, room - sizes / 2
    for _ in range(12 * len(places)):
        pushes[1:-1] = np.maximum(gaps - (places[1:] - places[:-1]), 0) / 2
        places = np.minimum(np.maximum(places + pushes[:-1] - pushes[1:], lowest), highest)
    return places
