"""A limit on the wheel's rate.

Panda3D reports each small movement on a trackpad as a whole notch, and a swipe sends up to 120 of them a second.
"""

NOTCHES_A_SECOND = 10.0  # About what a finger gives a real wheel.
BURST = 3.0  # notches that count at once, after a rest


class WheelLimit:
    def __init__(self) -> None:
        self._allowance, self._time = BURST, 0.0

    def allows(self, time: float) -> bool:
        """Whether a notch at this time, in seconds, counts."""
        self._allowance = min(self._allowance + max(time - self._time, 0) * NOTCHES_A_SECOND, BURST)
        self._time = time
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True
