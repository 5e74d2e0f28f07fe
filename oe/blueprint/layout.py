"""Where every part of a blueprint lies, and on which sides of the body it grows."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.base import Attached, Seated
from oe.blueprint.rails import Rail, Site
from oe.blueprint.sketch import NONE, Sketch
from oe.errors import InputError

CENTRE, RIGHT, LEFT = 0, 1, -1
MAX_BONES = 1500
_SIDES = {"both": (RIGHT, LEFT), "right": (RIGHT,), "left": (LEFT,)}


@dataclass(frozen=True)
class Layout:
    """Keyed by part id. Sites and rails are those of the stored, right-hand copy. Treat it as read-only."""

    sites: dict[int, Site]
    rails: dict[int, Rail]
    sides: dict[int, tuple[int, ...]]
    sketch: Sketch


@lru_cache(maxsize=8)
def lay_out(blueprint: Blueprint) -> Layout:
    layout = Layout({}, {}, {}, Sketch())
    for part in blueprint.branch(blueprint.spine.id):
        if isinstance(part, Seated):
            site = layout.rails[part.parent].site(part.at, part.offset)
        elif isinstance(part, Attached):
            site = layout.rails[part.parent].site(1.0)
        else:
            site = Site(np.zeros(3), np.eye(3), np.ones(3), NONE, NONE)
        layout.sketch.part = part.id
        layout.sites[part.id] = site
        rail = layout.rails[part.id] = part.grow(site, layout.sketch)
        if len(layout.sketch.bones) > MAX_BONES:
            raise InputError(f"The creature has more than {MAX_BONES} bones, counting a mirrored pair once.")
        layout.sides[part.id] = (
            _sides(part, layout.sides[part.parent], rail) if isinstance(part, Attached) else (CENTRE,)
        )
    return layout


def _sides(part: Attached, parent_sides: tuple[int, ...], rail: Rail) -> tuple[int, ...]:
    """Mirroring starts at the first part that leaves the centre plane, and holds for all that it carries."""
    if parent_sides == (CENTRE,):
        return parent_sides if rail.is_central else _SIDES[part.sides]
    return tuple(side for side in parent_sides if side in _SIDES[part.sides]) or parent_sides
