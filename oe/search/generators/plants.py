"""Random plants and fungi. One seed always gives one species."""

from collections.abc import Callable
from typing import Any

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.coat_edits import hex_colour
from oe.blueprint.parts import Blossom, Bough, Foliage, Fungus, Ground, Stem
from oe.blueprint.parts.foliage import Bloom, Leaf
from oe.blueprint.parts.plants import LAST_CODE
from oe.mods.catalogue import load_catalogue
from oe.search.generators.builder import SYLLABLES, BodyBuilder

BARKS = ("#7a5c42", "#5c4838", "#8c7c6c", "#9c6840", "#d8d4c8", "#4c4444")
LAYOUTS = ("alternate", "opposite", "whorled", "clumped")


class PlantBuilder(BodyBuilder):
    def build(self, seed: int) -> Blueprint:
        """A random plant. Neighbouring seeds give different growth habits."""
        habits: list[tuple[str, Callable[[], float]]] = [
            ("wood", self._broadleaf),
            ("bloom", self._herb),
            ("palm", self._palm),
            ("cap", self._toadstool),
            ("fir", self._conifer),
            ("berry", self._bush),
            ("spine", self._succulent),
            ("willow", self._weeper),
            ("fern", self._fern),
            ("sedge", self._grass),
            ("shelf", self._stump),
            ("cane", self._canes),
            ("bottle", self._bottle_tree),
        ]
        ending, habit = habits[seed % len(habits)]
        self._hue, self._bark = self.between(0.2, 0.4), self._one_of(*BARKS)
        self.add(Ground, 0)
        height, fungal = habit(), ending in ("cap", "shelf")
        roots = {
            "plot": height / 6,
            "depth": height * self.between(0.15, 0.4),
            "spread": height * self.between(0.35, 0.6),
        }
        self.parts[0] = self.parts[0].changed(**roots, threads="mycelium" if fungal else "roots", code=self._code())
        return self.so_far().changed(name=("".join(self.rng.choice(SYLLABLES, 2)) + ending).capitalize())

    def _one_of(self, *options: Any) -> Any:
        return options[int(self.rng.integers(len(options)))]

    def _count(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def _code(self) -> int:
        return self._count(0, LAST_CODE)

    def _leaf(self, widths: tuple[float, float] = (0.2, 0.45), showy: float = 0.3, **values: float) -> Leaf:
        lobes = self._one_of(0, 0, 3, 4, 7) * (widths[1] > 0.2)
        along = np.linspace(0, 1, 29 if lobes else 11)
        out = self.between(*widths) * np.sin(np.pi * along ** self.between(0.6, 1.4)).clip(0) ** self.between(0.6, 1.1)
        out *= 1 - self.between(0.25, 0.6) * np.sin(np.pi * lobes * along) ** 2
        right = np.column_stack([out, along]).round(3).tolist()
        hue = self._one_of(0.0, 0.05, 0.11, 0.5, 0.78, 0.92) if self.happens(showy) else self._hue
        tint = hex_colour(hue, self.between(0.55, 0.8), self.between(0.45, 0.68))
        fringe = hex_colour(hue + (0.07 if hue < 0.15 else -0.06), 0.65, 0.82)
        outline = (*((x, y) for x, y in right), *((-x, y) for x, y in right[-2:0:-1]))
        return Leaf(outline=outline, tint=tint, fringe=fringe).changed(**values)

    def _bloom(self, cones: bool = False, ripe: float = 0.3) -> Bloom:
        roots = (item.pieces[0] for item in load_catalogue().items.values())
        stock = [root.bloom for root in roots if isinstance(root, Blossom) and not root.origin]
        bloom: Bloom = self._one_of(*(bloom for bloom in stock if ("cone" in bloom.fruits) == cones))
        if cones:
            return bloom
        hue = self.between(0.58, 1.16)
        colours = {"tint": hex_colour(hue, self.between(0.25, 0.85), 0.97), "throat": hex_colour(hue + 0.08, 0.8, 0.85)}
        return bloom.changed(**colours, fruit=self._count(0, 2), ripe=float(self.happens(ripe)))

    def _trunk(self, height: float, stoutness: float, parent: int = 1, **values: Any) -> int:
        bark = "flecked" if self._bark == BARKS[4] else "furrowed"
        looks = {"tint": self._bark, "bark": bark, "lean": self.between(-0.08, 0.08)}
        usual = {"at": 0, "length": height, "girth": height * stoutness, "code": self._code(), **looks}
        return self.add(Stem, parent, **(usual | values))

    def _boughs(self, parent: int, start: float, **values: Any) -> None:
        self.add(Bough, parent, **{"at": (start + 1) / 2, "extent": 1 - start, "tint": self._bark, **values})

    def _broadleaf(self) -> float:
        height, reach = self.between(4, 9), self.between(0.35, 0.62)
        trunk = self._trunk(
            height,
            self.between(0.028, 0.055),
            gnarl=self.between(0.1, 0.7),
            taper=0.15,
            section=self._one_of("round", "buttressed"),
        )
        shape = {
            "outline": "round",
            "layout": self._one_of(*LAYOUTS[:3]),
            "tilt": self.between(0.8, 1.35),
            "droop": self.between(-0.4, 0.1),
        }
        flowers = {"flowering": self._one_of(0, 0.35, 0.7), "bloom": self._bloom(), "bloom_size": 0.022 * height}
        self._boughs(
            trunk,
            self.between(0.3, 0.5),
            length=reach * height,
            many=self._count(14, 22),
            twigs=5,
            leaves=9,
            leaf_size=0.05 * height,
            leaf=self._leaf(showy=0.45),
            **shape,
            **flowers,
        )
        return height

    def _conifer(self) -> float:
        height = self.between(5, 12)
        trunk, self._hue = self._trunk(height, 0.022, gnarl=0.05, taper=0.05, lean=0), self.between(0.3, 0.5)
        shape = {
            "outline": "conical",
            "layout": "whorled",
            "tilt": self.between(1.2, 1.9),
            "droop": self.between(-0.3, 0.15),
        }
        cones = {"flowering": 0.04, "bloom": self._bloom(True), "bloom_size": 0.018 * height}
        self._boughs(
            trunk,
            self.between(0.12, 0.35),
            length=self.between(0.2, 0.36) * height,
            many=self._count(60, 85),
            forks=1,
            twigs=7,
            leaves=14,
            leaf_size=0.045 * height,
            leaf=self._leaf((0.09, 0.14), 0.1),
            **shape,
            **cones,
        )
        return height

    def _palm(self) -> float:
        height = self.between(2, 7)
        trunk = self._trunk(
            height,
            self.between(0.1, 0.17) / height**0.7,
            bark="ringed",
            taper=0.7,
            curve=self.between(-0.5, 0.5),
            lean=self.between(-0.25, 0.25),
            gnarl=0.05,
        )
        reach = self.between(1.7, 2.8)
        self._boughs(
            trunk,
            1,
            habit="frond",
            length=reach,
            many=self._count(14, 24),
            forks=0,
            tilt=self.between(1.3, 1.9),
            droop=self.between(-0.1, 0.2),
            leaves=26,
            leaf_size=reach * self.between(0.22, 0.34),
            leaf=self._leaf((0.05, 0.1), 0.1),
            tint="#7c9440",
        )
        self.add(
            Blossom, trunk, at=0.96, extent=0.04, many=7, length=0.17, stalk=1, tilt=1.7, bloom=self._bloom(ripe=1)
        )
        return height + reach / 2

    def _weeper(self) -> float:
        height = self.between(4, 7)
        trunk, leaf = self._trunk(height, 0.045, gnarl=0.6, taper=0.2), self._leaf((0.1, 0.19))
        self._boughs(
            trunk,
            0.6,
            length=0.4 * height,
            many=9,
            forks=1,
            leaves=8,
            leaf=leaf,
            leaf_size=0.05 * height,
            outline="round",
        )
        flowers = {"flowering": self._one_of(0, 0.6), "bloom": self._bloom(ripe=0), "bloom_size": 0.022 * height}
        self._boughs(
            trunk,
            0.72,
            habit="vine",
            length=0.95 * height,
            many=self._count(36, 54),
            tilt=0.7,
            droop=self.between(-0.3, -0.15),
            forks=1,
            twigs=4,
            leaves=22,
            leaf=leaf,
            leaf_size=0.05 * height,
            thickness=0.7,
            **flowers,
        )
        return height

    def _bottle_tree(self) -> float:
        height = self.between(3, 6)
        trunk = self._trunk(
            height, self.between(0.07, 0.11), belly=self.between(0.2, 0.9), taper=0.5, bark="smooth", gnarl=0.15
        )
        self._boughs(
            trunk,
            1,
            length=height * self.between(0.4, 0.6),
            many=self._count(10, 15),
            tilt=1.6,
            droop=-0.35,
            thickness=2,
            twigs=4,
            leaves=9,
            leaf=self._leaf(),
            leaf_size=0.055 * height,
        )
        return 1.4 * height

    def _bush(self) -> float:
        height = self.between(0.7, 1.6)
        flowers = {"flowering": self.between(0.15, 0.3), "bloom": self._bloom(ripe=0.4), "bloom_size": 0.06 * height}
        self.add(
            Bough,
            1,
            length=height,
            many=self._count(10, 16),
            tilt=self.between(0.8, 1.3),
            twigs=4,
            leaves=8,
            leaf=self._leaf(showy=0.15),
            leaf_size=0.11 * height,
            tint=self._bark,
            code=self._code(),
            **flowers,
        )
        return 1.3 * height

    def _herb(self) -> float:
        height, leaf = self.between(0.4, 1.1), self._leaf(showy=0.1, arch=0.45)
        self.add(
            Foliage,
            1,
            length=height * self.between(0.35, 0.55),
            many=self._count(7, 14),
            tilt=1.2,
            leaf=leaf,
            code=self._code(),
        )
        flowers = {"flowering": 1, "bloom": self._bloom(ripe=0), "bloom_size": height * self.between(0.11, 0.17)}
        self.add(
            Bough,
            1,
            habit="grassy",
            length=height,
            many=self._count(3, 7),
            tilt=0.5,
            forks=0,
            droop=-0.1,
            leaves=self._count(0, 5),
            leaf=leaf,
            leaf_size=0.2 * height,
            tint=leaf.tint,
            thickness=1.4,
            code=self._code(),
            **flowers,
        )
        return height

    def _grass(self) -> float:
        height, leaf = self.between(0.6, 1.8), self._leaf((0.012, 0.09), 0.5, arch=self.between(0.3, 0.7))
        many = 0.9 / leaf.half_width * self.between(1.5, 3)
        self.add(Foliage, 1, length=height, many=many, tilt=self.between(0.4, 1.0), leaf=leaf, code=self._code())
        plume = self._bloom(ripe=0).changed(cluster=self._one_of("spike", "umbel", "hanging", "ball"))
        self.add(
            Blossom,
            1,
            length=0.09 * height,
            many=self._count(4, 9),
            stalk=12,
            tilt=0.45,
            bloom=plume,
            code=self._code(),
        )
        return 1.3 * height

    def _fern(self) -> float:
        reach, parent = self.between(0.8, 1.6), 1
        if tall := self.happens(0.4):
            parent = self._trunk(reach * self.between(0.6, 1.3), 0.08, taper=0.85, gnarl=0.2)
        self.add(
            Bough,
            parent,
            habit="frond",
            length=reach,
            many=self._count(11, 17),
            tilt=1.3 if tall else 1.0,
            forks=1,
            twigs=11,
            droop=self.between(0, 0.25),
            leaves=6,
            leaf=self._leaf((0.16, 0.2), 0.15),
            leaf_size=0.06 * reach,
            tint="#5c7430",
            code=self._code(),
        )
        return reach * (1 + tall)

    def _succulent(self) -> float:
        height, tint = self.between(0.6, 2.5), hex_colour(self.between(0.27, 0.45), 0.45, 0.58)
        looks = {
            "tissue": "green",
            "bark": "smooth",
            "tint": tint,
            "taper": 0.9,
            "gnarl": 0.03,
            "section": self._one_of("fluted", "fluted", "square"),
        }
        form = self._one_of("column", "barrel", "paddles")
        if form == "paddles":
            looks |= {"section": "round", "width": 0.35, "taper": 0.5, "belly": 1.7}
        stoutness = {"column": 0.08, "barrel": 0.36, "paddles": 0.13}[form]
        height *= 0.4 if form == "barrel" else 1
        stems, girth = [self._trunk(height, stoutness, **{"belly": 0.35 * (form == "barrel"), **looks})], 0.075 * height
        for k in range(self._count(2, 4) * (form != "barrel")):
            side = {
                "spread": 0.5 * (-1) ** k * (k > 1),
                "lean": 0.6 * (-1) ** k,
                "curve": -1.0 * (-1) ** k * (form == "column"),
            }
            stems.append(
                self.add(
                    Stem,
                    stems[0],
                    at=self.between(0.3, 0.5) + 0.4 * (form == "paddles"),
                    length=0.55 * height,
                    girth=girth,
                    **looks,
                    **side,
                )
            )
        bloom = self._bloom(ripe=0).changed(cluster="single")
        for stem in stems:
            self.add(
                Blossom,
                stem,
                at=1,
                many=3,
                length=1.2 * girth,
                stalk=1.2 + 4 * (form == "barrel"),
                tilt=0.9,
                bloom=bloom,
            )
        return height

    def _canes(self) -> float:
        height = self.between(2.5, 5)
        leaf = self._leaf((0.08, 0.13), 0.15)
        tint = hex_colour(self.between(0.1, 0.3), 0.6, 0.7)
        for k in range(self._count(4, 7)):
            x, z = 0.45 * k**0.5 * np.cos(2.4 * k), 0.45 * k**0.5 * np.sin(2.4 * k)
            cane = self._trunk(
                height * self.between(0.6, 1),
                0.013,
                bark="ringed",
                tissue="green",
                tint=tint,
                gnarl=0.03,
                taper=0.4,
                offset_x=x,
                offset_z=z,
                spread=0.12 * x,
                lean=0.12 * z,
            )
            self._boughs(
                cane,
                0.45,
                habit="grassy",
                length=0.2 * height,
                many=12,
                forks=1,
                twigs=3,
                droop=0.2,
                leaves=4,
                leaf=leaf,
                leaf_size=0.07 * height,
                tint=tint,
            )
        return height

    def _fungal_colours(self) -> dict[str, str]:
        hue = self._one_of(0.0, 0.05, 0.1, 0.56, 0.76) + self.between(-0.02, 0.02)
        return {
            "tint": hex_colour(hue, self.between(0.5, 0.85), self.between(0.55, 0.85)),
            "fringe": hex_colour(hue + 0.06, 0.45, 0.95),
        }

    def _toadstool(self) -> float:
        height = self.between(0.15, 0.4)
        cap = {"dome": self.between(-0.4, 1.5), "spots": self._one_of(0, 0.8), **self._fungal_colours()}
        stalk = self._trunk(
            height,
            self.between(0.06, 0.13),
            tissue="fungus",
            bark="smooth",
            tint="#f0e8d4",
            taper=0.6,
            curve=self.between(-0.3, 0.3),
        )
        self.add(Fungus, stalk, at=1, length=height * self.between(0.35, 0.6), **cap)
        self.add(Fungus, 1, many=self._count(4, 9), extent=1, length=0.18 * height, stalk=2.4, code=self._code(), **cap)
        return 1.3 * height

    def _stump(self) -> float:
        height = self.between(0.6, 1.2)
        trunk = self._trunk(height, self.between(0.15, 0.22), taper=0.7, section="buttressed", gnarl=0.4)
        self.add(
            Fungus,
            trunk,
            form="bracket",
            at=0.55,
            extent=0.75,
            many=self._count(10, 22),
            layout=self._one_of("alternate", "clumped"),
            length=height * self.between(0.09, 0.15),
            dome=self.between(0.3, 1.4),
            **self._fungal_colours(),
        )
        self.add(
            Fungus,
            1,
            form="puffball",
            many=9,
            extent=1,
            length=0.07 * height,
            spots=0.7,
            tint="#e8dcc0",
            fringe="#c8b490",
            code=self._code(),
        )
        return height
