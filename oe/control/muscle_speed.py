"""The force-velocity curve of a leg's muscles."""

from oe.core.compiler import kernel
from oe.core.vectors import Row

# A muscle that is stretched pulls this much harder, from this share of top speed.
BRAKING_GAIN, FULL_BRAKING = 0.4, 0.1
SLACKEST = 0.01  # of its strength, at any speed


@kernel
def pull_at_speed(axis: Row, torque: float, springy: bool) -> float:
    """The share of its strength with which an axis can turn the way of `torque`, at its present rate.

    It falls evenly to nothing at the muscle's top speed. A `springy` tendon, which holds some energy, recoils with
    the force that stretched it, and lets the muscle move less than the joint.
    """
    speed = (axis.rate if torque > 0 else -axis.rate) / axis.top_rate
    if speed < 0:
        return float(1 + BRAKING_GAIN * min(-speed / FULL_BRAKING, 1.0))
    recoil = axis.tendon * springy
    return float(max(1 + BRAKING_GAIN * recoil - speed * (1 - recoil), SLACKEST))
