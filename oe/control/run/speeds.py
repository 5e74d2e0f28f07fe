"""What the kernels share with code that must load without the compiler."""

SWING_TIME = 0.32  # The part of a swing's time that is the same for any leg, in sqrt(L / g).
FLAT_OUT = 0.9  # Full effort asks for its estimated top speed over 1 minus this, which is far more than it can do.


def effort_share(effort: float) -> float:
    """The share of the way from a walk to its top speed that an effort asks for."""
    return effort / (1 - FLAT_OUT * effort**12)
