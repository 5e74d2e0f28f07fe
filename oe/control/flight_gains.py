"""The few numbers by which any body flies. `benchmarks/tune_flight.py` searches for them."""

from typing import NamedTuple


class Piloting(NamedTuple):
    """Rates are in wingbeats a second."""

    attitude: float  # how fast a wrong attitude is turned out
    spin: float  # how fast a wrong spin is
    learning: float  # how fast it allows for forces that it did not expect
    restroking: float  # how fast the stroke changes
    elevator: float  # how far the tail turns against a wrong spin
    speed: float  # how fast a wrong speed is put right
    climb: float  # and a wrong rate of climb
    hover_pitch: float  # of the body, in radians
    nod_damping: float  # how hard the wings sweep against a nod's speed
    nod_stiffness: float  # and against the nod itself
    nod_twist: float  # the share of a nod that their twist cancels


class Stroke(NamedTuple):
    """How one wing beats, in radians."""

    amplitude: float
    tilt: float  # of its plane, from upright to level
    sweep: float  # the mean, ahead of where it balances
    flap: float  # the mean, above level
    attack_down: float  # the angle of attack in mid-downstroke
    attack_up: float


PILOTING = Piloting(0.6, 1.3, 0.4, 3.4, 2.1, 0.12, 0.33, 0.95, 0.06, 0.025, 1.15)
CRUISING = Stroke(0.55, 0.08, -0.02, -0.01, 0.23, 0.05)
HOVERING = Stroke(0.85, 1.02, -0.07, 0.13, 0.37, -0.37)
FREEDOM = Stroke(0.22, 0.32, 0.26, 0.12, 0.12, 0.18)
STOWED_FLAP = -0.85  # radians from level, at which a wing is carried when it is not in use
