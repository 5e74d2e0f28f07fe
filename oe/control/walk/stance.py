"""How a legged body stands and steps: where its feet go, and what that asks of each joint."""

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import AXES, BONES, COLLIDERS, LEGS, LINKS, PADS
from oe.body.reduction import hip_vertebrae
from oe.body.rig import carried_links
from oe.control.components import BACK, FLIGHTS, FREE_LIMB, HABITS, NECK, OUTLINE, STEPS, TAIL, WINGS
from oe.control.flight_gains import STOWED_FLAP
from oe.control.mover import BUILDS, mover_of
from oe.control.walk.footfalls import FULL_STRIDE, fit_gaits, stride_length
from oe.control.walk.leg_kinematics import LegChains, Pose
from oe.control.walk.posture import BODY_ROLES, LOWEST_HIPS, SPRAWLING, STRAIGHTEST, Posture, find_posture, raise_signs
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_x
from oe.habitat.conditions import EARTH_GRAVITY

SIDE_FORCE = 0.25  # The level force on a foot in a walk, against its load.
LIES_LOW = (0.3, 0.07)  # A belly this near the ground, in hip heights or in body lengths, is built to touch it.
LIMB_CLEARANCE = 0.3  # that a limb which is no leg should keep from the ground, in hip heights
LIMB_MARGIN = 0.2  # and the clearance below which it is lifted as the creature goes
SHORTEST_HEEL_TO_TOE = 0.08  # of a foot that rolls, in hip heights


def add_stance(world: World) -> None:
    """For the one creature in a World, once its habits have said how far each joint may turn."""
    mover, legs, habits = mover_of(world), world[LEGS], world[HABITS]
    habits["stance"] = habits["rest"]
    for wing in world[WINGS] if not world[FLIGHTS]["buzzes"].any() else ():
        if (row := wing["axes"][0]) != NO_ROW:
            stowed = wing["signs"][0] * (wing["level"] + STOWED_FLAP)
            habits["stance"][row] = np.clip(stowed, habits["low"][row], habits["high"][row])
    posture = find_posture(world)
    to_level = about_x(posture.lean)
    mover.build["stance_up"], mover.build["stand_height"] = to_level[2], posture.height
    mover.build["hip_height"] = max(posture.height + posture.hips[:, 2].mean(), LOWEST_HIPS * mover.build["leg_length"])
    habits["stance"] += posture.bends
    habits["raises"] = raise_signs(world)

    offsets = posture.tips - posture.hips
    steps = world.add(
        STEPS,
        0,
        len(legs),
        girdle=world[BONES]["link"][hip_vertebrae(world)],
        neutral=posture.tips[:, :2],
        hip_offset=posture.hips,
        station=posture.tips[:, :2],
        mark=legs["hip"] + offsets * (1, 1, 0) @ to_level,
    )
    standing, rooms = _pose_legs(world, offsets, to_level) if len(world[AXES]) else (None, np.zeros((len(legs), 2)))
    _measure_feet(world)
    mover.build["spread"] = np.ptp(steps["neutral"], axis=0)
    fit_gaits(world, rooms)
    _add_outline(world, posture)
    _raise_free_limbs(world, posture)
    mover.build["first_outline"], mover.build["outline_count"] = 0, len(world[OUTLINE])
    if standing:
        _find_loads(world, posture, standing, to_level)
    contacts = np.vstack([steps["neutral"] + steps["heel"][:, :2], steps["neutral"] + steps["toe"][:, :2]])
    scale = mover.build["leg_length"]
    mover.build["margin"] = np.clip(0.4 * np.ptp(contacts, axis=0), 1e-6 * scale, 0.3 * scale)


def _pose_legs(world: World, offsets: Array, to_level: Array) -> tuple[Pose, Array]:
    """Set each leg's standing angles. Returns them, and how far each foot can step to the side and ahead."""
    legs, habits, chains = world[LEGS], world[HABITS], LegChains(world)
    stride = FULL_STRIDE * stride_length(world)
    ways = np.array(((0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)))
    tries = offsets + stride * ways[:, None]
    deepest = np.sqrt(np.maximum((STRAIGHTEST * legs["reach"]) ** 2 - (tries[..., :2] ** 2).sum(2), 0))
    tries[..., 2] = np.maximum(tries[..., 2], -np.maximum(deepest, -0.8 * offsets[:, 2]))  # It dips in a long step.
    targets = legs["hip"] + np.concatenate([tries, [offsets * (0.5, 0.5, 1) * 3]]) @ to_level
    reached = chains.reaching(targets)
    standing, misses = Pose(*(field[0] for field in reached)), np.linalg.norm(reached.tip - targets, axis=2)
    longest = np.linalg.norm(reached.tip - legs["hip"], axis=2).max(0)
    world[STEPS]["longest"] = np.where(np.abs(offsets[:, 0]) > -SPRAWLING * offsets[:, 2], np.inf, longest)

    ankles = LegChains(world, ankles=True)
    flat = ankles.turning(standing.turn.transpose(0, 2, 1) @ to_level.T)
    for chain, angles in ((chains, standing.angles), (ankles, flat.angles)):
        habits["rest"][chain.rows[chain.used]] = habits["stance"][chain.rows[chain.used]] = angles[chain.used]
    return standing, (stride - misses[1:5].reshape(2, 2, -1).mean(1)).clip(0).T


def _measure_feet(world: World) -> None:
    legs, steps, pads, mover = world[LEGS], world[STEPS], world[PADS], mover_of(world)
    for leg, step in zip(legs, steps, strict=True):
        own = pads[pads["bone"] == leg["foot"]]
        step["heel"], step["toe"], step["pads"] = 0, 0, leg["sole"]
        if leg["ankle_axes"] and len(own):
            step["heel"], step["toe"] = own["start"][0] - leg["tip"], own["start"][1:].mean(0) - leg["tip"]
            step["pads"] = own["radius"][0], own["radius"][1:].mean()
        length = step["toe"][1] - step["heel"][1]
        step["rolls"] = len(legs) == 2 and length > SHORTEST_HEEL_TO_TOE * mover.build["hip_height"]


def _add_outline(world: World, posture: Posture) -> None:
    """The spheres of head, trunk and tail, by which it feels how near they are to the ground."""
    mover, links, colliders, girdles = mover_of(world), world[LINKS], world[COLLIDERS], world[STEPS]["girdle"]
    own = np.isin(links["role"][colliders["link"]], BODY_ROLES)
    rows, clearances = colliders["link"][own].repeat(2), posture.clearances[own].ravel()
    stretch = np.where(rows < girdles.min(), TAIL, np.where(rows <= girdles.max(), BACK, NECK))
    low = max(LIES_LOW[0] * mover.build["hip_height"], LIES_LOW[1] * mover.build["length"])
    mover.build["lies_low"] = clearances[stretch == BACK].min(initial=np.inf) < low
    world.add(
        OUTLINE,
        0,
        len(rows),
        link=rows,
        point=colliders["ends"][own].reshape(-1, 3),
        radius=colliders["radii"][own].ravel(),
        stretch=stretch,
        margin=np.clip(clearances / 2, 0, 0.25 * mover.build["hip_height"]),
    )


def _raise_free_limbs(world: World, posture: Posture) -> None:
    """An arm, a claw or a trunk that would scrape the ground is lifted by the joint at its root.

    Its lowest sphere joins the outline, so that it is lifted farther where the ground rises.
    """
    links, axes, habits, colliders = world[LINKS], world[AXES], world[HABITS], world[COLLIDERS]
    limbs, carried = np.isin(links["role"], (Role.LIMB.value, Role.TENTACLE.value)), carried_links(world)
    free = limbs & ~limbs[links["parent"]] & ~carried[:, world[LEGS]["tip_link"]].any(1)
    for root in np.flatnonzero(free):
        rows, own = np.flatnonzero(axes["link"] == root), carried[root, colliders["link"]]
        lacking = LIMB_CLEARANCE * world[BUILDS]["hip_height"][0] - posture.clearances[own].ravel()
        if len(rows) and lacking.max(initial=0) > 0:
            arm = colliders["ends"][own].reshape(-1, 3)[lacking.argmax()] - links["pivot"][root]
            lifts = np.cross(links["frame"][root].T[axes["number"][rows]], arm)[:, 2]
            turns = lacking.max() * lifts / (lifts @ lifts + 0.05 * arm @ arm + 1e-30)
            habits["stance"][rows] = np.clip(habits["stance"][rows] + turns, habits["low"][rows], habits["high"][rows])
            habits["lifts"][rows], lowest = lifts / (np.linalg.norm(lifts) + 1e-30), lacking.argmax()
            link, radius = colliders["link"][own].repeat(2)[lowest], colliders["radii"][own].ravel()[lowest]
            margin = LIMB_MARGIN * world[BUILDS]["hip_height"][0]
            point = arm + links["pivot"][root]
            world.add(OUTLINE, 0, 1, link=link, point=point, radius=radius, stretch=FREE_LIMB, margin=margin)


def _find_loads(world: World, posture: Posture, standing: Pose, to_level: Array) -> None:
    """The torque that walking in this stance asks of each axis, on Earth."""
    links, legs, axes, mover = world[LINKS], world[LEGS], world[AXES], mover_of(world)
    weight, to_sole = mover.build["mass"] * EARTH_GRAVITY, legs["support"] - legs["tip"]
    ahead = posture.tips[:, 1] + to_sole[:, 1]
    spread = ahead - ahead.mean()
    shares = (1 / len(legs) - ahead.mean() * spread / (spread @ spread + 1e-4 * mover.build["hip_height"] ** 2)).clip(0)
    borne = 2 * weight * np.maximum(shares, 0.5 / len(legs))  # Half of its feet are down at a time.

    centre = links["mass"] @ links["centre"] / mover.build["mass"]
    carried, arms = carried_links(world), (links["centre"] - links["pivot"][:, None]) @ to_level.T
    propped = carried[:, world[STEPS]["girdle"]] * shares * weight
    pivots = (links["pivot"] - centre) @ to_level.T
    moments = EARTH_GRAVITY * (carried * arms[..., 1]) @ links["mass"] - (propped * (ahead - pivots[:, 1:2])).sum(1)
    swaying = EARTH_GRAVITY * (carried * np.linalg.norm(arms, axis=2)) @ links["mass"]
    swaying = np.where(propped.any(1), weight * mover.build["hip_height"], swaying)
    axes["load"] = (np.abs(moments) + SIDE_FORCE * swaying)[axes["link"]]

    chains = LegChains(world)
    levers = standing.levers(standing.tip + to_sole @ to_level) @ to_level.T
    torques = borne[:, None] * (np.abs(levers[..., 2]) + SIDE_FORCE * np.linalg.norm(levers[..., :2], axis=2))
    axes["load"][chains.rows[chains.used]] = torques[chains.used]
    ankles = borne * (np.linalg.norm(to_sole[:, :2], axis=1) + SIDE_FORCE * legs["sole"])
    for leg, torque in zip(legs, ankles, strict=True):
        if leg["foot_link"] != NO_ROW:
            axes["load"][axes["link"] == leg["foot_link"]] = torque
