"""The table of walks. Each entry names the legs that it suits, the order of their steps, and its numbers.

The numbers are in units of the body's own size, so that one set serves any body: L is leg length, h hip height and
w = sqrt(g / h). `benchmarks/tune_gaits.py` searches for them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from oe.core.arrays import Array, Table


class Gait(NamedTuple):
    """The numbers for one pace. A `.creature` stores what training changed as the dials of `skills.GAIT_DIALS`."""

    speed: float  # at full throttle, in w h
    cadence: float  # strides a second, in sqrt(g / L)
    duty: float  # the share of a stride that a foot is down
    lag: float  # between one pair of legs and the next, in strides
    lift: float  # of a swinging foot, in h
    height: float  # of the centre of mass, against its height at rest
    width: float  # of the track, against its width at rest
    ahead: float  # where the feet centre, ahead of the centre of mass, in h
    push: float  # how much of the speed error planted feet try to cancel
    place: float  # how far a foot lands towards the speed error, in 1 / w
    tilt: float  # how fast the trunk is levelled, in w
    rise: float  # how fast its height is restored, in w
    turn: float  # the fastest turn, in w
    ankle: float  # how fast a planted foot is pressed flat, in w
    follow: float  # how much of the ground's slope the trunk takes on
    acceleration: float  # the greatest, in g
    # Training leaves the rest alone.
    lead: float = 1.0  # how far ahead a foot lands, against half of the way that the body goes while it is down
    catch: float = 0.0  # how far it lands towards the way that the trunk is tipping, in h / w
    retraction: float = 0.0  # the share of the body's speed with which a foot moves back as it lifts and lands
    tracking: float = 10.0  # how fast a swinging foot returns to its path, in w
    trim: float = 0.1  # how far the footholds shift for each metre that the body drifts
    steer: float = 1.5  # how fast a wrong heading is turned out, in w
    reach: float = 0.0  # how far short of the ground a stretched leg may fall before the body dips for it, in h


class WalkPattern(NamedTuple):
    """One entry of WALKS. Both functions take a creature's rows of LEGS, from front to back."""

    suits: Callable[[Table], bool]
    footfalls: Callable[[Table], tuple[Array, Array]]  # Each leg's offset in strides, and how many lags are added.
    walk: Gait
    sprint: Gait


def _alternate(legs: Table) -> tuple[Array, Array]:
    """Left and right step half a stride apart, and each pair steps one lag after the pair in front."""
    return np.where(legs["side"] < 0, -0.25, 0.25), legs["rank"]


def _opposed(legs: Table) -> tuple[Array, Array]:
    """Two legs step half a stride apart, even if one is behind the other."""
    return _alternate(legs)[0][0] * np.array((1, -1)), np.zeros(2)


def _one_at_a_time(legs: Table) -> tuple[Array, Array]:
    return np.arange(len(legs)) / len(legs), np.zeros(len(legs))


# fmt: off
_ALTERNATING = WalkPattern(
    suits=lambda legs: True,
    footfalls=_alternate,
    walk=Gait(
        speed=0.42, cadence=0.42, duty=0.6, lag=0.45, lift=0.11, height=1.0, width=0.92, ahead=-0.01, push=0.92,
        place=0.13, tilt=2.0, rise=2.0, turn=0.35, ankle=2.5, follow=0.6, acceleration=0.28,
        retraction=0.35, tracking=7.8, trim=0.03, steer=1.4, reach=0.01,
    ),
    sprint=Gait(
        speed=0.92, cadence=0.65, duty=0.48, lag=0.45, lift=0.15, height=1.0, width=0.7, ahead=-0.07, push=0.95,
        place=0.12, tilt=3.3, rise=2.6, turn=0.45, ankle=4.5, follow=0.55, acceleration=0.24, reach=0.07,
    ),
)
WALKS = {  # A body takes the first that suits it.
    "biped": WalkPattern(
        suits=lambda legs: len(legs) == 2,
        footfalls=_opposed,
        walk=Gait(
            speed=0.38, cadence=0.43, duty=0.59, lag=0.5, lift=0.11, height=1.0, width=0.58, ahead=-0.04, push=0.57,
            place=0.2, tilt=2.5, rise=3.2, turn=0.28, ankle=2.0, follow=0.1, acceleration=0.1,
            lead=0.8, catch=0.14, tracking=5.0, trim=0.015, steer=0.7, reach=0.02,
        ),
        sprint=Gait(
            speed=0.8, cadence=0.72, duty=0.48, lag=0.5, lift=0.12, height=0.95, width=0.54, ahead=-0.04, push=0.43,
            place=0.14, tilt=2.2, rise=2.7, turn=0.39, ankle=4.7, follow=0.13, acceleration=0.14,
        ),
    ),
    "three-legged": _ALTERNATING._replace(
        suits=lambda legs: len(legs) == 3,
        footfalls=_one_at_a_time,
        walk=_ALTERNATING.walk._replace(duty=0.68),
    ),
    "wave": _ALTERNATING._replace(  # as in a centipede
        suits=lambda legs: bool((legs["rank"] >= 4).any()),  # five pairs or more
        walk=_ALTERNATING.walk._replace(lag=0.2),
        sprint=_ALTERNATING.sprint._replace(lag=0.2),
    ),
    "alternating": _ALTERNATING,  # a trot on four legs, and two tripods on six
}
# fmt: on


def walk_for(legs: Table) -> WalkPattern:
    return next(pattern for pattern in WALKS.values() if pattern.suits(legs))
