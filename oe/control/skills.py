"""What training can change about each automatic way of moving, and how a skill fades as its body is edited.

A dial counts steps from the usual. None has a unit, so a skill suits a body of any size.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from oe.blueprint.movement import Skill, Way
from oe.body.components import BODIES, LEGS, SURFACES
from oe.control.components import CRAWLING, FLIGHTS, FLYING, HABITS, OARS, SWIMMING, WALKING
from oe.control.flight_gains import Piloting
from oe.control.gaits import Gait
from oe.control.mover import BUILDS, mover_of
from oe.core.world import World

# How large one step of each is, in the order of a Gait. Those of RATIOS multiply, and the other fields of a Gait add.
# fmt: off
PACES = ("walking", "sprinting")  # Each has dials of its own, so that training one cannot spoil the other.
GAIT_DIALS = {
    "speed": 0.15, "cadence": 0.12, "duty": 0.035, "lag": 0.06, "lift": 0.02, "height": 0.02, "width": 0.12,
    "ahead": 0.03, "push": 0.1, "place": 0.05, "tilt": 0.2, "rise": 0.2, "turn": 0.15, "ankle": 0.3, "follow": 0.12,
    "haste": 0.15,
}
DIALS: dict[Way, dict[str, float]] = {
    "walk": {
        **{f"{pace} {name}": step for pace in PACES for name, step in GAIT_DIALS.items()},
        "cornering": 0.15, "leap": 0.1,
    },
    "crawl": {
        "rate": 0.18, "swing": 0.15, "waves": 0.15, "taper": 0.2, "cornering": 0.25, "draping": 0.3, "neck": 0.5,
        "ripple": 0.06,
    },
    "swim": {"rate": 0.15, "swing": 0.2, "waves": 0.15, "taper": 0.25, "cornering": 0.3, "rudder": 0.2, "ripple": 0.06},
    "fly": {
        "dash": 0.08, "cornering": 0.2, "beat": 0.08, "amplitude": 0.12, "attitude": 0.2, "spin": 0.2, "learning": 0.3,
        "restroking": 0.2, "elevator": 0.3, "speed": 0.25, "climb": 0.25,
    },
}
# fmt: on
RATIOS = ("speed", "cadence", "tilt", "rise", "turn", "ankle", "haste")
# A gait stays one that looks like a gait, with feet that lift and strides that are not a blur.
LOWEST = Gait(0.1, 0.3, 0.3, 0.1, 0.08, 0.8, 0.3, -0.25, 0.0, -0.1, 0.5, 0.5, 0.15, 0.5, 0.0, 0.05)[: len(GAIT_DIALS)]
HIGHEST = Gait(3.0, 1.15, 0.8, 0.9, 0.3, 1.0, 1.6, 0.2, 1.3, 0.7, 7.0, 7.0, 1.2, 12.0, 1.0, 0.7)[: len(GAIT_DIALS)]
FORGIVEN, FORGETTING = 0.03, 0.35  # A change of shape that costs a skill nothing, and one more that leaves a third.


def shape_of(world: World) -> tuple[float, ...]:
    """The logarithms of a rigged body's proportions."""
    mover, body = mover_of(world), world[BODIES][0]
    side = mover.build["volume"] ** (1 / 3)
    lengths = (*(body["high"] - body["low"]), mover.build["leg_length"], mover.build["footprint"])
    counts = (len(world[LEGS]), len(world[OARS]), world[SURFACES]["area"].sum() / side**2)
    return tuple(round(math.log(ratio), 3) for ratio in (*(x / side for x in lengths), *(1 + n for n in counts)))


def retained(world: World, skill: Skill) -> float:
    """The share of a skill that this body has use of."""
    shape = shape_of(world)
    change = math.dist(shape, skill.shape) if len(shape) == len(skill.shape) else math.inf
    return math.exp(-((max(change - FORGIVEN, 0) / FORGETTING) ** 2))


def apply_skills(world: World, skills: Iterable[Skill]) -> None:
    for skill in skills:
        share, steps = retained(world, skill), DIALS[skill.way]
        dials = defaultdict(float, {name: share * value * steps.get(name, 0) for name, value in skill.dials})
        mode = {"walk": WALKING, "crawl": CRAWLING, "swim": SWIMMING, "fly": FLYING}[skill.way]
        world[BUILDS]["turn_scale"][0, mode] *= math.exp(dials["cornering"])
        if mode == WALKING:
            _tune_gaits(world, dials)
        elif mode == FLYING:
            _tune_flight(world, dials)
        else:
            _tune_waves(world, dials, mode)


def _tune_gaits(world: World, dials: Mapping[str, float]) -> None:
    world[BUILDS]["amplitude_scale"][0, WALKING] *= math.exp(dials["leap"])
    for gait, pace in zip(world[BUILDS]["gaits"][0], PACES, strict=True):
        for k, name in enumerate(GAIT_DIALS):
            dial = dials[f"{pace} {name}"]
            gait[k] = gait[k] * math.exp(dial) if name in RATIOS else gait[k] + dial
        gait[: len(GAIT_DIALS)] = np.clip(gait[: len(GAIT_DIALS)], LOWEST, HIGHEST)


def _tune_waves(world: World, dials: Mapping[str, float], mode: int) -> None:
    mover, habits, oars = mover_of(world), world[HABITS], world[OARS]
    mover.build["crawl_rate" if mode == CRAWLING else "stroke_rate"] *= math.exp(dials["rate"])
    mover.build["amplitude_scale"][mode] *= math.exp(dials["swing"])
    waves = habits["slither" if mode == CRAWLING else "stroke"]
    if len(rows := np.flatnonzero((waves[:, 0] != 0) & (habits["stretch"] > 0))):
        along = np.linspace(1, -1, len(rows))  # from the tail
        waves[rows, 0] *= np.exp(dials["taper"] * along)
        waves[rows, 1] += dials["waves"] * along * 0.6
    waves[:, 0] *= math.exp(dials["swing"])
    habits["rudder"] *= math.exp(dials["rudder"])
    habits["drapes"] *= 1 + dials["draping"]
    habits["straight"] += dials["neck"] * 0.15 * habits["drapes"] * (np.arange(len(habits)) > 0.8 * len(habits))
    if len(oars):
        ahead = oars["root"][:, 1] - oars["root"][:, 1].mean()
        oars["lag"] += dials["ripple"] * 2 * ahead / (np.abs(ahead).max() + 1e-12)


def _tune_flight(world: World, dials: Mapping[str, float]) -> None:
    flights = world[FLIGHTS]
    world[BUILDS]["amplitude_scale"][0, FLYING] *= math.exp(dials["dash"])
    flights["beat"] *= math.exp(dials["beat"])
    flights["strokes"][:, 0, 0] *= math.exp(dials["amplitude"])
    flights["gains"] *= np.exp([dials[name] for name in Piloting._fields])
