"""What training can change about each automatic way of moving, and how a skill fades as its body is edited.

A dial counts steps from the usual. None has a unit, so a skill suits a body of any size.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from oe.blueprint.movement import Skill, Way
from oe.body.components import BODIES, LEGS, SURFACES
from oe.control.components import CRAWLING, FLIGHTS, FLYING, HABITS, OARS, SWIMMING, WALKING
from oe.control.flight_gains import AMPLITUDE, CRUISE_STROKE, Piloting
from oe.control.mover import BUILDS, mover_of
from oe.control.run.tables import RUNNERS
from oe.control.walks import Gait
from oe.core.world import World
from oe.habitat.conditions import EARTH_GRAVITY


class GaitDial(NamedTuple):
    """Its limits keep a gait looking like one, with feet that lift and strides that are not a blur."""

    step: float
    low: float
    high: float
    multiplies: bool = False  # Whether a step is the logarithm of a ratio. Otherwise it is added.


PACES = ("walking", "sprinting")  # Its walk and its fastest walk. Training one of them, or its run, spoils no other.
GAIT_DIALS = {  # In the order of a Gait's fields, by the names that files store.
    "speed": GaitDial(step=0.15, low=0.1, high=3.0, multiplies=True),
    "cadence": GaitDial(step=0.12, low=0.3, high=1.15, multiplies=True),
    "duty": GaitDial(step=0.035, low=0.3, high=0.8),
    "lag": GaitDial(step=0.06, low=0.1, high=0.9),
    "lift": GaitDial(step=0.02, low=0.08, high=0.3),
    "height": GaitDial(step=0.02, low=0.8, high=1.0),
    "width": GaitDial(step=0.12, low=0.3, high=1.6),
    "ahead": GaitDial(step=0.03, low=-0.25, high=0.2),
    "push": GaitDial(step=0.1, low=0.0, high=1.3),
    "place": GaitDial(step=0.05, low=-0.1, high=0.7),
    "tilt": GaitDial(step=0.2, low=0.5, high=7.0, multiplies=True),
    "rise": GaitDial(step=0.2, low=0.5, high=7.0, multiplies=True),
    "turn": GaitDial(step=0.15, low=0.15, high=1.2, multiplies=True),
    "ankle": GaitDial(step=0.3, low=0.5, high=12.0, multiplies=True),
    "follow": GaitDial(step=0.12, low=0.0, high=1.0),
    "haste": GaitDial(step=0.15, low=0.05, high=0.7, multiplies=True),  # a Gait's acceleration
}
RUN_DIALS = {  # Fields of a runner's Tuning, and the logarithm of the ratio that one step makes.
    "boldness": 0.08, "daring": 0.15, "acceleration": 0.1, "swing": 0.06, "contact": 0.06, "turn": 0.15,
}  # fmt: skip
STORED_NAMES = {"observer": "learning", "stroke_update": "restroking"}  # The dials of those fields of a Piloting.
# How large one step of each dial is.
# fmt: off
DIALS: dict[Way, dict[str, float]] = {
    "walk": {
        **{f"{pace} {name}": dial.step for pace in PACES for name, dial in GAIT_DIALS.items()},
        "cornering": 0.15, "leap": 0.1, **{f"running {name}": step for name, step in RUN_DIALS.items()},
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
FREE_CHANGE, FADING = 0.03, 0.35  # A change of shape that costs a skill nothing, and one more that leaves a third.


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
    return math.exp(-((max(change - FREE_CHANGE, 0) / FADING) ** 2))


def apply_skills(world: World, skills: Iterable[Skill]) -> None:
    for skill in skills:
        share, steps = retained(world, skill), DIALS[skill.way]
        dials = defaultdict(float, {name: share * value * steps.get(name, 0) for name, value in skill.dials})
        mode = {"walk": WALKING, "crawl": CRAWLING, "swim": SWIMMING, "fly": FLYING}[skill.way]
        world[BUILDS]["turn_scale"][0, mode] *= math.exp(dials["cornering"])
        if mode == WALKING:
            _tune_gaits(world, dials)
            _tune_run(world, dials)
        elif mode == FLYING:
            _tune_flight(world, dials)
        else:
            _tune_waves(world, dials, mode)


def _tune_gaits(world: World, dials: Mapping[str, float]) -> None:
    world[BUILDS]["amplitude_scale"][0, WALKING] *= math.exp(dials["leap"])
    for gait, pace in zip(world[BUILDS]["gaits"][0], PACES, strict=True):
        for k, (name, dial) in enumerate(GAIT_DIALS.items()):
            change = dials[f"{pace} {name}"]
            gait[k] = np.clip(gait[k] * math.exp(change) if dial.multiplies else gait[k] + change, dial.low, dial.high)


def _tune_run(world: World, dials: Mapping[str, float]) -> None:
    """A body whose fast walk was trained keeps to that walk, unless it can run faster."""
    runner, build = world[RUNNERS][0], world[BUILDS][0]
    for name in RUN_DIALS:
        runner[name] *= math.exp(dials[f"running {name}"])
    if dials["sprinting speed"]:
        unit = math.sqrt(EARTH_GRAVITY * build["hip_height"] * build["stride_share"])
        walks_faster = Gait(*build["gaits"][1]).speed * build["sprint_scale"] * unit > build["top_speed"]
        runner["runs"], runner["fastest_walk"] = runner["always"] or (runner["runs"] and not walks_faster), math.inf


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
    flights["wingbeat"] *= math.exp(dials["beat"])
    flights["strokes"][:, CRUISE_STROKE, AMPLITUDE] *= math.exp(dials["amplitude"])
    flights["gains"] *= np.exp([dials[STORED_NAMES.get(name, name)] for name in Piloting._fields])
