"""How far a joint may turn about each axis, and the class of joint that those ranges make."""

import math
from typing import Annotated, Self

from msgspec import Meta

from oe.blueprint.parameters import Record, number, option, tidy
from oe.core.errors import InputError

AXES = "xyz"
WIDEST = math.pi  # The most that one axis may sweep, from its low stop to its high one.
ROUNDING = 1e-4
Span = tuple[Annotated[float, Meta(ge=-WIDEST - ROUNDING, le=0)], Annotated[float, Meta(ge=0, le=WIDEST + ROUNDING)]]
LOCKED = (0.0, 0.0)
CLASS_AXES = {"A": "z", "B": "x", "C": "xz", "D": "xyz"}
CLASS_NAMES = {"fused": "fused", "A": "elbow", "B": "sideways hinge", "C": "shoulder", "D": "ball, with twist"}
USUAL_SWING, USUAL_TWIST = math.radians(60), math.radians(30)


class Ranges(Record, frozen=True, kw_only=True):
    """The low and high stop about each axis of the bone, in radians from the rest pose. Y is along the bone."""

    fused: Annotated[bool, option("Fused", "A fused joint keeps its ranges but does not move.")] = False
    x: Span = LOCKED
    y: Span = LOCKED
    z: Span = LOCKED
    stiffness: Annotated[float, number("Stiffness", "", -1, 1, "1 is rigid. Below 0 it is looser and weaker.")] = 0.0
    lever: Annotated[
        float, number("Lever", "", 0.5, 2, "How far from the joint its muscle pulls. Longer is stronger and slower.")
    ] = 1.0

    def __post_init__(self) -> None:
        for axis in AXES:
            low, high = getattr(self, axis)
            if high - low > WIDEST + ROUNDING:
                raise ValueError(f"The range about {axis} is {math.degrees(high - low):.0f} degrees; the most is 180")

    @property
    def spans(self) -> tuple[Span, Span, Span]:
        """The ranges in force, which are all zero if the joint is fused."""
        return (LOCKED, LOCKED, LOCKED) if self.fused else (self.x, self.y, self.z)

    @property
    def joint_class(self) -> str:
        x, y, z = (high > low for low, high in self.spans)
        return "D" if y else "C" if x and z else "B" if x else "A" if z else "fused"

    def with_stop(self, axis: int, end: int, angle: float) -> Self:
        """Move the low (`end` 0) or high (1) stop. It stays on its side of rest, within 180 degrees of the other."""
        if not math.isfinite(angle):
            raise InputError("A joint's stop must be a finite angle.")
        low, high = getattr(self, AXES[axis])
        if end:
            high = tidy(min(max(angle, 0), low + WIDEST))
        else:
            low = tidy(max(min(angle, 0), high - WIDEST))
        return self.changed(fused=False, **{AXES[axis]: (low, high)})

    def as_class(self, joint_class: str, openness: float = 1.0) -> Self:
        """Open and lock axes to make a class. A newly opened axis gets `openness` times the usual range."""
        if joint_class == "fused":
            return self.changed(fused=True)
        spans = {}
        for axis in AXES:
            half = tidy((USUAL_TWIST if axis == "y" else USUAL_SWING) * openness)
            opened = getattr(self, axis) if getattr(self, axis) != LOCKED else (-half, half)
            spans[axis] = opened if axis in CLASS_AXES[joint_class] else LOCKED
        return self.changed(fused=False, **spans)


def even_ranges(x: float = 0, y: float = 0, z: float = 0) -> Ranges:
    """Ranges that reach the given degrees on either side of rest."""
    spans = [(tidy(-math.radians(half)), tidy(math.radians(half))) for half in (x, y, z)]
    return Ranges(x=spans[0], y=spans[1], z=spans[2])


class Override(Record, frozen=True, kw_only=True):
    """One joint of a joint run that does not follow the shared ranges. Joints count from 1."""

    joint: Annotated[int, Meta(ge=1, le=1000)]
    ranges: Ranges
