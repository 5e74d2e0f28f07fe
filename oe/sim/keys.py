"""The controls that a player holds."""

from typing import NamedTuple


class Keys(NamedTuple):
    """As the movers' columns of the same names."""

    forward: float = 0.0
    sideways: float = 0.0
    turn: float = 0.0
    rise: float = 0.0
    effort: float = 0.0
    bite: float = 0.0
