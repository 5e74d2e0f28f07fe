"""A body's top speed on foot, how long it lasts and what limits it: as estimated from its build, and in words."""

import math

from msgspec import Struct

from oe.blueprint.gaits import GAIT_NAMES, WALK
from oe.blueprint.movement import Movement
from oe.control.components import BALANCE, BONE, BREATH, GROUND, SUPPORT, SWING
from oe.control.mover import BUILDS
from oe.control.run.tables import RUNNERS
from oe.control.walks import Gait
from oe.core.world import World
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology import rates
from oe.physiology.components import VITALS

RUNNING_COST = 3.0  # J of work for each kilogram and metre
RUNNING_LIMITS = {
    SUPPORT: "support",
    SWING: "swing",
    BONE: "bone",
    BALANCE: "balance",
    BREATH: "breath",
    GROUND: "ground",
}
LIMIT_WORDS = {  # What each limit means, and what to sculpt.
    "support": "Its legs cannot push harder in so short a step. Add leg muscle or tendon, or shed weight.",
    "swing": "Its legs cannot swing faster. Make them long and slender, with the muscle near the hip.",
    "bone": "Its leg bones would break. Make them thicker, or the body lighter.",
    "balance": "It would lose its balance. Try longer legs, larger feet or a tail.",
    "breath": "It runs out of breath. Enlarge its heart and lungs.",
    "ground": "The ground is too rough or steep for it. Longer legs would help.",
    "build": "Its legs are too short and stout, or its muscle too slow, to run. Make them longer and slimmer.",
    "sidling": "It goes sideways, so it never runs. Let its hips swing farther ahead.",
    "choice": "Its gait is set to a walk. Pick another in the motion lab.",
}


class Sprint(Struct, frozen=True):
    """Flat out, on level ground."""

    top_speed_m_s: float
    lasts_s: float | None  # Until it begins to slow, from fresh. None if it can keep the speed up.
    gait: str
    limit: str | None  # A key of LIMIT_WORDS. For a runner, only a trial can tell.
    measured: bool = False


def estimate_sprint(world: World, movement: Movement, gravity: float, sustained: float) -> Sprint:
    """`sustained` is the power that the body can keep up, in watts."""
    build, runner = world[BUILDS][0], world[RUNNERS][0]
    unit = math.sqrt(gravity * build["hip_height"] * build["stride_share"])
    slow, fast = (Gait(*gait).speed * unit for gait in build["gaits"])
    if runner["runs"]:
        speed, gait = build["top_speed"] * min(math.sqrt(gravity / EARTH_GRAVITY), 1), runner["gaits"][-1]
    else:
        speed, gait = max(slow, min(fast * build["sprint_scale"], runner["fastest_walk"])), runner["gaits"][0]
    lasts = endurance(world, RUNNING_COST * build["mass"] * speed, sustained)
    return Sprint(float(speed), lasts, GAIT_NAMES[gait], None if runner["runs"] else why_it_walks(world, movement))


def endurance(world: World, power: float, sustained: float) -> float | None:
    """The seconds for which a fresh body can give `power` before it slows, or None if its oxygen pays for it all."""
    reserve = (rates.BURST - rates.SUSTAINED) * rates.BURST_SECONDS * world[VITALS]["muscle"][0]
    return float((1 - rates.TIRING) * reserve / (power - sustained)) if power > sustained else None


def why_it_walks(world: World, movement: Movement) -> str:
    """The limit of a body that does not run."""
    return "choice" if movement.gait == WALK else "sidling" if world[BUILDS]["sidles"][0] else "build"
