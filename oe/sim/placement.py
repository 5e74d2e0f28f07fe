"""Putting a creature into a landscape, in the pose in which it moves there."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import AXES, COLLIDERS, LEGS, LINKS
from oe.body.flight import CRUISING_LIFT
from oe.control.components import ACTUATORS, FLIGHTS, FLYING, HABITS, JETTING, STEPS, SWIMMING, WINGS
from oe.control.mover import BUILDS, mover_of
from oe.control.walk.leg_kinematics import place_feet
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import about_axis, about_x, about_y, about_z, vec
from oe.physics.terrain import HeightAt

FASTEST_LAUNCH = 60.0  # m/s, for air too thin to carry it at any speed
ON_THE_GROUND, LAUNCH_HEIGHT = 0.1, 4.0  # In standing heights: feet below the first stand, and above the second fly.


class Placement(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0  # radians anticlockwise from +Y
    roll: float = 0.0  # radians about its own length: pi puts it on its back
    z: float | None = None  # Of its centre, in water or air. None puts it on the ground.
    launched: bool = True  # Whether a flyer in the air starts at its cruising speed, or from rest.
    on_top: bool = False  # Whether it stands on any roof or deck that is there, and not on the ground below.


def put_feet_at(world: World, feet: Array, heading: float, height_at: HeightAt, mediums: Table) -> None:
    """Place the one creature in a World as suits a point: standing on or over the ground, swimming or flying."""
    build, (x, y, z) = mover_of(world).build, feet.tolist()
    stand, floor = float(build["stand_height"]), float(height_at(feet[0], feet[1]))
    grounded = z - floor < ON_THE_GROUND * stand
    submerged = z + stand < mediums[0]["water_level"] and not (grounded and build["leg_count"])
    if submerged or (build["winged"] and z - floor > LAUNCH_HEIGHT * stand):
        put_down(world, Placement(x, y, heading, z=z + stand), height_at, mediums)
        return

    def footing(xs: Array, ys: Array) -> Array:
        """Where the ground is far below, a level floor stands in for it."""
        heights = height_at(xs, ys)
        return np.where(np.isfinite(heights), heights, floor) if grounded else np.maximum(heights, z)

    put_down(world, Placement(x, y, heading), footing, mediums)


def put_down(world: World, placement: Placement, height_at: HeightAt, mediums: Table) -> None:
    """Pose a World's one creature at a placement. It just clears the ground, and all but bipeds lean with it."""
    mover, links, medium = mover_of(world), world[LINKS], mediums[0]
    aloft = placement.z is not None and mover.build["winged"]
    standing = mover.build["leg_count"] and not aloft and (placement.z is None or placement.z >= medium["water_level"])
    _, ahead, up = mover.build["stance_up" if standing else "level"]
    lean, pitch = np.eye(3), math.atan2(ahead, up)
    angles = world[HABITS]["stance" if standing else "straight"] * (standing or not mover.build["leg_count"])
    if mover.build["planar"]:  # Bullet can confine a body only to a plane of the world's own axes.
        placement = placement._replace(heading=math.pi * round(placement.heading / math.pi), roll=0.0)
    if placement.z is None and mover.build["leg_count"]:  # Rolled over, it lies at full length, however it stands.
        _, ahead, up = mover.build["long_axis"]
        pitch += (-math.atan2(up, ahead) - pitch) * min(abs(placement.roll) / (math.pi / 2), 1)
    if placement.z is None and not mover.build["leg_count"]:
        swing, lag = world[HABITS]["slither"].T
        angles = np.clip(angles - swing * np.sin(2 * np.pi * lag), world[HABITS]["low"], world[HABITS]["high"])
    slope = np.eye(3)
    if placement.z is None:
        span = float(mover.build["footprint"])
        xs, ys = placement.x + np.array((span, -span, 0, 0)), placement.y + np.array((0, 0, span, -span))
        east, west, north, south = height_at(xs, ys)
        banked = math.atan2(west - east, 2 * span) * ~mover.build["planar"]
        slope = about_x(math.atan2(north - south, 2 * span)) @ about_y(banked)
        lean = lean if mover.build["leg_count"] == 2 else slope
    elif placement.z < medium["water_level"]:
        mover.status["mode"], mover.now["wet"] = SWIMMING, 1
    elif mover.build["winged"]:
        pitch = 0.0
        _launch(world, placement, medium)
        for wing in world[WINGS]:
            angles[wing["axes"][0]] = wing["signs"][0] * min(wing["level"] + 0.5, wing["stops"][0, 1])
    rotation = lean @ about_z(placement.heading) @ about_y(placement.roll) @ about_x(pitch)
    if standing and len(angles) and not placement.roll and slope[2, 2] < 1:
        _stand_on_slope(world, angles, rotation, slope, placement.heading)
    angles[world[ACTUATORS]["axis"]] = 0
    turns, places = posed(world, angles)
    turns, places = rotation @ turns, (places - links["mass"] @ places / links["mass"].sum()) @ rotation.T
    mover.walk["target_heading"], links["pose"] = placement.heading, np.eye(4)
    links["pose"][:, :3, :3] = turns.transpose(0, 2, 1)
    links["pose"][:, 3, :3] = places + vec(placement.x, placement.y, 0)
    resting = -clearance(world, links["pose"], height_at)
    links["pose"][:, 3, 2] += resting if placement.z is None else max(placement.z, resting)


def _stand_on_slope(world: World, angles: Array, rotation: Array, slope: Array, heading: float) -> None:
    """Put its feet under its weight and flat on the slope, with no leg straighter than on level ground."""
    legs, steps, facing, normal = world[LEGS], world[STEPS], about_z(heading), slope[:, 2]
    stance = about_x(math.atan2(*world[BUILDS]["stance_up"][0, 1:]))
    centre = (legs["hip"] - steps["hip_offset"] @ stance).mean(0)
    hips = (legs["hip"] - centre) @ rotation.T
    tips = np.column_stack([steps["neutral"], legs["sole"] - world[BUILDS]["stand_height"]]) @ facing.T
    usual = np.linalg.norm(tips - steps["hip_offset"] @ facing.T, axis=1)
    tips[:, 2] -= tips[:, :2] @ normal[:2] / normal[2]
    stretch = np.clip(np.linalg.norm(tips - hips, axis=1) - usual, 0, 0.2 * usual)
    tips[:, 2] += stretch[steps["longest"] < np.inf].max(initial=0)
    place_feet(world, angles, centre + tips @ rotation, rotation.T @ slope @ facing)


def clearance(world: World, poses: Array, height_at: HeightAt) -> float:
    """How far the one creature in a World would be above the ground, with its links in these poses."""
    colliders = world[COLLIDERS]
    own = colliders["link"]
    ends = (colliders["ends"] - world[LINKS]["centre"][own, None]) @ poses[own, :3, :3] + poses[own, 3:, :3]
    return float((ends[..., 2] - colliders["radii"] - height_at(ends[..., 0], ends[..., 1])).min())


def _launch(world: World, placement: Placement, medium: Table) -> None:
    """Start a flyer at its cruising speed through the air, or in a hover if it buzzes."""
    mover, flight = mover_of(world), world[FLIGHTS][0]
    density = medium["air_density"] * math.exp(-max((placement.z or 0) - medium["water_level"], 0) * medium["thinning"])
    lifting = density * flight["area"] * CRUISING_LIFT / 2 + 1e-30
    cruise = min(math.sqrt(mover.build["mass"] * medium["gravity"] / lifting), FASTEST_LAUNCH)
    mover.status["mode"], cruise = FLYING, cruise * placement.launched
    mover.now["velocity"] = about_z(placement.heading) @ vec(0, 0 if flight["buzzes"] else cruise, 0) + medium["wind"]
    mover.now["velocity"][0] *= ~mover.build["planar"]


def posed(world: World, angles: Array) -> tuple[Array, Array]:
    """Each link's rotation and centre with its axes at these angles, and the body as a whole still level."""
    links, axes = world[LINKS], world[AXES]
    turns, places = np.tile(np.eye(3), (len(links), 1, 1)), links["centre"].copy()
    for row, link in enumerate(links[1:], 1):
        parent = link["parent"]
        turns[row] = turns[parent]
        for axis in np.flatnonzero(axes["link"] == row):
            turns[row] = turns[row] @ about_axis(link["frame"][:, axes["number"][axis]], angles[axis])
        pivot = places[parent] + turns[parent] @ (link["pivot"] - links["centre"][parent])
        places[row] = pivot + turns[row] @ (link["centre"] - link["pivot"])
    mover = mover_of(world)
    back = turns[mover.build["trunk"]].T
    jets = mover.build["swim_style"] == JETTING
    if not (mover.build["leg_count"] or mover.build["oar_count"] or mover.build["winged"] or jets):
        x, y, z = links["mass"] * (links["role"] == Role.SPINE.value) @ (turns @ links["along"][:, :, None])[:, :, 0]
        back = about_z(math.atan2(x, math.hypot(y, z))) @ about_x(-math.atan2(z, y))
    return back @ turns, places @ back.T
