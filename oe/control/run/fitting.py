"""Measuring a body for the running controller, and choosing its gaits."""

import math

import numpy as np

from oe.blueprint.gaits import CUSTOM, GAIT_NAMES, GAITS, WALK
from oe.blueprint.movement import Movement
from oe.body.components import AXES, LEGS, LINKS
from oe.control.components import STEPS
from oe.control.mover import mover_of
from oe.control.run.carriage import add_carriage
from oe.control.run.repertoire import chosen_gaits, landings
from oe.control.run.tables import EARLIER_POSES, RUNNERS, STRIDES
from oe.control.run.tuning import MANY_LEGS, TWO_LEGS
from oe.core.arrays import Array
from oe.core.world import World
from oe.habitat.conditions import EARTH_GRAVITY

BRACING = 2.0


def add_runner(world: World, bone_loads: Array, movement: Movement) -> None:
    """`bone_loads` is for each axis: the share of its breaking stress that standing puts on its leg's weakest bone."""
    build, legs, links, axes = mover_of(world).build, world[LEGS], world[LINKS], world[AXES]
    tuning = TWO_LEGS if len(legs) == 2 else MANY_LEGS
    runner = world.add(RUNNERS, 0, 1, **tuning._asdict(), fastest_walk=math.inf)[0]
    world.add(EARLIER_POSES, 0, len(links))
    strides = world.add(STRIDES, 0, len(legs))
    if len(legs) < 2 or not legs["limb_axes"].all():
        return
    steps, hips = world[STEPS], legs["axes"][:, 0]
    centre, up = links["mass"] @ links["centre"] / build["mass"], build["stance_up"]
    squares = links["mass"] @ ((links["centre"] - centre) @ np.array([(1, 0, 0), np.cross(up, (1, 0, 0)), up]).T) ** 2
    runner["gyration"] = (squares.sum() - squares + links["inertia"].sum(0)) / build["mass"]
    runner["length"] = length = math.sqrt(legs["reach"].min() * legs["reach"].mean())
    ahead = steps["neutral"][:, 1]
    spread = ahead - ahead.mean()
    shares = np.clip(1 / len(legs) - ahead.mean() * spread / (spread @ spread + 0.05 * length**2), 0.02, 1)
    strides["share"] = shares / shares.sum()
    strides["length"] = np.minimum(steps["longest"], legs["reach"])
    offsets = steps["neutral"] - steps["hip_offset"][:, :2]
    strides["sprawl"] = np.minimum(np.abs(offsets[:, 0]) / (0.4 * length), 1) * (len(legs) > 2)
    strides["sweep"] = (
        np.sqrt(legs["reach"] * length) * min(build["hip_height"] / length, 1) ** 0.4 * build["stride_share"]
    )
    strides["breaking"] = BRACING / bone_loads[hips] / max(len(legs), 2)
    hefts = []
    for leg in legs:
        own = links[np.unique(axes["link"][leg["axes"][leg["axes"] >= 0]])]
        inertia = own["mass"] @ ((own["centre"] - leg["hip"]) ** 2).sum(1) + own["inertia"][:, 0].sum()
        hefts.append(math.sqrt(inertia / axes["strength"][leg["axes"][0]]))
    runner["heft"], runner["top_rate"] = max(hefts), axes["top_rate"][hips].min()
    foot_speed = (axes["top_rate"][hips] * legs["reach"]).min()
    runner["fastest_walk"] = 0.36 * foot_speed
    build["top_speed"] = 0.55 * foot_speed
    runner["runs"] = build["top_speed"] ** 2 > EARTH_GRAVITY * build["hip_height"] and not build["sidles"]
    runner["runs"] &= len(legs) > 2 or build["stand_height"] < 1.45 * length
    runner["pitch"] += 0.2 * max(build["long_axis"] @ up, 0) ** 2
    _set_gaits(world, movement)
    add_carriage(world)


def _set_gaits(world: World, movement: Movement) -> None:
    runner, strides, steps, legs = world[RUNNERS][0], world[STRIDES], world[STEPS], world[LEGS]
    gaits = chosen_gaits(world, movement)
    runner["gaits"] = [GAIT_NAMES.index(name) for name in gaits]
    for k, name in enumerate(gaits[1:]):
        strides["lands"][:, k] = landings(legs, name)
        runner["least_duty"][k], runner["flexes"][k] = GAITS[name].least_duty, GAITS[name].flex
    if movement.gait != gaits.slow:
        return
    runner["runs"] = runner["always"] = movement.gait != WALK
    if len(movement.footfalls) == len(legs):
        strides["lands"] = np.array(movement.footfalls)[:, None]
        runner["gaits"][0 if movement.gait == WALK else 1 :] = GAIT_NAMES.index(CUSTOM)
        if movement.gait == WALK:
            steps["offset"], steps["rank"] = -strides["lands"][:, 0], 0
