"""Synthesised sounds, as samples from -1 to 1. Each suits a body 1 m long, and is played faster for a smaller one."""

import math
import zlib

import numpy as np

from oe.core.arrays import Array

RATE = 22_050  # samples a second
LOOP_SECONDS = 6.0
VOICE_PITCH, VOICE_SCALING, VOICE_RANGE = 800.0, -0.4, (38.0, 4200.0)  # Hz at 1 kg, and Fletcher's (2004) power of mass


def _times(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def _noise(seconds: float, low: float, high: float) -> Array:
    """Noise between two frequencies in Hz. It is made from a spectrum, so it loops without a click."""
    count = round(seconds * RATE)
    pitches = np.fft.rfftfreq(count, 1 / RATE) + 1e-3
    shape = 1 / (1 + (low / pitches) ** 2) / (1 + (pitches / high) ** 2)
    return _normalised(np.fft.irfft(shape * np.fft.rfft(np.random.default_rng(count).normal(size=count)), count))


def _tone(pitches: Array) -> Array:
    tone: Array = np.sin(math.tau * np.cumsum(pitches) / RATE)
    return tone


def _envelope(times: Array, rise: float, fall: float) -> Array:
    """An envelope that begins and ends in silence."""
    envelope: Array = (
        (1 - np.exp(-times.clip(0) / rise)) * np.exp(-times.clip(0) / fall) * (1 - (times / times[-1]) ** 4)
    )
    return envelope


def _normalised(samples: Array) -> Array:
    normalised: Array = samples / np.abs(samples).max()
    return normalised


def click() -> Array:
    t = _times(0.05)
    return _normalised((_tone(1500 - 9000 * t) + 0.3 * _noise(0.05, 2000, 6000)) * _envelope(t, 4e-4, 0.007))


def plop() -> Array:
    t = _times(0.16)
    return _normalised(_tone(260 + 3200 * t) * _envelope(t, 0.003, 0.035))


def step() -> Array:
    t = _times(0.25)
    thud = _tone(70 + 90 * np.exp(-t / 0.02)) * _envelope(t, 0.002, 0.035)
    return _normalised(thud + 0.45 * _noise(0.25, 300, 1800) * _envelope(t, 0.004, 0.04))


def splash() -> Array:
    t, rng = _times(0.9), np.random.default_rng(1)
    sound = _noise(0.9, 500, 4000) * _envelope(t, 0.015, 0.2) + 0.6 * _noise(0.9, 60, 300) * _envelope(t, 0.01, 0.08)
    for start, pitch in zip(rng.uniform(0.05, 0.6, 14), rng.uniform(400, 1500, 14), strict=True):  # bubbles
        sound += 0.12 * _tone(pitch * (1 + 9 * (t - start).clip(0, 0.1))) * _envelope(t - start, 0.002, 0.018)
    return _normalised(sound)


def wingbeat() -> Array:
    t = _times(0.3)
    return _normalised((_noise(0.3, 80, 450) + 0.2 * _noise(0.3, 900, 2500)) * np.sin(np.pi * (t / t[-1]) ** 0.6) ** 3)


def buzz() -> Array:
    """Wings at 100 Hz."""
    t = _times(1.0)
    return _normalised(np.sum([np.sin(math.tau * 100 * k * t + k * k) / k for k in range(1, 14)], 0))


def wind() -> Array:
    gusts = _noise(LOOP_SECONDS, 0.1, 0.4)
    rumble = _noise(LOOP_SECONDS, 60, 380) * (1 + 0.5 * gusts)
    return _normalised(rumble + 0.2 * _noise(LOOP_SECONDS, 600, 900) * (1 + gusts))


def depths() -> Array:
    return _normalised(_noise(LOOP_SECONDS, 30, 130) * (1 + 0.6 * _noise(LOOP_SECONDS, 0.2, 1.5)))


def voice_pitch(mass: float) -> float:
    return float(np.clip(VOICE_PITCH * mass**VOICE_SCALING, *VOICE_RANGE))


def voice(mass: float, name: str) -> Array:
    """A call, seeded by the creature's name: a few chirps if it is small, and one long rough cry if it is large."""
    rng, pitch = np.random.default_rng(zlib.crc32(name.encode())), voice_pitch(mass)
    seconds, calls = min(9 / math.sqrt(pitch), 1.8), 1 + int(rng.integers(1, 4)) * (pitch > 600)
    t = _times(seconds)
    through = t / t[-1]
    tune = np.sin(np.pi * through * rng.uniform(0.7, 1.6)) + rng.uniform(-1, 1) * (through - 0.5)
    phase = math.tau * np.cumsum(pitch * (1 + 0.13 * (tune - tune.mean()) + 0.012 * np.sin(40 * t))) / RATE
    mouth = pitch * (1.5 + 3.5 * (pitch < 600) * np.sin(np.pi * through))  # The pitch that it rings at, as it opens.
    overtones = range(1, max(min(int(0.4 * RATE / pitch), 30), 1) + 1)
    sound = np.sum([np.sin(k * phase) / k * (1 + 1.5 / (1 + (3 * (k * pitch / mouth - 1)) ** 2)) for k in overtones], 0)
    rough = 1 + min(45 / pitch, 0.7) * _noise(seconds, 15, 60)
    return _normalised(np.tile(sound * rough * np.sin(np.pi * through**0.7).clip(0) ** 0.8, calls))


SOUNDS = {sound.__name__: sound for sound in (click, plop, step, splash, wingbeat, buzz, wind, depths)}
