"""Places inside a body that suit organs: along its belly, and in its head."""

from typing import NamedTuple

import numpy as np

from oe.arrays import Array
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import AnyOrgan, Block, Head, Jaw, Segment
from oe.blueprint.parts.base import Seated
from oe.geometry.frames import cross, length, unit, vec

ROOMY = 0.6  # The belly is wherever the trunk has this share of its greatest radius.
STEPS = 41


class Station(NamedTuple):
    part: int
    at: float
    axes: Array  # The body's right, front and back, as columns, in the part's own axes.

    def holding(self, organ: AnyOrgan, right: float = 0.0, ahead: float = 0.0, up: float = 0.0) -> AnyOrgan:
        """Offsets are in the radii of the flesh."""
        offset = self.axes @ vec(abs(right), ahead, up)
        x, y, z = unit(offset) if organ.superficial else offset
        sides = "both" if organ.tier.paired or not right else "right" if right > 0 else "left"
        return organ.changed(parent=self.part, at=self.at, offset_x=x, offset_y=y, offset_z=z, sides=sides)


class Stations:
    def __init__(self, blueprint: Blueprint) -> None:
        self._layout = layout = lay_out(blueprint)
        spine = layout.rails[blueprint.spine.id]
        self._ahead = unit(spine.points[-1] - spine.points[0] + vec(0, 1e-9, 0))
        central = [part for part in blueprint.parts if layout.is_central(part.id) and len(layout.copies[part.id]) == 1]
        ats, found = np.linspace(0, 1, STEPS), []
        for part in (blueprint.spine, *(part for part in central if isinstance(part, Segment))):
            sites = [layout.rails[part.id].site(at) for at in ats]
            steps = np.linalg.norm(np.gradient([site.position for site in sites], axis=0), axis=1)
            for at, site, step in zip(ats, sites, steps, strict=True):
                found.append((site.position @ self._ahead, part.id, at, np.sqrt(site.radii[0] * site.radii[2]), step))
        _, parts, places, radii, lengths = np.array(sorted(found)).T
        roomy = radii > ROOMY * radii.max()
        self._belly, volumes = np.column_stack([parts, places])[roomy], (radii**2 * lengths + 1e-30)[roomy]
        self._shares = np.cumsum(volumes) / volumes.sum()

        fore = [
            child for child in blueprint.children(blueprint.spine.id) if isinstance(child, Seated) and child.at > 0.85
        ]
        carried = [part for root in fore for part in blueprint.branch(root.id) if part in central]
        heads = [p for p in carried if isinstance(p, Head | Block | Segment) and not isinstance(p, Jaw)]
        self._heads = [part.id for part in heads if not (isinstance(part, Block) and part.bare)]
        self._spine = blueprint.spine.id

    def belly(self, share: float) -> Station:
        """From 0 at its rear to 1 at its front, by volume."""
        part, at = self._belly[min(int(self._shares.searchsorted(share)), len(self._belly) - 1)]
        return self._station(int(part), float(at))

    @property
    def skull(self) -> Station:
        if not self._heads:
            return self._station(self._spine, 0.92)
        rails = self._layout.rails
        part = max(self._heads, key=lambda k: rails[k].radii.prod(1).max())
        return self._station(part, 0.1 if len(rails[part].at) == 4 else 0.45)

    @property
    def snout(self) -> Station:
        neck = self._layout.rails[self._spine].points[-1]
        ends = [(length(self._layout.rails[k].points[-1] - neck), k) for k in self._heads]
        return self._station(max(ends, default=(0, self._spine))[1], 1.0)

    def _station(self, part: int, at: float) -> Station:
        frame = self._layout.rails[part].site(at).frame
        ahead = frame[:, 1] * (1 if frame[:, 1] @ (self._ahead + vec(0, 0.5, 0)) >= 0 else -1)
        axes = frame.T @ np.column_stack([vec(1, 0, 0), ahead, cross(vec(1, 0, 0), ahead)])
        return Station(part, at, axes.round())
