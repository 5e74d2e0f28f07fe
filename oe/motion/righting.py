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
        Beat(1.0, -1.0, -1.0, -0.12, 1.0, -1.0, 0.22, -1.0, -0.06, -0.92, 1.0),
        Beat(0.19, 0.72, -0.44, 1.0, -0.43, 0.88, -0.29, 0.21, 0.68, -0.26, -0.61),
        Beat(-0.29, 1.0, -0.85, 0.49, -1.0, 0.35, 0.21, 0.2, 1.0, -0.64, 0.16),
    ),
    from_back=(
        Beat(-0.76, -0.21, -1.0, -1.0, 1.0, 0.62, 0.21, -0.59, 0.74, -0.08, 0.51),
        Beat(-0.52, 0.82, -0.39, 0.32, 0.35, 0.8, 0.14, 0.46, -0.32, -1.0, 0.35),
        Beat(0.88, -0.56, -1.0, 0.12, 0.7, 1.0, -0.17, 0.12, 0.9, -0.14, 0.57),
    ),
    rise=Rise(
        beat=2.3, upright=0.62, gather=2.01, push=1.5, patience=3.43, wide=0.2, ahead=-0.0, tilt=1.65, centre=2.42
    ),
)
MANY_LEGGED = Righting(
    (
        Beat(0.9, -0.9, -0.9, -0.04, 0.9, -0.84, -0.09, -0.6, 0.22, -0.6, 0.39),
        Beat(0.24, 0.66, -0.39, 0.74, -0.13, 0.62, 0.03, 0.05, 0.6, 0.6, -0.53),
        Beat(-0.24, 0.68, -0.8, 0.71, -0.44, 0.56, 0.6, 0.23, 0.6, 0.28, 0.6),
    ),
    (
        Beat(0.08, -0.58, -0.89, -0.2, 0.9, 0.38, 0.5, -0.6, 0.31, -0.6, 0.56),
        Beat(-0.64, 0.9, -0.15, 0.16, 0.55, 0.86, 0.32, 0.6, 0.13, -0.6, 0.6),
        Beat(0.9, -0.48, -0.61, 0.29, 0.51, 0.9, 0.38, 0.49, 0.6, 0.17, 0.6),
    ),
    Rise(2.5, 0.55, 2.0, 3.0, 3.0, 0.35, 0.0, 1.5, 1.0),
)
