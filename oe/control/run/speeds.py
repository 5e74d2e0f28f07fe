"""From the controls to a speed on foot. The autopilot calls these as they are, and the kernels compile them."""

FLAT_OUT = 0.6  # Full effort asks for its estimated top speed over 1 minus this, which is more than it can do.


def effort_share(effort: float) -> float:
    """The share of the way from a walk to its top speed that an effort asks for."""
    return effort / (1 - FLAT_OUT * effort**4)
