"""Footsteps, splashes, wingbeats, calls, chewing and wind, triggered by what happens in a simulation."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from game.audio.speaker import AHEAD, Speaker, Way
from game.audio.voices import CRY
from game.crater.breathing import panting_of
from oe.control.components import FLYING, SWIMMING, WALKING
from oe.control.gesture import rhythms
from oe.control.gesture.kinds import CALLING, DRINKING
from oe.control.gesture.tables import GESTURERS
from oe.control.mover import Mover, Movers
from oe.core.arrays import Array, Table
from oe.geometry.frames import length
from oe.habitat.conditions import Conditions
from oe.sim import LandscapeSimulation, gesturer_of

BUZZ_RATE, GALE_SPEED, EARTH_AIR_DENSITY = 22.0, 25.0, 1.2  # wingbeats a second that run together; m/s; and kg/m3
CHEWING, PANTING, OUT_OF_BREATH = 0.3, 0.25, 0.4  # Two loudnesses, and the least panting that is heard.
Loops = dict[str, tuple[float, float]]


class Sound(NamedTuple):
    name: str  # One of SOUNDS, or for a call, the name of the species.
    loudness: float
    rate: float
    way: Way = AHEAD
    voice: tuple[float, str] | None = None  # For a call: the mass of an adult, and one of VOICES.


class Soundscape(NamedTuple):
    """What can be heard in a scene."""

    conditions: Conditions
    ear: Array
    simulation: LandscapeSimulation | None = None
    names: Sequence[str] = ()  # of its creatures
    followed: int | None = None  # The one that the ear moves with.
    voices: Sequence[str] = ()  # For each creature, one of VOICES. With none, all cry.
    sounds: Sequence[Sound] = ()  # Any others that begin now,
    loops: Mapping[str, tuple[float, float]] = MappingProxyType({})  # and the loudness and rate of any that go on.


class _Heard(NamedTuple):
    """A simulation as it was at the last frame."""

    simulation: LandscapeSimulation
    time: float
    movers: Movers
    gestures: dict[int, int]  # by entity


def rate_for(size: float) -> float:
    """How fast a sound is played for a body of this many metres."""
    return float(min(max(size**-0.35, 0.35), 3.5))


class Foley:
    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._before: _Heard | None = None

    def listen(self, soundscape: Soundscape | None) -> None:
        """Play this frame's sounds. They are quieter in thinner air, and a vacuum is silent."""
        simulation, before, loops = soundscape.simulation if soundscape else None, self._before, Loops()
        self._before = None
        if simulation:
            gesturers = simulation.world[GESTURERS]
            shown = dict(zip(gesturers["entity"].tolist(), gesturers["shown"].tolist(), strict=True))
            self._before = _Heard(simulation, simulation.time, simulation.movers.copy(), shown)
        if soundscape:
            conditions, motion = soundscape.conditions, np.zeros(3)
            under = soundscape.ear[2] < conditions.water_level
            air_density = conditions.air_density_at(float(soundscape.ear[2]))
            transmission = 1.0 if under else min(math.sqrt(air_density / EARTH_AIR_DENSITY), 1)
            if simulation and before and before.simulation is simulation and simulation.time > before.time:
                if soundscape.followed is not None:
                    motion = simulation.movers.now["velocity"][soundscape.followed]
                loops |= self._creatures(soundscape, simulation, before, transmission)
            for sound in soundscape.sounds:
                self._play(sound._replace(loudness=transmission * sound.loudness))
            loops |= {name: (transmission * loudness, rate) for name, (loudness, rate) in soundscape.loops.items()}
            rush = min(length(conditions.wind_vector - motion) / GALE_SPEED, 1.5)
            wind = (transmission * (0.07 + 0.6 * rush), 0.8 + 0.7 * rush)
            loops |= {"depths": (0.45, 1.0)} if under else {"wind": wind}
        self._speaker.hold(loops)

    def _creatures(
        self, soundscape: Soundscape, simulation: LandscapeSimulation, before: _Heard, transmission: float
    ) -> Loops:
        seconds, loops = simulation.time - before.time, Loops()
        landed = {footfall.entity for footfall in simulation.footfalls.since(before.time)}
        for entity, (mover, earlier) in enumerate(zip(simulation.movers.each(), before.movers.each(), strict=True)):
            distance = length(mover.now["centre"] - soundscape.ear) + 1e-9
            loudness = transmission * min(3 * float(mover.build["size"]) / distance, 1)
            loops |= self._body(mover, earlier, entity in landed, seconds, loudness)
            bites = mover.controls["bite"] > earlier.controls["bite"]
            if (gesturer := gesturer_of(simulation.world, entity)) is not None:
                self._mouth(simulation, entity, gesturer, seconds, loudness)
                bites |= gesturer["shown"] == CALLING and before.gestures[entity] != CALLING
            if bites and loudness > 0.05 and not simulation.vitals["death"][entity]:
                kind = soundscape.voices[entity] if soundscape.voices else CRY
                self._speaker.call(float(mover.build["mass"]), soundscape.names[entity], kind)
        return loops

    def _play(self, sound: Sound) -> None:
        if sound.voice:
            self._speaker.call(sound.voice[0], sound.name, sound.voice[1], sound.loudness, sound.rate, sound.way)
        else:
            self._speaker.play(sound.name, sound.loudness, sound.rate, sound.way)

    def _mouth(self, simulation: LandscapeSimulation, entity: int, own: Table, seconds: float, loudness: float) -> None:
        """Chewing, lapping or panting. `own` is the creature's row of GESTURERS."""
        panting, life = panting_of(simulation, entity), simulation.vitals[entity]
        if own["feeding_time"]:
            name, strength = "lap" if own["shown"] == DRINKING else "chew", CHEWING
            clock, period = own["feeding_time"], rhythms.CHEW
        elif panting > OUT_OF_BREATH and not (life["death"] or life["submerged"]):
            name, strength, clock, period = "pant", PANTING * panting, own["clock"], rhythms.PANT
        else:
            return
        if clock // period != (clock - seconds / own["moment"]) // period:
            self._speaker.play(name, loudness * strength, rate_for(float(simulation.movers.build["size"][entity])))

    def _body(self, mover: Mover, earlier: Mover, stepped: bool, seconds: float, loudness: float) -> Loops:
        size = float(mover.build["size"])
        wet = float(mover.now["wet"])
        mode = mover.status["mode"]
        play = self._speaker.play
        rate = rate_for(size) * (1 + 0.08 * math.sin(37 * mover.status["phase"]))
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
