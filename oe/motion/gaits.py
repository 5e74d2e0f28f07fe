"""The few numbers that describe a gait, in units of the body's own size, so that one set serves any body.

L is leg length, h hip height and w = sqrt(g / h). `benchmarks/tune_gaits.py` searches for them.
"""

from typing import NamedTuple


class Gait(NamedTuple):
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
    haste: float  # the greatest change of speed, in g


class Gaits(NamedTuple):
    walk: Gait
    sprint: Gait


MANY_LEGGED = Gaits(
    walk=Gait(0.42, 0.46, 0.62, 0.45, 0.15, 0.95, 0.95, -0.03, 0.8, 0.18, 2.4, 2.2, 0.36, 3.5, 0.7, 0.22),
    sprint=Gait(0.92, 0.65, 0.48, 0.45, 0.15, 0.91, 0.7, -0.07, 0.95, 0.12, 3.3, 1.8, 0.45, 4.5, 0.55, 0.24),
)
BIPED = Gaits(
    walk=Gait(0.38, 0.52, 0.6, 0.5, 0.14, 0.97, 0.6, 0.0, 0.45, 0.15, 2.1, 3.0, 0.32, 5.0, 0.2, 0.2),
    sprint=Gait(0.8, 0.72, 0.48, 0.5, 0.12, 0.93, 0.54, -0.04, 0.43, 0.14, 2.2, 2.7, 0.39, 4.7, 0.13, 0.14),
)
