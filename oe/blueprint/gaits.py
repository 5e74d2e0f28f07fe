"""The gaits on foot, as data: the legs that each suits, and when each foot lands."""

from collections.abc import Sequence
from typing import NamedTuple

AUTOMATIC, CUSTOM, WALK = "auto", "custom", "walk"
FIRST_LANDING = 0.25  # of the left front foot, in strides
MOST_LEGS = 200


class Footfalls(NamedTuple):
    """Times are in strides."""

    help: str
    legs: Sequence[int]  # The numbers of legs that it suits.
    right: float = 0.5  # from a left foot's landing to its twin's
    behind: float = 0.5  # from a pair's landing to that of the pair behind
    least_duty: float = 0.11  # The least share of a stride that a foot is down.
    flex: float = 0.0  # From 0 to 1: how much the back, neck and tail work with the stride.
    paired: bool = True  # Whether every leg needs a twin.

    def lands(self, rank: int, side: int) -> float:
        """When a foot lands. `rank` counts pairs from the front, and `side` is -1 on the left."""
        return (FIRST_LANDING + rank * self.behind + (side >= 0) * self.right) % 1


ANY = range(1, MOST_LEGS)
GAITS = {
    WALK: Footfalls("It vaults over each leg, and never runs.", ANY, behind=0.55, least_duty=0.5, paired=False),
    "run": Footfalls("The legs take turns, with a flight between.", (2,), paired=False),
    "hop": Footfalls("Both hind feet push at once.", (2, 4), right=0.0, behind=0.3, flex=1.0),
    "trot": Footfalls("Diagonal feet land together.", (3, 4, 5), paired=False),
    "pace": Footfalls("The feet of one side land together.", (4,), behind=0.92, least_duty=0.25),
    "amble": Footfalls("Four even beats, with a foot always down.", (4,), behind=0.75, least_duty=0.45),
    "gallop": Footfalls("One hind foot, the other, then the front two.", (4,), right=0.23, behind=0.58, flex=1.0),
    "bound": Footfalls("The hind feet together, then the front two.", (4,), right=0.0, behind=0.55, flex=1.0),
    "tripod": Footfalls("Every other foot lands together.", ANY[5:], least_duty=0.32, paired=False),
    "wave": Footfalls("A ripple runs along the legs.", ANY[5:], behind=0.8, least_duty=0.55, paired=False),
}
GAIT_NAMES = (*GAITS, CUSTOM)
