"""Footsteps, splashes, wingbeats and wind, triggered by what happens in a simulation."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.audio.speaker import Speaker
from oe.control.components import FLYING, SWIMMING, WALKING
from oe.control.mover import Mover, Movers
from oe.core.arrays import Array
from oe.geometry.frames import length
from oe.habitat.conditions import Conditions
from oe.sim import LandscapeSimulation

BUZZ_RATE, GALE_SPEED, EARTH_AIR_DENSITY = 22.0, 25.0, 1.2  # wingbeats a second that run together; m/s; and kg/m3
Loops = dict[str, tuple[float, float]]


class Soundscape(NamedTuple):
    """What can be heard in a scene."""

    conditions: Conditions
    ear: Array
    simulation: LandscapeSimulation | None = None
    names: Sequence[str] = ()  # of its creatures
    followed: int | None = None  # The one that the ear moves with.


class Foley:
    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._before: tuple[LandscapeSimulation, float, Movers] | None = None

    def listen(self, soundscape: Soundscape | None) -> None:
        """Play this frame's sounds. They are quieter in thinner air, and a vacuum is silent."""
        simulation, before, loops = soundscape.simulation if soundscape else None, self._before, Loops()
        self._before = None
        if simulation:
            self._before = simulation, simulation.time, simulation.movers.copy()
        if soundscape:
            conditions, motion = soundscape.conditions, np.zeros(3)
            under = soundscape.ear[2] < conditions.water_level
            air_density = conditions.air_density_at(float(soundscape.ear[2]))
            transmission = 1.0 if under else min(math.sqrt(air_density / EARTH_AIR_DENSITY), 1)
            if simulation and before and before[0] is simulation and (seconds := simulation.time - before[1]) > 0:
                if soundscape.followed is not None:
                    motion = simulation.movers.now["velocity"][soundscape.followed]
                landed = {footfall.entity for footfall in simulation.footfalls.since(before[1])}
                for entity, (mover, earlier) in enumerate(zip(simulation.movers.each(), before[2].each(), strict=True)):
                    distance = length(mover.now["centre"] - soundscape.ear) + 1e-9
                    loudness = transmission * min(3 * float(mover.build["size"]) / distance, 1)
                    loops |= self._body(mover, earlier, entity in landed, seconds, loudness)
                    bites = mover.controls["bite"] > earlier.controls["bite"]
                    if bites and loudness > 0.05 and not simulation.vitals["death"][entity]:
                        self._speaker.call(float(mover.build["mass"]), soundscape.names[entity])
            rush = min(length(conditions.wind_vector - motion) / GALE_SPEED, 1.5)
            wind = (transmission * (0.07 + 0.6 * rush), 0.8 + 0.7 * rush)
            loops |= {"depths": (0.45, 1.0)} if under else {"wind": wind}
        self._speaker.hold(loops)

    def _body(self, mover: Mover, earlier: Mover, stepped: bool, seconds: float, loudness: float) -> Loops:
        size = float(mover.build["size"])
        wet = float(mover.now["wet"])
        mode = mover.status["mode"]
        play = self._speaker.play
        rate = min(max(size**-0.35, 0.35), 3.5) * (1 + 0.08 * math.sin(37 * mover.status["phase"]))
        froude_speed = min(length(mover.now["velocity"]) / math.sqrt(9.81 * size), 1)
        cycled = mover.status["phase"] // 1 != earlier.status["phase"] // 1
        if earlier.now["wet"] < 0.1 <= wet or earlier.now["wet"] > 0.1 >= wet:
            play("splash", loudness * (0.2 + froude_speed), rate)
        elif 0.02 < wet < 0.97 and (stepped or (cycled and mode == SWIMMING and mover.status["stepping"])):
            play("splash", loudness * (0.1 + 0.4 * froude_speed), 1.3 * rate)
        elif (stepped and mode == WALKING and wet < 0.5) or mover.status["falls"] > earlier.status["falls"]:
            play("step", loudness * (0.3 + 0.7 * froude_speed), rate)
        if mode == FLYING and (beats := float(mover.status["phase"] - earlier.status["phase"]) / seconds) > BUZZ_RATE:
            return {"buzz": (0.25 * loudness, beats / 100)}
        if mode == FLYING and cycled:
            play("wingbeat", loudness * min(0.15 + float(mover.energy["power"] / mover.build["mass"]) / 30, 0.8), rate)
        return {}
