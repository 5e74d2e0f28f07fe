"""Read from a rigged body all that the controllers need. The player sets up nothing."""

import math

import numpy as np

from oe.blueprint.blueprint import Flap
from oe.blueprint.sketch import Role
from oe.body.components import AXES, BODIES, BULK, COLLIDERS, LEGS, LINKS, SURFACES
from oe.body.rig import body_scale
from oe.control import mover as tables
from oe.control.clearance.tables import add_clearance
from oe.control.components import CRAWLING, WALKING
from oe.control.fly.wings import add_wings
from oe.control.gesture.posture_table import POSTURES
from oe.control.get_up.righting import add_righting
from oe.control.habits import add_habits
from oe.control.mover import BUILDS, Mover, mover_of
from oe.control.swim.strokes import add_strokes
from oe.control.walk.stance import add_stance
from oe.control.walks import walk_for
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import about_x


def add_mover(world: World, flap: Flap) -> None:
    """Add the controllers' tables to a World that holds one creature, which has just been rigged."""
    links, legs, axes = world[LINKS], world[LEGS], world[AXES]
    centre = links["mass"] @ links["centre"] / links["mass"].sum()
    scale, body = body_scale(world), world[BODIES][0]
    world.add(
        BUILDS,
        0,
        1,
        trunk=world[BODIES]["trunk"],
        first_link=0,
        link_count=len(links),
        first_axis=0,
        axis_count=len(axes),
        first_leg=0,
        leg_count=len(legs),
        gaits=(walk_for(legs).walk, walk_for(legs).sprint),
        first_oar=0,
        first_bulk=0,
        bulk_count=len(world[BULK]),
        first_surface=0,
        surface_count=len(world[SURFACES]),
        size=(body["high"] - body["low"]).max(),
        length=(body["high"] - body["low"])[1],
        area=world[BULK]["areas"][:, ::2].max(1).sum() + world[SURFACES]["area"].sum(),
        volume=body["volume"],
        turn_scale=1,
        amplitude_scale=1,
        mass=links["mass"].sum(),
        hip_height=scale,
        leg_length=scale,
        footprint=scale,
        stand_height=_lying_height(world, centre),
        level=(0, 0, 1),
        stance_up=(0, 0, 1),
    )
    world.add(tables.STATUS, 0, 1, mode=WALKING if len(legs) else CRAWLING)
    world.add(tables.ENERGY, 0, 1, reserve=1, throttle_limit=1, stroke_scale=1)
    states = (tables.SWIM_STATE, tables.WALK_STATE, tables.GET_UP_STATE)
    for table in (tables.CONTROLS, tables.DELAYED, tables.KINEMATICS, *states, POSTURES):
        world.add(table, 0, 1)
    if len(legs):
        _measure_as_sculpted(world, mover_of(world), centre)
    add_habits(world)
    add_strokes(world)
    add_wings(world, flap)
    if len(legs):
        add_stance(world)
        add_righting(world)
    add_clearance(world)


def _lying_height(world: World, centre: Array) -> float:
    """The height of a legless body's centre of mass. A long one stretches out, whatever its pose."""
    colliders = world[COLLIDERS]
    posed = centre[2] - (colliders["ends"][:, :, 2] - colliders["radii"]).min()
    limbed = np.isin(world[LINKS]["role"], (Role.LIMB.value, Role.TENTACLE.value)).any()
    return float(posed if limbed else min(posed, 1.5 * colliders["radii"].max()))


def _measure_as_sculpted(world: World, mover: Mover, centre: Array) -> None:
    """Stored skills know a body by this footprint, so it must not depend on the stance."""
    legs, scale = world[LEGS], float(mover.build["leg_length"])
    _, y, z = legs["support"].T
    pitch = math.atan(np.polyfit(y, z, 1)[0]) if np.ptp(y) > 0.3 * scale else 0.0
    mover.build["level"] = about_x(pitch)[:, 2]
    tips, supports = ((legs[key] - centre) @ about_x(pitch) for key in ("tip", "support"))
    neutral = tips[:, :2] - np.clip(supports[:, :2].mean(0), -0.35 * scale, 0.35 * scale)
    mover.build["footprint"] = np.linalg.norm(neutral, axis=1).max()
