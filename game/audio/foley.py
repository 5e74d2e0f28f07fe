"""The sounds that bodies in a simulation make, from what the physics says that they are doing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.audio.speaker import Speaker
from oe.control.components import FLYING, STEPS, SWIMMING, WALKING
from oe.control.mover import Mover, Movers
from oe.core.arrays import Array
from oe.geometry.frames import length
from oe.habitat.conditions import Conditions
from oe.sim import LandscapeSimulation

BUZZING, GALE, USUAL_AIR = 22.0, 25.0, 1.2  # wingbeats a second that run together; m/s; and kg/m3
Loops = dict[str, tuple[float, float]]


class Heard(NamedTuple):
    """What can be heard in a scene."""

    conditions: Conditions
    ear: Array
    simulation: LandscapeSimulation | None = None
    names: Sequence[str] = ()  # of its creatures
    followed: int | None = None  # The one that the ear moves with.


class Foley:
    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._before: tuple[LandscapeSimulation, float, Movers, Array] | None = None

    def listen(self, heard: Heard | None) -> None:
        """Once a frame. Air carries sound by its density, so a vacuum is silent."""
        simulation, before, loops = heard.simulation if heard else None, self._before, Loops()
        self._before = (
            (simulation, simulation.time, simulation.movers.copy(), _swinging(simulation)) if simulation else None
        )
        if heard:
            conditions, motion = heard.conditions, np.zeros(3)
            under = heard.ear[2] < conditions.water_level
            carry = 1.0 if under else min(math.sqrt(conditions.air_density_at(float(heard.ear[2])) / USUAL_AIR), 1)
            if simulation and before and before[0] is simulation and (seconds := simulation.time - before[1]) > 0:
                motion = motion if heard.followed is None else simulation.movers.now["velocity"][heard.followed]
                landed = before[3] > _swinging(simulation)
                for entity, (mover, earlier) in enumerate(zip(simulation.movers.each(), before[2].each(), strict=True)):
                    near = carry * min(
                        3 * float(mover.build["size"]) / (length(mover.now["centre"] - heard.ear) + 1e-9), 1
                    )
                    feet = landed[mover.build["first_leg"] : mover.build["first_leg"] + mover.build["leg_count"]]
                    loops |= self._body(mover, earlier, bool(feet.any()), seconds, near)
                    if (
                        mover.controls["bite"] > earlier.controls["bite"]
                        and near > 0.05
                        and not simulation.vitals["death"][entity]
                    ):
                        self._speaker.call(float(mover.build["mass"]), heard.names[entity])
            rush = min(length(conditions.wind_vector - motion) / GALE, 1.5)
            loops |= {"depths": (0.45, 1.0)} if under else {"wind": (carry * (0.07 + 0.6 * rush), 0.8 + 0.7 * rush)}
        self._speaker.hold(loops)

    def _body(self, mover: Mover, earlier: Mover, stepped: bool, seconds: float, near: float) -> Loops:
        size, wet, mode, play = (
            float(mover.build["size"]),
            float(mover.now["wet"]),
            mover.status["mode"],
            self._speaker.play,
        )
        rate = min(max(size**-0.35, 0.35), 3.5) * (1 + 0.08 * math.sin(37 * mover.status["phase"]))
        vigour, cycled = (
            min(length(mover.now["velocity"]) / math.sqrt(9.81 * size), 1),
            mover.status["phase"] // 1 != earlier.status["phase"] // 1,
        )
        if earlier.now["wet"] < 0.1 <= wet or earlier.now["wet"] > 0.1 >= wet:
            play("splash", near * (0.2 + vigour), rate)
        elif 0.02 < wet < 0.97 and (stepped or (cycled and mode == SWIMMING and mover.status["stepping"])):
            play("splash", near * (0.1 + 0.4 * vigour), 1.3 * rate)
        elif (stepped and mode == WALKING and wet < 0.5) or mover.status["falls"] > earlier.status["falls"]:
            play("step", near * (0.3 + 0.7 * vigour), rate)
        if mode == FLYING and (beats := float(mover.status["phase"] - earlier.status["phase"]) / seconds) > BUZZING:
            return {"buzz": (0.25 * near, beats / 100)}
        if mode == FLYING and cycled:
            play("wingbeat", near * min(0.15 + float(mover.energy["power"] / mover.build["mass"]) / 30, 0.8), rate)
        return {}


def _swinging(simulation: LandscapeSimulation) -> Array:
    return np.array(simulation.world[STEPS]["swinging"])
