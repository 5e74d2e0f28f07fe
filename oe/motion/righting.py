"""The moves with which a fallen body rolls onto its belly and stands. `benchmarks/getting_up.py` tunes them.

Times are in sqrt(h / g), for hips h high, and lengths in leg lengths, so that one set serves any body.
"""

from typing import NamedTuple


class Beat(NamedTuple):
    """One pose of a roll. Legs reach to a place measured from the hip, in the trunk's own axes."""

    upper_out: float
    upper_ahead: float
    upper_up: float
    lower_out: float  # The lower legs are those on the side that it lies on.
    lower_ahead: float
    lower_up: float
    tail_pitch: float  # Radians at each joint. Yaw and twist are mirrored for a body on its left side.
    tail_yaw: float
    neck_pitch: float
    neck_yaw: float
    twist: float


class Rise(NamedTuple):
    beat: float  # How long each pose of a roll is held.
    upright: float  # The cosine of the lean at which it stops rolling.
    gather: float  # How long it then spends bringing in its feet.
    push: float  # How long it takes to push up.
    patience: float  # How much longer it tries, before it rolls again.
    wide: float  # How much wider than usual it plants its feet,
    ahead: float  # and how much farther forward.
    tilt: float  # How fast it levels its trunk.
    centre: float  # How fast it brings its weight over its feet.


class Righting(NamedTuple):
    from_side: tuple[Beat, Beat, Beat]
    from_back: tuple[Beat, Beat, Beat]
    rise: Rise


BIPED = Righting(
    from_side=(
        Beat(1.0, -1.0, -0.38, -0.1, 1.0, 0.05, 0.58, -1.0, -0.44, -1.0, 0.97),
        Beat(-0.56, -0.05, 0.38, 1.0, 0.04, 0.54, 0.13, 0.01, -0.17, -0.85, -1.0),
        Beat(0.14, 0.74, -1.0, 0.59, -0.53, 0.79, 1.0, 0.97, 0.54, -0.64, 0.99),
    ),
    from_back=(
        Beat(-0.25, -0.55, -0.36, -1.0, 1.0, 0.86, 0.29, -0.13, 0.29, 0.11, -0.16),
        Beat(-0.45, 0.58, -0.05, 0.92, 0.85, 1.0, 0.39, -0.64, -0.69, -0.55, 1.0),
        Beat(1.0, -0.56, -0.53, 0.13, 0.45, 1.0, 0.02, 1.0, 0.8, 0.29, 0.82),
    ),
    rise=Rise(
        beat=1.61, upright=0.72, gather=1.58, push=1.5, patience=5.25, wide=0.38, ahead=0.05, tilt=0.0, centre=2.59
    ),
)
MANY_LEGGED = Righting(
    from_side=(
        Beat(1.0, -0.18, -0.81, -0.23, 1.0, -0.1, -0.23, -0.66, 1.0, -1.0, 0.76),
        Beat(0.57, 1.0, -0.09, 0.36, 0.09, 0.93, 1.0, 0.17, -0.22, -0.16, -0.28),
        Beat(-0.2, 0.49, -0.24, 0.84, -1.0, 0.23, -0.06, 0.15, 0.66, -0.11, 0.97),
    ),
    from_back=(
        Beat(-0.02, 0.19, -0.84, -0.06, 1.0, 0.84, 0.36, -1.0, 0.89, 0.08, 0.03),
        Beat(-0.48, 0.93, -1.0, 0.43, 0.74, 1.0, 0.54, 0.77, 1.0, -0.77, -0.07),
        Beat(0.44, -0.32, -0.78, 0.3, 0.56, 0.5, 0.97, 0.85, 0.92, 0.04, 0.93),
    ),
    rise=Rise(
        beat=1.67, upright=0.51, gather=1.11, push=1.82, patience=5.24, wide=0.48, ahead=-0.16, tilt=2.16, centre=0.62
    ),
)
