"""A creature's measurements, what it can do, and what is wrong with it."""

import numpy as np
from msgspec import Struct

from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, CONES, JOINTS, LEGS
from oe.body.legs import bone_spans, limb_path
from oe.ecs.world import NO_ROW, World
from oe.geometry import cones

KLEIBER_WATTS = 3.4  # Resting power is this times kilograms to the power 3/4.
LEAST_LEG_AXES = 2
LEANING_LIMIT = 0.5  # How far the weight may lie outside the feet, as a share of hip height.


class Abilities(Struct, frozen=True):
    walk: bool


class Report(Struct, frozen=True):
    length_m: float
    width_m: float
    height_m: float
    mass_kg: float
    volume_m3: float
    bones: int
    legs: int
    hip_height_m: float
    basal_power_w: float
    can: Abilities
    problems: tuple[str, ...]


def report(world: World) -> Report:
    """For a World that holds one creature."""
    body = world[BODIES][0]
    width, length, height = (body["high"] - body["low"]).tolist()
    stoppers = _cannot_walk(world)
    return Report(
        length_m=length,
        width_m=width,
        height_m=height,
        mass_kg=float(body["mass"]),
        volume_m3=float(body["volume"]),
        bones=len(world[BONES]),
        legs=len(world[LEGS]),
        hip_height_m=float(body["hip_height"]),
        basal_power_w=KLEIBER_WATTS * float(body["mass"]) ** 0.75,
        can=Abilities(walk=not stoppers),
        problems=(*stoppers, *_warnings(world)),
    )


def _cannot_walk(world: World) -> list[str]:
    legs, flesh = world[LEGS], world[CONES]
    if len(legs) < 2:
        return [f"It has {'one leg' if len(legs) else 'no legs'}, and walking takes two that reach the ground."]
    found = []
    free = bone_spans(world).any(2).sum(1)
    if sum(free[limb_path(world, int(last))].sum() >= LEAST_LEG_AXES for last in legs["last"]) < 2:
        found.append("Its legs are too stiff to step: each needs two free axes, such as a hip and a knee.")
    trunk = flesh[world[BONES]["role"][flesh["bone"]] == Role.SPINE.value]
    thickest = trunk["radii"].max(1).argmax()
    if cones.boxes(trunk)[0][thickest, 2] < legs["support"][:, 2].min():
        found.append("Its belly hangs lower than its feet.")
    return found


def _warnings(world: World) -> list[str]:
    legs, body, found = world[LEGS], world[BODIES][0], []
    if len(legs) >= 2:
        feet = legs["support"][:, :2]
        outside = np.maximum(feet.min(0) - body["centre"][:2], body["centre"][:2] - feet.max(0)).max()
        if outside > LEANING_LIMIT * body["hip_height"]:
            found.append("Its weight is far from its feet, so it will topple. Move the legs under it.")
        if any(len(limb_path(world, int(last))) == 1 for last in legs["last"]):
            found.append("A leg with no knee cannot lift its foot well. Add a joint and a second bone.")
    if (world[JOINTS]["bone"] == NO_ROW).any():
        found.append("A joint has no bone on it yet.")
    return found
