"""What of a creature is shown."""

from enum import StrEnum


class Layer(StrEnum):
    SKIN = "skin"
    SKELETON = "skeleton"
