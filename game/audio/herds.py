"""The sounds of a sandbox's animals, near and far alike, from what has changed in their rows in the last tick."""

import math
from collections.abc import Iterator

import numpy as np

from game.audio.foley import BUZZ_RATE, CHEWING, OUT_OF_BREATH, PANTING, Loops, Sound, rate_for
from game.audio.voices import voice_kind
from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.sandbox import Sandbox
from oe.control.gesture import rhythms
from oe.control.gesture.kinds import CALLING, DRINKING
from oe.core.arrays import Array, Table
from oe.core.elements import AIR, LAND, WATER
from oe.geometry.frames import unit
from oe.habitat.conditions import EARTH_GRAVITY
from oe.render.cameras import Orbit

MOST_HEARD = 24  # Only this many animals, those that loom largest, make any sound.
MOST_IN_A_TICK, MOST_OF_A_KIND = 4, 2
CARRY, CALL_CARRY = 2.5, 7.0  # In body sizes: a sound is at full strength within this, and then fades with distance.
FAINTEST = 0.025
HURRIED_CALLS, SILENT_SPEED = (
    0.3,
    16,
)  # While time is sped up only calls are heard, this loud; from this speed, nothing.
THROUGH_SURFACE = 0.2  # The share of a sound that passes between water and air.
YOUNG_PITCH = -0.7  # A voice's pitch goes with stature to this power.
WADING, AWASH = 0.1, 0.3  # Feet splash in this share of the standing height of water, and strokes this many sizes down.


class HerdSounds:
    def __init__(self) -> None:
        self._tick, self._before = -1, np.zeros(0, c.ANIMALS.dtype)
        self._waiting: list[tuple[float, Sound]] = []  # Each with the sandbox's time at which it is due.
        self.loops = Loops()

    def hear(self, sandbox: Sandbox, time: float, camera: Orbit, speed: int) -> list[Sound]:
        """The sounds that begin by `time`, which is that of the picture. Call this once a frame."""
        if sandbox.ticks != self._tick:
            animals = sandbox.animals
            looming = animals["size"] / (np.linalg.norm(animals["place"] - camera.eye, axis=1) + 1e-9)
            heard = animals[np.sort(np.argsort(-looming)[:MOST_HEARD])]
            goes_on = 0 < (sandbox.ticks - self._tick) * rates.TICK <= speed and speed < SILENT_SPEED
            self._waiting, self.loops = [pair for pair in self._waiting if goes_on], Loops()
            if goes_on:
                self._listen(sandbox, heard, camera, speed)
            self._tick, self._before = sandbox.ticks, heard
        due = [sound for start, sound in self._waiting if start <= time]
        self._waiting = [(start, sound) for start, sound in self._waiting if start > time]
        return due

    def _listen(self, sandbox: Sandbox, heard: Table, camera: Orbit, speed: int) -> None:
        seconds, level = (sandbox.ticks - self._tick) * rates.TICK, sandbox.setup.conditions.water_level
        earlier: dict[int, Table] = {number: self._before[k] for k, number in enumerate(self._before["id"].tolist())}
        found = []
        for animal in heard:
            offset = (animal["place"] - camera.eye) @ camera.frame
            nearness = animal["size"] / (np.linalg.norm(offset) + 1e-9)
            is_under = animal["place"][2] < level - AWASH * animal["size"]
            passed = 1.0 if is_under == (camera.eye[2] < level) else THROUGH_SURFACE
            for share, sound in _sounds_of(sandbox, animal, earlier.get(animal["id"]), seconds):
                loudness = sound.loudness * passed * min((CALL_CARRY if sound.voice else CARRY) * nearness, 1)
                loudness *= 1.0 if speed == 1 else HURRIED_CALLS * bool(sound.voice)
                x, y, z = unit(offset).tolist()
                found.append((sandbox.time - (1 - share) * seconds, sound._replace(loudness=loudness, way=(x, y, z))))
        found = sorted((pair for pair in found if pair[1].loudness > FAINTEST), key=lambda pair: -pair[1].loudness)
        chosen: list[tuple[float, Sound]] = []
        for start, sound in found:
            if sound.name == "buzz":
                self.loops.setdefault("buzz", (sound.loudness, sound.rate))
            elif sum(other.name == sound.name for _, other in chosen) < MOST_OF_A_KIND:
                chosen.append((start, sound))
        self._waiting += chosen[:MOST_IN_A_TICK]


def _sounds_of(sandbox: Sandbox, animal: Table, before: Table | None, seconds: float) -> Iterator[tuple[float, Sound]]:
    """What an animal has done since `before`: each sound at full strength, and how far through that time it came."""
    body_type, rate = sandbox.registry.bodies[animal["body_type"]], rate_for(float(animal["size"]))
    body = body_type.row[0]
    if before is None:
        if animal["stature"] < 1 and animal["age"] * body["day_length"] <= 2 * seconds and body_type.lays_eggs:
            yield 0.0, Sound("crack", 0.8, rate)
        return
    if animal["health"] < before["health"] or animal["death"] > before["death"]:
        yield 0.0, Sound("thud", 0.9, rate)
    if animal["death"]:
        return
    if animal["gesture"] == CALLING != before["gesture"]:
        name, pitch = sandbox.registry.species[animal["species"]].founder.name, animal["stature"] ** YOUNG_PITCH
        own = 1 + 0.08 * np.sin(animal["id"])  # No two have quite the same voice.
        yield 0.0, Sound(name, 0.7, float(pitch * own), voice=(float(body["mass"]), voice_kind(body_type.blueprint)))
    lunges = animal["strike_time"] > before["strike_time"] and not animal["kicking"]
    gapes = animal["biting"] > before["biting"] and (
        animal["driven"] or (animal["near"] and animal["action"] == c.BITE)
    )
    if (lunges or gapes) and body["jawed"] and animal["action"] != c.EAT:
        yield 0.0, Sound("snap", 0.8, rate)
    yield from _mouth_sounds(sandbox.time, animal, body, seconds, rate)
    yield from _moving_sounds(sandbox, animal, before, body, rate)


def _mouth_sounds(
    time: float, animal: Table, body: Table, seconds: float, rate: float
) -> Iterator[tuple[float, Sound]]:
    moment = body["moment"] * animal["stature"] ** 0.25
    if animal["chewing"]:
        name, loudness, clock = (
            "lap" if animal["gesture"] == DRINKING else "chew",
            CHEWING,
            float(animal["gesture_time"]),
        )
        period = rhythms.CHEW * moment
    elif animal["panting"] > OUT_OF_BREATH and body["lungs"] and not animal["submerged"]:
        name, loudness, clock, period = "pant", PANTING * animal["panting"], time, rhythms.PANT * moment
    else:
        return
    for share in _crossing((clock - seconds) / period, clock / period):
        yield share, Sound(name, float(loudness), rate * (1 + 0.1 * float(np.sin(37 * clock))))


def _moving_sounds(
    sandbox: Sandbox, animal: Table, before: Table, body: Table, rate: float
) -> Iterator[tuple[float, Sound]]:
    element, level = animal["element"], sandbox.setup.conditions.water_level
    vigour = float(min(abs(animal["speed"]) / np.sqrt(EARTH_GRAVITY * animal["size"]), 1))
    rate *= 1 + 0.08 * float(np.sin(37 * animal["phase"]))
    if (element == WATER) != (before["element"] == WATER):
        yield 0.0, Sound("splash", 0.3 + 0.7 * vigour, rate)
    elif element == AIR and (beats := body["cycles"][AIR, c.CRUISING] / np.sqrt(animal["stature"])) > BUZZ_RATE:
        yield 0.0, Sound("buzz", 0.25, float(beats) / 100)
    elif element == AIR:
        yield from ((share, Sound("wingbeat", 0.5, rate)) for share in _crossing(before["phase"], animal["phase"]))
    elif element == WATER and vigour and level - animal["place"][2] < AWASH * animal["size"]:
        stroke = Sound("splash", 0.1 + 0.4 * vigour, 1.3 * rate)
        yield from ((share, stroke) for share in _crossing(before["phase"], animal["phase"]))
    elif element == LAND and body["legged"] and vigour:
        wades = level - animal["place"][2] > (WADING - 1) * animal["stand_height"]
        footfall = Sound("splash", 0.1 + 0.4 * vigour, 1.3 * rate) if wades else Sound("step", 0.2 + 0.8 * vigour, rate)
        falls = 4 if body["leans"] and not animal["effort"] else 2  # in a stride
        yield from ((share, footfall) for share in _crossing(falls * before["phase"], falls * animal["phase"]))


def _crossing(start: Array | float, end: Array | float) -> list[float]:
    """How far from `start` to `end` the last whole number between them is, if there is one."""
    start, end = float(start), float(end)
    whole = math.floor(max(start, end))
    return [(whole - start) / (end - start)] if whole > min(start, end) else []
