"""Where a sprig's many branches, leaves or flowers sit: along a stem, over an animal's skin, or on the ground."""

import numpy as np

from oe.blueprint.edits.plant_edits import GROUND_REACH
from oe.blueprint.layout import Copy
from oe.blueprint.parts import Ground, Stem
from oe.blueprint.parts.base import Part
from oe.blueprint.parts.plants import Sprig
from oe.blueprint.rails import Rail
from oe.botany.shoots import GOLDEN, UP, GrowthSites, phyllotaxis, radial_directions
from oe.core.arrays import Array
from oe.geometry.frames import unit

SKIN_ARC = 2.6  # How far round the flesh a full region goes either way, in radians.


def sites_of(sprig: Sprig, parent: Part, rail: Rail, copy: Copy, sways: Array, rng: np.random.Generator) -> GrowthSites:
    """The sites that a sprig's branches, leaves or flowers grow from. `sways` is the parent's, along its rail."""
    shares, turns = phyllotaxis(sprig.layout, sprig.many, rng)
    ats = np.clip(sprig.at + sprig.extent * (shares - 0.5), 0, 1)
    offsets, girths = np.tile(sprig.offset, (sprig.many, 1)), np.full(sprig.many, np.inf)
    if isinstance(parent, Stem):
        turns = turns + np.arctan2(sprig.offset_z, sprig.offset_x)
        if sprig.many > 1:
            offsets = np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)]) * (sprig.extent > 0 or sprig.at < 1)
        points, _, radii = rail.places(ats, 0.8 * offsets)
        frames, girths = rail.frames[np.minimum(rail.at.searchsorted(ats), len(rail.at) - 1)], radii[:, ::2].min(1)
        axes = frames[:, :, 1]
        radials = frames[:, :, 0] * np.cos(turns)[:, None] + frames[:, :, 2] * np.sin(turns)[:, None]
    elif isinstance(parent, Ground):
        axes = np.tile(UP, (sprig.many, 1))
        radials = radial_directions(axes, turns)
        homes = radial_directions(
            axes, turns if sprig.layout != "clumped" else GOLDEN * (np.arange(sprig.many) // 6) + 0.3 * turns % 0.5
        )
        distances = GROUND_REACH * parent.plot * sprig.extent * np.sqrt(shares)
        points = rail.places(0 * ats, offsets)[0] + homes * distances[:, None]
    else:
        arc = np.arctan2(sprig.offset_z, sprig.offset_x) + SKIN_ARC * sprig.extent * ((turns / np.pi + 1) % 2 - 1)
        if sprig.extent and sprig.many > 1:
            offsets = np.column_stack([np.cos(arc), 0 * arc, np.sin(arc)]) * sprig.depth
        points, axes, _ = rail.places(ats, offsets)
        axes = unit(axes + 0.5 * UP)
        radials = radial_directions(axes, GOLDEN * np.arange(sprig.many) if sprig.extent else turns)
    scales = {
        "even": np.ones_like(shares),
        "round": 0.45 + 0.55 * np.sin(np.pi * (0.12 + 0.8 * shares)),
        "conical": 1.05 - 0.92 * shares,
        "vase": 0.4 + 0.6 * shares,
    }[sprig.outline if sprig.many > 1 else "even"] * (1 - 0.22 * rng.random(sprig.many) * (sprig.many > 1))
    axes, radials, own_sways = axes @ copy.matrix.T, radials @ copy.matrix.T, np.interp(ats, rail.at, sways)
    return GrowthSites(copy.placed(points), axes, radials, girths, own_sways, scales, np.arange(sprig.many))


def tilts_of(sprig: Sprig, parent: Part, rng: np.random.Generator) -> Array:
    """The tilt of each of a sprig's shoots. On one site they open as a rosette. Up a stem, higher ones rise more."""
    shares, on_stem = (np.arange(sprig.many) + 0.5) / sprig.many, isinstance(parent, Stem)
    if sprig.many == 1:
        return np.array([sprig.tilt * (on_stem and sprig.at < 1)])
    if on_stem and (sprig.extent or sprig.at < 1):
        own = 1.1 - 0.75 * shares**3 * (sprig.outline == "round") - 0.2 * rng.random(sprig.many)
    else:
        own = 0.45 * rng.random(sprig.many) if sprig.extent else 1 - 0.85 * shares
    tilts: Array = sprig.tilt * own
    return tilts
