"""Random crawlers and swimmers. Each is drawn about 1 m long, and scaled at the end."""

import math

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts import Eye, Fin, Tentacle
from oe.blueprint.parts.skeleton.paths import PathPoint
from oe.blueprint.ranges import Ranges, even_ranges
from oe.search.generators.builder import BodyBuilder

CRAWLER_LENGTHS, SWIMMER_LENGTHS = (0.25, 4.0), (0.15, 6.0)  # metres
UPRIGHT = math.pi / 2


class LeglessBuilder(BodyBuilder):
    def crawler(self) -> Blueprint:
        """A snake, a worm, a stout slug, or a dome on tentacles."""
        kind = self.rng.choice(("snake", "worm", "slug", "arms"), p=(0.35, 0.2, 0.2, 0.25))
        if kind == "arms":
            self.dome_on_arms()
            return self.finished(lambda: self.log_uniform(CRAWLER_LENGTHS[0], 2.0))
        girth = self.between(0.055, 0.09) if kind == "slug" else self.between(0.018, 0.042)
        tail, neck = self.between(0.15, 0.35) if kind != "worm" else 0.7, self.between(0.55, 0.85)
        shares = zip((0, 0.25, 0.55, 0.85, 1), (tail, self.between(0.7, 0.95), 1, 0.9, neck), strict=True)
        outline = [(y, girth * share, girth * share) for y, share in shares]
        outline[-1] = (1, girth * self.between(1, 2.5 if kind == "snake" else 1.2), girth * neck)
        width = self.between(1.1, 1.6) if kind == "slug" else self.between(0.9, 1.25)
        bones = int(self.rng.integers(30, 70))
        ranges = even_ranges(10, 3, self.between(12, 20))
        self.body(outline, width, bones=bones, boneless=bool(kind != "snake"), ranges=ranges)
        self.head(girth * neck, (1.1, 1.5), ornate=kind != "worm")
        return self.finished(lambda: self.log_uniform(*CRAWLER_LENGTHS))

    def dome_on_arms(self) -> None:
        girth, height, thick = self.between(0.09, 0.14), self.between(0.06, 0.2), self.between(0.03, 0.045)
        self.body([(0, girth, girth), (0, girth + height, girth * self.between(0.7, 1.1))], 1, bones=8, boneless=True)
        reach = self.between(0.35, 0.5)
        path = ((0, 0, 1), (0.35, -0.3, 0.8), (0.7, -0.5, 0.5), (1, -0.45, 0.22))
        points = tuple(PathPoint(y=y * reach, z=z * girth, girth=share * thick) for y, z, share in path)
        count, suckers = int(self.rng.integers(5, 9)), self.between(0, 0.8)
        self.add(Tentacle, 1, at=0, offset_z=-0.7, symmetry="radial", count=count, points=points, suckers=suckers)
        self.add(Eye, 1, at=0.8, offset_x=0.5, offset_z=-0.75, girth=0.3 * girth, forward=0)

    def swimmer(self) -> Blueprint:
        """A fish, a whale, an eel, a body that flies on flippers, or a squid."""
        kind = self.rng.choice(("fish", "whale", "eel", "flippers", "squid"), p=(0.35, 0.2, 0.15, 0.15, 0.15))
        girth = self.between(*{"eel": (0.028, 0.045), "fish": (0.09, 0.2)}.get(kind, (0.09, 0.15)))
        width = self.between(*{"fish": (0.45, 0.8), "eel": (0.6, 0.9), "flippers": (1.1, 1.7)}.get(kind, (0.85, 1.1)))
        tail = self.between(0.5, 0.7) if kind == "squid" else self.between(0.16, 0.3)
        shares = ((0, tail), (0.25, self.between(0.5, 0.8)), (self.between(0.5, 0.7), 1), (0.9, 0.7))
        self.body(
            [(y, 0.3, girth * share) for y, share in shares],
            width,
            bones=int(self.rng.integers(20, 40)),
            density=self.between(985, 1035),
            ranges=even_ranges(self.between(6, 11), 2, self.between(8, 14)),
        )
        self.head(0.7 * girth * min(width, 1) ** 0.5, (1.0, 1.15), ornate=False)
        look = {**self.vane_colours(), "covering": "rays" if kind in ("fish", "eel") else "skin"}
        if kind == "squid":
            self.trailing_arms(girth * tail)
        elif kind != "flippers" and (kind != "eel" or self.happens(0.5)):
            shape = {"length": self.between(0.16, 0.3), "fan": self.between(0.9, 2.1), "fork": self.between(-0.3, 0.6)}
            shape["length"] *= 0.5 if kind == "eel" else 1
            hinge, roll = even_ranges(35) if self.happens(0.7) else Ranges(), 0 if kind == "whale" else UPRIGHT
            aim = {"heading": 0, "pitch": math.pi, "roll": roll}
            self.add(Fin, 1, at=0, base=1.5 * girth * tail, ranges=hinge, **aim, **shape, **look)
        if kind == "flippers" or self.happens(0.8):
            size = self.between(0.35, 0.6) if kind == "flippers" else girth * self.between(0.9, 1.5)
            base = size * self.between(0.3, 0.45)
            shape = {"length": size, "base": base, "sweep": self.between(0.1, 0.6), "rake": 0.2}
            fan = self.between(0.3, 0.7) if look["covering"] == "rays" else -0.12
            at = self.between(0.7, 0.9)
            self.add(Fin, 1, at=at, offset_x=0.8, offset_z=-0.3, pitch=-0.2, fan=fan, **shape, **look)
        if self.happens(0.7):
            size = girth * self.between(0.7, 1.3)
            shape = {"length": size, "base": self.between(0.12, 0.3), "rake": 0.55, "sweep": 0.6}
            at = self.between(0.35, 0.65)
            aim = {"heading": 0, "pitch": UPRIGHT, "roll": UPRIGHT}
            self.add(Fin, 1, at=at, offset_z=0.8, fan=0.1, ranges=Ranges(), **aim, **shape, **look)
        return self.finished(lambda: self.log_uniform(*SWIMMER_LENGTHS))

    def trailing_arms(self, girth: float) -> None:
        reach, thick = self.between(0.5, 0.85), girth * self.between(0.4, 0.55)
        flare = (0.1 * reach, -reach)
        points = tuple(
            PathPoint(x=flare[0] * t, y=flare[1] * t, z=0, girth=thick * (1 - 0.7 * t))
            for t in np.linspace(0, 1, 3).tolist()
        )
        count = 2 * int(self.rng.integers(2, 5))
        self.add(Tentacle, 1, at=0, offset_x=0.6, symmetry="radial", count=count, points=points)
