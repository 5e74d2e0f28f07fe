"""Putting an organism's plants into its World: their weight on the bones that carry them, and their leaves' light."""

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.body.components import BODIES, BONES, CONES, PLANTS
from oe.body.growth.attachment import bones_near
from oe.botany.growth import PlantGrowth, grow_plants
from oe.botany.measures import PointMasses, extremes, point_masses, sunlit_shares
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry import cones
from oe.habitat.landscape import FACINGS

UNDER_FLESH, SHADE_SAMPLES = 0.2, 30  # The light that a leaf gets under the body, and how many leaves are tried.


def add_plants(world: World, blueprint: Blueprint) -> None:
    """Add the PLANTS rows to a body that has just been weighed, and add the plants' mass to its bones."""
    if not (growths := grow_plants(blueprint)):
        return
    lumps, body = [point_masses(growth) for growth in growths], world[BODIES][0]
    for growth, own, sunlit in zip(growths, lumps, sunlit_shares(lumps), strict=True):
        world.add(
            PLANTS,
            0,
            1,
            part=growth.part,
            copy=growth.copy,
            side=lay_out(blueprint).copies[growth.part][growth.copy].side,
            hull=extremes(growth, FACINGS),
            buried=growth.buried,
            mass=own.masses.sum(),
            leaves=sum(len(pieces.sizes) for _, pieces in growth.leaves),
            leaf_area=own.green.sum(),
            lit_area=own.green @ sunlit * _clear_of_flesh(world, own),
            feeding_area=own.skin.sum() * growth.fungal,
            stopped=growth.stopped,
        )
    carriers = [carriers_of(world, blueprint, growth)[own.anchors] for growth, own in zip(growths, lumps, strict=True)]
    _load(world, np.concatenate(carriers), PointMasses(*map(np.concatenate, zip(*lumps, strict=True))))
    if blueprint.is_rooted:  # An animal's own measures leave its plants out, since its gait goes by them.
        shown = np.vstack([body["low"], body["high"], *world[PLANTS]["hull"][~world[PLANTS]["buried"]]])
        body["low"], body["high"] = np.maximum(shown.min(0), (-np.inf, -np.inf, 0)), shown.max(0)


def carriers_of(world: World, blueprint: Blueprint, growth: PlantGrowth) -> Array:
    """The bone under each of the sites that a plant part grows from."""
    part = blueprint.part(growth.part)
    if blueprint.is_rooted:
        return np.zeros(len(growth.seats), int)
    parent_copy = lay_out(blueprint).copies[part.id][growth.copy].parent
    return bones_near(world, blueprint, part.parent, parent_copy, growth.seats)


def _clear_of_flesh(world: World, lumps: PointMasses) -> float:
    leaves = lumps.points[lumps.green > 0]
    leaves = leaves[:: len(leaves) // SHADE_SAMPLES + 1]
    if not len(leaves):
        return 0.0
    probes = np.linspace(leaves, leaves * (1, 1, 0) + (0, 0, 1) * np.maximum(leaves, world[BODIES]["high"][0]), 12)[1:]
    shaded = (cones.distances(world[CONES], probes.reshape(-1, 3)).min(0) < 0).reshape(len(probes), -1).any(0)
    return float(1 - (1 - UNDER_FLESH) * shaded.mean())


def _load(world: World, carriers: Array, lumps: PointMasses) -> None:
    bones, body = world[BONES], world[BODIES][0]

    def total(values: Array) -> Array:
        return np.column_stack([np.bincount(carriers, lumps.masses * column, len(bones)) for column in values.T])

    before, masses = bones["mass"][:, None].copy(), bones["mass"] + np.bincount(carriers, lumps.masses, len(bones))
    shares = 1 / np.maximum(masses, 1e-300)[:, None]
    centres = (before * bones["centre"] + total(lumps.points)) * shares
    own_spread = before * (bones["spread"] + (bones["centre"] - centres) ** 2)
    spreads = own_spread + total((lumps.points - centres[carriers]) ** 2)
    bones["mass"], bones["centre"], bones["spread"] = masses, centres, spreads * shares
    bones["volume"] += np.bincount(carriers, lumps.volumes, len(bones))
    body["centre"] = (body["mass"] * body["centre"] + lumps.masses @ lumps.points) / (body["mass"] + lumps.masses.sum())
    body["mass"], body["volume"] = body["mass"] + lumps.masses.sum(), body["volume"] + lumps.volumes.sum()
