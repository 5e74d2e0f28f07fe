"""Synthesised sounds, as samples from -1 to 1. Each suits a body 1 m long, and is played faster for a smaller one."""

import math
import zlib

import numpy as np

from oe.core.arrays import Array

RATE = 22_050  # samples a second
LOOP_SECONDS = 6.0
VOICE_PITCH, VOICE_SCALING, VOICE_RANGE = 800.0, -0.4, (38.0, 4200.0)  # Hz at 1 kg, and Fletcher's (2004) power of mass


def times(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def noise(seconds: float, low: float, high: float) -> Array:
    """Noise between two frequencies in Hz. It is made from a spectrum, so it loops without a click."""
    count = round(seconds * RATE)
    pitches = np.fft.rfftfreq(count, 1 / RATE) + 1e-3
    shape = 1 / (1 + (low / pitches) ** 2) / (1 + (pitches / high) ** 2)
    return normalised(np.fft.irfft(shape * np.fft.rfft(np.random.default_rng(count).normal(size=count)), count))


def tone(pitches: Array) -> Array:
    return np.asarray(np.sin(math.tau * np.cumsum(pitches) / RATE))


def envelope(t: Array, rise: float, fall: float) -> Array:
    """An envelope that begins and ends in silence."""
    return np.asarray((1 - np.exp(-t.clip(0) / rise)) * np.exp(-t.clip(0) / fall) * (1 - (t / t[-1]) ** 4))


def normalised(samples: Array) -> Array:
    return np.asarray(samples / np.abs(samples).max())


def click() -> Array:
    t = times(0.05)
    return normalised((tone(1500 - 9000 * t) + 0.3 * noise(0.05, 2000, 6000)) * envelope(t, 4e-4, 0.007))


def plop() -> Array:
    t = times(0.16)
    return normalised(tone(260 + 3200 * t) * envelope(t, 0.003, 0.035))


def refusal() -> Array:
    """Two soft notes, the second lower."""
    t = times(0.11)
    return normalised(np.concatenate([tone(pitch + 0 * t) * envelope(t, 0.005, 0.04) for pitch in (330, 247)]))


def beep() -> Array:
    """A countdown's."""
    return _tune((660,), 0.0, 0.09)


def chime() -> Array:
    return _tune((880, 1319), 0.08, 0.16)


def fanfare() -> Array:
    return _tune((523, 659, 784, 1047), 0.12, 0.3)


def sigh() -> Array:
    return _tune((392, 330, 262), 0.18, 0.22)


def _tune(pitches: tuple[float, ...], gap: float, ring: float) -> Array:
    """Bell-like notes that begin `gap` seconds apart, and each ring for about `ring` seconds."""
    t = times(gap * len(pitches) + 4 * ring)
    bells = [tone(pitch + 0 * t) + 0.3 * tone(2 * pitch + 0 * t) for pitch in pitches]
    return normalised(np.sum([bell * envelope(t - k * gap, 0.004, ring) for k, bell in enumerate(bells)], 0))


def chew() -> Array:
    t = times(0.2)
    crackle = noise(0.2, 1100, 3800) * np.abs(noise(0.2, 40, 160)) ** 2
    return normalised((crackle + 0.25 * noise(0.2, 120, 420)) * envelope(t, 0.015, 0.06))


def lap() -> Array:
    t = times(0.14)
    return normalised((tone(420 + 5200 * t) + 0.5 * noise(0.14, 900, 3000)) * envelope(t, 0.006, 0.028))


def pant() -> Array:
    t = times(0.26)
    return normalised(noise(0.26, 550, 1500) * np.sin(np.pi * (t / t[-1]) ** 0.7).clip(0) ** 2)


def snap() -> Array:
    """Jaws that close: a rush of air, and the clack of teeth."""
    t = times(0.2)
    rush = 0.3 * noise(0.2, 400, 1500) * envelope(t, 0.03, 0.03)
    clack = (tone(820 + 0 * t) + tone(190 + 0 * t) + 1.5 * noise(0.2, 1500, 5000)) * envelope(t - 0.06, 4e-4, 0.016)
    return normalised(rush + clack)


def thud() -> Array:
    """A blow on flesh, or a body that falls."""
    t = times(0.3)
    slap = 0.6 * noise(0.3, 500, 2200) * envelope(t, 0.001, 0.015)
    return normalised(tone(55 + 120 * np.exp(-t / 0.03)) * envelope(t, 0.002, 0.07) + slap)


def crack() -> Array:
    """Eggshells."""
    t = times(0.4)
    ticks = np.sum([envelope(t - start, 3e-4, 0.008) for start in (0, 0.07, 0.11, 0.2, 0.23, 0.26)], 0)
    return normalised(noise(0.4, 1800, 6000) * ticks)


def step() -> Array:
    t = times(0.25)
    thud = tone(70 + 90 * np.exp(-t / 0.02)) * envelope(t, 0.002, 0.035)
    return normalised(thud + 0.45 * noise(0.25, 300, 1800) * envelope(t, 0.004, 0.04))


def splash() -> Array:
    t, rng = times(0.9), np.random.default_rng(1)
    sound = noise(0.9, 500, 4000) * envelope(t, 0.015, 0.2) + 0.6 * noise(0.9, 60, 300) * envelope(t, 0.01, 0.08)
    for start, pitch in zip(rng.uniform(0.05, 0.6, 14), rng.uniform(400, 1500, 14), strict=True):  # bubbles
        sound += 0.12 * tone(pitch * (1 + 9 * (t - start).clip(0, 0.1))) * envelope(t - start, 0.002, 0.018)
    return normalised(sound)


def wingbeat() -> Array:
    t = times(0.3)
    return normalised((noise(0.3, 80, 450) + 0.2 * noise(0.3, 900, 2500)) * np.sin(np.pi * (t / t[-1]) ** 0.6) ** 3)


def buzz() -> Array:
    """Wings at 100 Hz."""
    t = times(1.0)
    return normalised(np.sum([np.sin(math.tau * 100 * k * t + k * k) / k for k in range(1, 14)], 0))


def wind() -> Array:
    gusts = noise(LOOP_SECONDS, 0.1, 0.4)
    rumble = noise(LOOP_SECONDS, 60, 380) * (1 + 0.5 * gusts)
    return normalised(rumble + 0.2 * noise(LOOP_SECONDS, 600, 900) * (1 + gusts))


def depths() -> Array:
    return normalised(noise(LOOP_SECONDS, 30, 130) * (1 + 0.6 * noise(LOOP_SECONDS, 0.2, 1.5)))


def voice_pitch(mass: float) -> float:
    return float(np.clip(VOICE_PITCH * mass**VOICE_SCALING, *VOICE_RANGE))


def voice(mass: float, name: str) -> Array:
    """A call, seeded by the creature's name: a few chirps if it is small, and one long rough cry if it is large."""
    rng, pitch = np.random.default_rng(zlib.crc32(name.encode())), voice_pitch(mass)
    seconds, calls = min(9 / math.sqrt(pitch), 1.8), 1 + int(rng.integers(1, 4)) * (pitch > 600)
    t = times(seconds)
    through = t / t[-1]
    tune = np.sin(np.pi * through * rng.uniform(0.7, 1.6)) + rng.uniform(-1, 1) * (through - 0.5)
    phase = math.tau * np.cumsum(pitch * (1 + 0.13 * (tune - tune.mean()) + 0.012 * np.sin(40 * t))) / RATE
    mouth = pitch * (1.5 + 3.5 * (pitch < 600) * np.sin(np.pi * through))  # The pitch that it rings at, as it opens.
    overtones = range(1, max(min(int(0.4 * RATE / pitch), 30), 1) + 1)
    sound = np.sum([np.sin(k * phase) / k * (1 + 1.5 / (1 + (3 * (k * pitch / mouth - 1)) ** 2)) for k in overtones], 0)
    rough = 1 + min(45 / pitch, 0.7) * noise(seconds, 15, 60)
    return normalised(np.tile(sound * rough * np.sin(np.pi * through**0.7).clip(0) ** 0.8, calls))


_ONCE = (click, plop, refusal, beep, chime, fanfare, sigh, step, splash, wingbeat, chew, lap, pant, snap, thud, crack)
SOUNDS = {sound.__name__: sound for sound in (*_ONCE, buzz, wind, depths)}
