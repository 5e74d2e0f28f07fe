"""Bells and mantles: those that the player added, and a trunk whose anatomy makes it one."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Bell
from oe.blueprint.sketch import Role, Tissue
from oe.body.components import BONES, CONES, LEGS
from oe.core.arrays import Array, Table
from oe.core.world import Column, Component, World, boolean, integer, reference, state, vector
from oe.geometry.frames import smoothstep, unit
from oe.habitat.conditions import EARTH_GRAVITY

LEAST_TENTACLES = 4
SLENDEREST, STUBBY = 8.0, 1.5  # In lengths for each width: the longest mantle, and a trunk that has no long axis.
BELL_TO_MANTLE, OPENINGS = (1.4, 2.0), (0.7, 0.36)  # Between these lengths for each width, its opening narrows.
NEAR_THE_END = 0.3  # The share of a mantle's length within which its tentacles start.
HEAD = (0.12, 0.28)  # A mantle's squeeze sets in between these shares of its length from the tentacles.
SQUEEZE = 0.22  # The share of its radius that a trunk loses in a full pulse.
FUNNEL = 0.45  # An opening narrower than this share of the girth can be turned right round.
BELL_SWIVEL = 0.7  # radians by which a wider one can turn its jet, by squeezing unevenly
PULSE_OPENINGS, PULSE_RATES = (0.36, 0.7), (0.52, 0.185)  # A funnel's and a bell's sprint, in sqrt(g / length).
TRAILING = -0.7  # A fin trails if the cosine between its span and the way ahead is less than this.
LONGEST_HAULER = 2.4  # lengths for each width
SLIGHT_ARMS = 0.2  # Tentacles whose sections add up to less than this share of the trunk's cannot haul it.

JETS = Component(
    "jets",
    bone=reference("bones", "The bone that bears its thrust"),
    link=reference("links", "That bone's link"),
    first_bone=reference("bones", "The first of the bones that are drawn squeezed"),
    bone_count=integer("How many there are"),
    is_trunk=boolean("Whether it is the trunk itself, rather than a part"),
    nozzle=vector("The middle of its opening", "m"),
    axis=vector("From the opening to the closed end, which is the way that it pushes"),
    radius=Column("Its greatest", "m"),
    length=Column("From the opening to the closed end", "m"),
    stroke_volume=Column("The water that a full pulse expels", "m3"),
    outlet=Column("The area through which water leaves", "m2"),
    inlet=Column("The area through which it comes back", "m2"),
    swivel=Column("How far it can turn its jet from its axis", "rad"),
    muscle=Column("The mass of the muscle that squeezes it", "kg"),
    rate=Column("Its pulses a second, in a sprint", "Hz"),
    **state(
        squeeze=Column("From 0, full, to 1, at the end of a full pulse"),
        thrust=vector("Of the water that it is expelling or taking in", "N"),
        expelled=Column("All the water that it has expelled", "m3"),
        work=Column("All that its muscle has done", "J"),
    ),
)


class _Trunk(NamedTuple):
    bones: Table
    radii: Array  # by bone
    tentacles: Array  # the rows of their first bones

    @property
    def slenderness(self) -> float:
        ends = self.radii[0] + self.radii[-1]
        return float((self.bones["length"].sum() + ends) / (2 * self.radii.max()))


def add_jets(world: World, blueprint: Blueprint) -> None:
    """Fill the JETS table of a body that has been weighed, and whose legs have been found."""
    bones = world[BONES]
    for bell in (part for part in blueprint.parts if isinstance(part, Bell)):
        for copy in np.unique(bones["copy"][bones["part"] == bell.id]):
            rows = np.flatnonzero((bones["part"] == bell.id) & (bones["copy"] == copy))
            hub = bones[rows[0]]
            nozzle, expels = hub["start"] + hub["frame"][:, 1] * bell.length, bell.cavity() - bell.cavity(squeezed=True)
            shape = {"nozzle": nozzle, "axis": -hub["frame"][:, 1], "radius": bell.girth, "length": bell.length}
            _add_jet(world, rows, rows[0], bell.opening, bell.muscle, stroke_volume=expels, **shape)
    if not len(world[JETS]) and _may_be_mantle(world):
        _add_mantle(world, _trunk_of(world))


def is_driven_by_jets(world: World) -> bool:
    """Whether jets are what it chiefly swims by. On a body with legs or a tail fin they only help."""
    return bool(len(world[JETS]) and not len(world[LEGS]) and not has_tail_fin(world))


def only_jets(world: World) -> bool:
    """Whether it is a jellyfish or a squid, whose tentacles cannot haul it over land as an octopus's do."""
    return is_driven_by_jets(world) and not _hauls(world, float(world[JETS]["radius"].max()))


def _hauls(world: World, girth: float) -> bool:
    """Whether it is built as an octopus is: short and finless, on arms that are thick beside this radius."""
    trunk = _trunk_of(world)
    is_short = trunk.slenderness < LONGEST_HAULER and Role.FIN.value not in world[BONES]["role"]
    return bool(is_short and (_radii(world)[trunk.tentacles] ** 2).sum() > SLIGHT_ARMS * girth**2)


def has_tail_fin(world: World) -> bool:
    fins = world[BONES][world[BONES]["role"] == Role.FIN.value]
    return bool(((fins["frame"][:, 1, 1] < TRAILING) & (fins["side"] == 0)).any())


def _radii(world: World) -> Array:
    flesh, radii = world[CONES], np.zeros(len(world[BONES]))
    np.maximum.at(radii, flesh["bone"], flesh["radii"].mean(1) * np.sqrt(flesh["squash"].prod(1)))
    return radii


def _trunk_of(world: World) -> _Trunk:
    bones = world[BONES]
    count, tentacles = int((bones["part"] == bones["part"][0]).sum()), bones["role"] == Role.TENTACLE.value
    return _Trunk(bones[:count], _radii(world)[:count], np.flatnonzero(tentacles & ~tentacles[bones["parent"]]))


def _may_be_mantle(world: World) -> bool:
    """It has several slight tentacles, and no legs or wings. With a backbone, it has no skull or tail fin either."""
    bones, roles = world[BONES], world[BONES]["role"]
    if not len(bones) or len(world[LEGS]) or Role.WING.value in roles or Role.TENTACLE.value not in roles:
        return False
    trunk, is_fish = _trunk_of(world), Role.HEAD.value in roles or has_tail_fin(world)
    is_soft = bones["tissue"][0] == Tissue.FILLED or (bones["tissue"][0] == Tissue.WRAPPED and not is_fish)
    is_shaped = len(trunk.tentacles) >= LEAST_TENTACLES and trunk.slenderness < SLENDEREST
    return bool(is_soft and is_shaped and not _hauls(world, float(trunk.radii.max())))


def _add_mantle(world: World, trunk: _Trunk) -> None:
    """The trunk opens towards its tentacles. A long one is a mantle only if they are at one of its ends."""
    bones, (spine, radii, tentacles) = world[BONES], trunk
    middles = spine["start"] + spine["frame"][:, :, 1] * spine["length"][:, None] / 2
    centre, roots = np.average(middles, 0, spine["volume"]), bones["start"][tentacles].mean(0)
    if trunk.slenderness < STUBBY:
        arms = bones[bones["role"] == Role.TENTACLE.value]
        axis = unit((centre - arms["centre"].mean(0)) * (0, 1, 1))
    else:
        axis = unit(middles[-1] - middles[0])
        axis *= math.copysign(1, (centre - roots) @ axis)
    along = (middles - centre) @ axis
    low, high = (along - radii).min(), (along + radii).max()
    if trunk.slenderness >= STUBBY and (roots - centre) @ axis > along.min() + NEAR_THE_END * np.ptp(along):
        return
    places = (along - along.min()) / max(np.ptp(along), 0.1 * radii.max())
    as_mantle = float(smoothstep(*BELL_TO_MANTLE, np.array(trunk.slenderness)))
    squeezes = SQUEEZE * (as_mantle * smoothstep(*HEAD, places) + (1 - as_mantle) * (1 - 0.85 * places))
    spine["pinch"] = squeezes * radii
    nozzle = centre + axis * (low + as_mantle * HEAD[0] * (high - low))  # A funnel reaches under the head.
    _add_jet(
        world,
        np.arange(len(spine)),
        int(np.linalg.norm(middles - (nozzle + centre) / 2, axis=1).argmin()),
        OPENINGS[0] + (OPENINGS[1] - OPENINGS[0]) * as_mantle,
        1.0,
        is_trunk=True,
        nozzle=nozzle,
        axis=axis,
        radius=radii.max(),
        length=(high - low) * (1 - as_mantle * HEAD[1]),
        stroke_volume=spine["volume"] @ (1 - (1 - squeezes) ** 2),
    )


def _add_jet(world: World, rows: Array, bone: int, opening: float, muscle: float, **columns: object) -> None:
    """`muscle` is against the usual. A wide bell pulses slowly, since its muscle is only a thin sheet."""
    own = world[BONES][rows]
    jet = world.add(JETS, 0, 1, bone=bone, first_bone=rows[0], bone_count=len(rows), **columns)[0]
    jet["outlet"] = math.pi * (opening * jet["radius"]) ** 2 * (1 if jet["is_trunk"] else 0.6)
    jet["inlet"] = math.pi * jet["radius"] ** 2
    jet["swivel"], jet["muscle"] = math.pi if opening < FUNNEL else BELL_SWIVEL, own["lean_mass"] @ own["brawn"]
    tempo = math.sqrt(EARTH_GRAVITY / max(jet["length"], 2 * jet["radius"]))
    jet["rate"] = np.interp(opening, PULSE_OPENINGS, PULSE_RATES) * tempo * muscle ** (1 / 3)
