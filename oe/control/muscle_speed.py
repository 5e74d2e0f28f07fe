"""The force-velocity curve of a leg's muscles."""

from oe.core.compiler import kernel
from oe.core.vectors import Row

BRAKING_GAIN, FULL_BRAKING = (
    0.4,
    0.1,
)  # A muscle that is stretched pulls this much harder, from this share of top speed.
SLACKEST = 0.02  # of its strength, at any speed


@kernel
def pull_at_speed(axis: Row, torque: float, springy: bool) -> float:
    """The share of its strength with which an axis can turn the way of `torque`, at its present rate.

    It falls evenly to nothing at the muscle's top speed. With a `springy` tendon the muscle moves less than the joint.
    """
    speed = (axis.rate if torque > 0 else -axis.rate) / axis.top_rate
    if speed < 0:
        return float(1 + BRAKING_GAIN * min(-speed / FULL_BRAKING, 1.0))
    return float(max(1 - speed * (1 - axis.tendon * springy), SLACKEST))
