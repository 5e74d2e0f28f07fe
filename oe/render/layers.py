"""What of a creature is shown, and how."""

from enum import StrEnum


class Layer(StrEnum):
    SKIN = "skin"
    MUSCLE = "muscle"
    ORGANS = "organs"
    SKELETON = "skeleton"


class Style(StrEnum):
    NATURAL = "natural"
    PLATED = "plated"
