"""What every builder of random creatures shares: a random generator, a list of parts, heads, coats and names."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat, Pattern, patterned_coat
from oe.blueprint.edits.coat_edits import hex_colour
from oe.blueprint.parts import Ear, Eye, Head, Horn, Part, Spine
from oe.blueprint.parts.skeleton.paths import PathPoint

SYLLABLES = ("ka", "lo", "mi", "thu", "ra", "zen", "bo", "qui", "sa", "dro", "vel", "nu", "pi", "gor", "fe", "yl")
ENDINGS = ("dor", "pod", "ling", "saur", "back", "snout", "shank", "horn")
PATTERNS: tuple[Pattern, ...] = ("base", "stripes", "spots", "patches")
P = TypeVar("P", bound=Part)


class BodyBuilder:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.parts: list[Part] = []

    def between(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def happens(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def add(self, kind: type[P], parent: int, **values: Any) -> int:
        make: Any = kind
        self.parts.append(make(id=len(self.parts) + 1, parent=parent, **values).changed(**values))
        return len(self.parts)

    def so_far(self) -> Blueprint:
        return Blueprint(name="Unnamed", parts=tuple(self.parts))

    def finished(self, scale: Callable[[], float]) -> Blueprint:
        syllables = "".join(self.rng.choice(SYLLABLES, 2)) + str(self.rng.choice(ENDINGS))
        return edits.scale(self.so_far().changed(name=syllables.capitalize(), coat=self.coat()), scale())

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.between(math.log(low), math.log(high)))

    def body(self, outline: Sequence[tuple[float, float, float]], width: float, **values: Any) -> Spine:
        """Add the spine, through points that are each (forward, height, girth)."""
        points = tuple(PathPoint(y=0, z=0, girth=1).changed(y=y, z=z, girth=g, width=width) for y, z, g in outline)
        self.parts.append(spine := Spine(id=1, points=points).changed(**values))
        return spine

    def vane_colours(self) -> dict[str, str]:
        hue = self.between(0, 1)
        return {"tint": hex_colour(hue, 0.6, 0.75), "fringe": hex_colour(hue + 0.08, 0.45, self.between(0.2, 1))}

    def head(self, neck: float, swell: tuple[float, float] = (1.25, 1.8), ornate: bool = True) -> None:
        girth = neck * self.between(*swell)
        teeth = int(self.rng.integers(3, 8)) if self.happens(0.35) else 0
        shape = {"length": girth * self.between(0.8, 2.3), "snout": self.between(0.35, 0.75)}
        head = self.add(Head, 1, girth=girth, width=self.between(0.8, 1.15), teeth=teeth, **shape)
        iris = hex_colour(self.between(0, 0.6), 0.75, 0.85)
        eye = {"girth": girth * self.between(0.25, 0.4), "brow": self.between(0.7, 1.2), "iris": iris}
        self.add(Eye, head, at=0.15, offset_x=0.7, offset_y=0.22, offset_z=0.42, **eye)
        if ornate and self.happens(0.45):
            ear = {"length": girth * self.between(0.8, 1.7), "girth": girth * self.between(0.28, 0.45)}
            self.add(Ear, head, at=0, offset_x=0.6, offset_y=-0.3, offset_z=0.55, spread=self.between(0.3, 1.3), **ear)
        if ornate and self.happens(0.45):
            horn = {"length": girth * self.between(0.9, 2.6), "girth": 0.22 * girth, "curve": self.between(-0.4, 0.5)}
            self.add(
                Horn, head, at=0.05, offset_x=0.35, offset_z=0.78, lean=self.between(-0.2, 0.9), spread=0.35, **horn
            )

    def coat(self) -> Coat:
        hue, saturation = self.between(0, 1), self.between(0.35, 0.65)
        back = hex_colour(hue, saturation, self.between(0.5, 0.8))
        belly = hex_colour(self.between(0.08, 0.16), self.between(0.1, 0.3), 0.93)
        marks = hex_colour(hue + self.between(-0.12, 0.12), saturation + 0.1, self.between(0.15, 0.35))
        pattern = PATTERNS[self.rng.choice(len(PATTERNS), p=(0.1, 0.35, 0.3, 0.25))]
        return patterned_coat(back, belly, pattern, marks, self.between(10, 26))
