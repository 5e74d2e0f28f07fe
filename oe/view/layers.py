"""What of a creature is shown."""

from enum import StrEnum


class Layer(StrEnum):
    SKIN = "skin"
    MUSCLE = "muscle"
    ORGANS = "organs"
    SKELETON = "skeleton"
