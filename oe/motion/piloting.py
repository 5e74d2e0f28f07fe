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


PILOTING = Piloting(0.5, 1.7, 0.33, 2.8, 2.3, 0.13, 0.3, 0.8, 0.07, 0.02, 0.8)
CRUISING = Stroke(0.45, 0.12, 0.0, 0.03, 0.23, 0.03)
HOVERING = Stroke(0.98, 0.93, 0.0, 0.08, 0.35, -0.33)
FREEDOM = Stroke(0.3, 0.33, 0.28, 0.09, 0.12, 0.17)
