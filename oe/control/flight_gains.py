"""The few numbers by which any body flies. `benchmarks/tune_flight.py` searches for them."""

from typing import NamedTuple


class Piloting(NamedTuple):
    """The flight controller's gains. Its rates are multiples of its bandwidth, which follows the wingbeat."""

    attitude: float  # the rate at which an error of attitude is corrected
    spin: float  # the same for an error of spin
    observer: float  # the rate at which the estimate of unexpected forces is updated
    stroke_update: float  # the rate at which the stroke changes
    elevator: float  # how far the tail turns against an error of spin
    speed: float  # the rate at which an error of speed is corrected
    climb: float  # the same for an error in the rate of climb
    hover_pitch: float  # of the body, in radians
    nod_twist: float  # the share of the body's nod with each beat that the wings' twist cancels


class Stroke(NamedTuple):
    """How one wing beats, in radians."""

    amplitude: float
    tilt: float  # of its plane, from upright to level
    sweep: float  # the mean, ahead of where it balances
    flap: float  # the mean, above level
    attack_down: float  # the angle of attack in mid-downstroke
    attack_up: float


AMPLITUDE, TILT, SWEEP, FLAP, ATTACK_DOWN, ATTACK_UP = range(len(Stroke._fields))  # A Stroke's places in an array.
PILOTING = Piloting(
    attitude=0.6,
    spin=1.3,
    observer=0.48,
    stroke_update=3.6,
    elevator=2.1,
    speed=0.12,
    climb=0.33,
    hover_pitch=0.66,
    nod_twist=1.15,
)
CRUISING = Stroke(amplitude=0.55, tilt=0.08, sweep=-0.02, flap=-0.01, attack_down=0.23, attack_up=0.05)
HOVERING = Stroke(amplitude=0.86, tilt=1.16, sweep=-0.06, flap=0.2, attack_down=0.37, attack_up=-0.37)
# What is added half way from a cruise to a hover.
SLOW = Stroke(amplitude=-0.13, tilt=0.55, sweep=0.02, flap=0.0, attack_down=-0.03, attack_up=-0.07)
FREEDOM = Stroke(amplitude=0.17, tilt=0.27, sweep=0.25, flap=0.13, attack_down=0.1, attack_up=0.16)
STROKES = (CRUISING, HOVERING, SLOW, FREEDOM)
CRUISE_STROKE, HOVER_STROKE, SLOW_SHIFT, STROKE_FREEDOM = range(len(STROKES))
STOWED_FLAP = -0.85  # radians from level, at which a wing is carried when it is not in use
