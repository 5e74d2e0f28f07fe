"""Settling a grown body's organs: their mass and size, and whether each lies where it can work."""

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.organs import ON_SURFACE, Brain, Organ
from oe.blueprint.sketch import KERATIN, Tissue
from oe.body.bulk import TRUNK_ROLES
from oe.body.components import BONES, CONES, ORGANS
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.frames import frame_along, length, unit

USUAL_MASS = 70.0  # kg. Tiers are written for a body of this size.
BRAIN_SCALING, BRAINIEST = -0.25, 5.0  # A small body's brain is a larger share of it, up to this many times.
SNUGGEST = 0.66  # An organ spans at most this share of the flesh round it, and is longer instead.
LOOSEST_OPENING = 1.3  # in its parent's radii
OUTWARD_STEPS = np.linspace(0, 1, 48) ** 2


def lean_mass(world: World) -> float:
    return float(world[BONES]["lean_mass"].sum())


def usual_mass(organ: Organ, body_mass: float) -> float:
    """The mass of an organ of this tier, at the usual size and shape."""
    scaling = min((body_mass / USUAL_MASS) ** BRAIN_SCALING, BRAINIEST) if isinstance(organ, Brain) else 1.0
    return float(organ.tier.mass * body_mass * scaling)


def parts_of(blueprint: Blueprint, rows: Table) -> list[Organ]:
    """The part of each row of the organs table."""
    organs = {part.id: part for part in blueprint.parts if isinstance(part, Organ)}
    return [organs[part] for part in rows["part"].tolist()]


def settle_organs(world: World, blueprint: Blueprint) -> None:
    """Set the mass, size and place of the organs of the one creature in a World. A second call changes nothing."""
    rows, flesh, body_mass = world[ORGANS], world[CONES], lean_mass(world)
    if not len(rows) or rows["mass"].any():
        return
    depths = cones.distances(flesh, rows["start"]).min(0)
    bones = world[BONES][flesh["bone"]]
    in_trunk = np.isin(bones["role"], TRUNK_ROLES) | ((bones["tissue"] == Tissue.SHELLED) & (bones["side"] == 0))
    covering = in_trunk & (flesh["density"] != KERATIN)
    for row, organ, depth in zip(rows, parts_of(blueprint, rows), depths, strict=True):
        mass = usual_mass(organ, body_mass) * organ.size
        radius = (mass / organ.density * 3 / (4 * np.pi)) ** (1 / 3)
        wide, _, deep = np.minimum(radius, SNUGGEST * row["room"])
        row["mass"], row["half_size"] = mass * organ.bulk, (wide, min(radius**3 / wide / deep, 8 * radius), deep)
        row["normal"], offset = unit(row["normal"]), length(organ.offset)
        on_surface, outside = ON_SURFACE <= offset <= LOOSEST_OPENING, offset > 1.001 and depth > 0
        row["misplaced"] = not on_surface if organ.superficial else outside
        if organ.superficial:
            row["half_size"] = min(wide, deep)
            row["frame"] = frame_along(row["normal"], row["frame"][:, 1])[:, (2, 0, 1)]
        if organ.superficial and not row["misplaced"]:
            around = flesh[covering | (flesh["part"] == organ.parent)]
            row["start"] = _on_skin(around, row["start"], row["normal"], float(row["room"].max()))


def _on_skin(flesh: Table, start: Array, outward: Array, radius: float) -> Array:
    """Where an opening comes up through the skin, even if other flesh has grown over it."""
    points = start + np.outer(OUTWARD_STEPS * 8 * max(radius, flesh["radii"].max()) - 0.3 * radius, outward)
    depths = cones.distances(flesh, points).min(0)
    k = int(((depths[1:] > 0) & (depths[:-1] <= 0)).argmax())
    if not depths[k] <= 0 < depths[k + 1]:
        return start
    place: Array = points[k] + (points[k + 1] - points[k]) * depths[k] / (depths[k] - depths[k + 1])
    return place
