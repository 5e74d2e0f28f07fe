"""Which kind of call a body makes, by its anatomy, and the sound of each kind."""

import math
import zlib
from functools import lru_cache

import numpy as np

from game.audio.synthesis import RATE, envelope, noise, normalised, times, tone, voice, voice_pitch
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Lung
from oe.body.components import LEGS
from oe.core.arrays import Array
from oe.physiology.faculties import faculties
from oe.physiology.species import systems_of

CRY = "cry"
LEAST_ROARER = 5.0  # kg


@lru_cache(maxsize=64)
def voice_kind(body: Blueprint) -> str:
    """One of VOICES."""
    systems = systems_of(body)
    can, has_lungs = faculties(systems), bool(systems.working(Lung)) and any(part.is_skull for part in body.parts)
    if any(part.has_shell for part in body.parts) or not (has_lungs or can.aquatic):
        return "rasp"
    if can.aquatic:
        return "whistle" if has_lungs else "knock"
    if body.pelt.grows == "feathers":
        return "song"
    if not (len(systems.world[LEGS]) or can.winged):
        return "hiss"
    return "roar" if any(part.has_meat_teeth for part in body.parts) and systems.mass > LEAST_ROARER else CRY


def roar(mass: float, name: str) -> Array:
    """A hunter's: a cry an octave down, with a rattle and a rush of breath."""
    cry = voice(5.6 * mass, name)
    t, seconds = np.arange(len(cry)) / RATE, len(cry) / RATE
    rattle, swell = 1 + 0.7 * np.sin(math.tau * 27 * t), np.sin(np.pi * (t / t[-1]) ** 0.6).clip(0)
    return normalised(np.tanh(2.5 * rattle * (cry + 0.9 * noise(seconds, 150, 1100) * swell)))


def song(mass: float, name: str) -> Array:
    """A bird's: a few pure notes that slide, as a syrinx gives. The second half of them repeats the first."""
    rng, pitch = _chance(name), min(1.6 * voice_pitch(mass), 4500)
    notes = []
    for _ in range(int(rng.integers(2, 4))):
        t = times(rng.uniform(3, 7) / math.sqrt(pitch))
        through = t / t[-1]
        pitches = (
            pitch * rng.uniform(0.85, 1.2) * (1 + rng.uniform(-0.3, 0.3) * (through - 0.5) + 0.04 * np.sin(190 * t))
        )
        overtone = min(300 / pitch, 0.8) * tone(2 * pitches)
        notes += [(tone(pitches) + overtone) * np.sin(np.pi * through) ** 2, np.zeros(RATE // 25)]
    return normalised(np.concatenate(2 * notes))


def rasp(mass: float, name: str) -> Array:
    """One hard part scraped over another, in three bursts."""
    rng, pitch, t = _chance(name), min(3 * voice_pitch(mass), 5200), times(0.24)
    teeth = np.sin(math.tau * rng.uniform(28, 55) * t).clip(0) ** 2
    burst = (tone(pitch + 0 * t) + 0.8 * noise(0.24, 0.8 * pitch, 1.2 * pitch)) * teeth * np.sin(np.pi * t / t[-1])
    return normalised(np.tile(np.append(burst, np.zeros(RATE // 14)), 3))


def hiss(mass: float, name: str) -> Array:
    seconds, pitch = _chance(name).uniform(0.8, 1.2), min(2500 + 3 * voice_pitch(mass), 6000)
    return normalised(noise(seconds, pitch, 1.5 * pitch) * envelope(times(seconds), 0.12, 0.7))


def whistle(mass: float, name: str) -> Array:
    """That of a swimmer with lungs: one long note that rises and falls."""
    rng, pitch = _chance(name), min(12 * voice_pitch(mass), 5000)
    t = times(min(35 / math.sqrt(pitch), 2.0))
    through = t / t[-1]
    pitches = pitch * (1 + 0.3 * np.sin(math.tau * rng.uniform(0.7, 1.8) * through) + 0.3 * through)
    return normalised((tone(pitches) + 0.2 * tone(2 * pitches)) * np.sin(np.pi * through).clip(0) ** 0.7)


def knock(mass: float, name: str) -> Array:
    """That of a swimmer with no lungs: a short roll, as a fish drums on its swim bladder."""
    t, pitch = times(0.09), float(np.clip(0.4 * voice_pitch(mass), 60, 700))
    beat = tone(pitch * (1 + np.exp(-t / 0.01))) * envelope(t, 0.002, 0.02)
    return normalised(np.concatenate([beat * 0.9**k for k in range(int(_chance(name).integers(4, 8)))]))


def _chance(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


VOICES = {CRY: voice} | {make.__name__: make for make in (roar, song, rasp, hiss, whistle, knock)}
