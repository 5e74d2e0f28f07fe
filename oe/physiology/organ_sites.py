"""Places inside a body that suit organs: along its belly, and in its head."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Eye, Head, Jaw, Organ
from oe.core.arrays import Array
from oe.geometry.frames import cross, unit, vec

ROOMY = 0.6  # The belly is wherever the trunk has this share of its greatest radius.
STEPS = 41


class OrganSite(NamedTuple):
    part: int
    at: float
    axes: Array  # The body's right, front and back, as columns, in the part's own axes.

    def holding(self, organ: Organ, right: float = 0.0, ahead: float = 0.0, up: float = 0.0) -> Organ:
        """The organ, moved to this site. Offsets are in the radii of the flesh."""
        offset = self.axes @ vec(abs(right), ahead, up)
        x, y, z = unit(offset) if organ.superficial else offset
        sides = "both" if organ.tier.paired or not right else "right" if right > 0 else "left"
        return organ.changed(parent=self.part, at=self.at, offset_x=x, offset_y=y, offset_z=z, sides=sides)


class OrganSites:
    """The sites in one body. The head is wherever the eyes are, or with none, at the front of the spine."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._layout = layout = lay_out(blueprint)
        spine, self._spine = layout.rails[blueprint.root.id], blueprint.root.id
        single = [p for p in blueprint.parts if layout.is_central(p.id) and len(layout.copies[p.id]) == 1]
        central = [p for p in single if p.carries]
        eyes = [part for part in blueprint.parts if isinstance(part, Eye) and blueprint.part(part.parent) in central]
        backwards = bool(eyes) and eyes[0].parent == self._spine and eyes[0].at < 0.5
        self._ahead = unit(spine.points[-1] - spine.points[0] + vec(0, 1e-9, 0)) * (-1 if backwards else 1)
        neck = spine.points[0 if backwards else -1]

        def reach(part: int) -> float:
            return float((layout.rails[part].points[-1] - neck) @ unit(self._ahead + vec(0, 0.5, 0)))

        skulls = [p.id for p in central if (p.is_skull or p.has_shell) and not p.is_bare]
        heads = [k for k in skulls if reach(k) > 0 and not isinstance(blueprint.part(k), Jaw)]
        thickest = max(heads, key=lambda k: layout.rails[k].radii.prod(1).max(), default=self._spine)
        skull = eyes[0].parent if eyes else thickest
        if skull == self._spine:
            self.skull = self._site(skull, min(max(eyes[0].at, 0.08), 0.92) if eyes else 0.92)
        else:
            self.skull = self._site(skull, 0.1 if isinstance(blueprint.part(skull), Head) else 0.45)
        self.snout = self._site(max(heads, key=reach), 1) if heads else self._site(self._spine, float(not backwards))
        trunk = [p.id for p in central if p.can_be_trunk and p.id not in (skull, self._spine)]
        self._belly, self._shares = self._measure([self._spine, *trunk])

    def belly(self, share: float) -> OrganSite:
        """The site at a share of the belly's volume, from 0 at its rear to 1 at its front."""
        part, at = self._belly[min(int(self._shares.searchsorted(share)), len(self._belly) - 1)]
        return self._site(int(part), float(at))

    def _measure(self, trunk: list[int]) -> tuple[Array, Array]:
        ats, found = np.linspace(0, 1, STEPS), []
        for part in trunk:
            sites = [self._layout.rails[part].site(at) for at in ats]
            steps = np.linalg.norm(np.gradient([site.position for site in sites], axis=0), axis=1)
            for at, site, step in zip(ats, sites, steps, strict=True):
                found.append((site.position @ self._ahead, part, at, np.sqrt(site.radii[0] * site.radii[2]), step))
        _, parts, places, radii, lengths = np.array(sorted(found)).T
        roomy = radii > ROOMY * radii.max()
        volumes = (radii**2 * lengths + 1e-30)[roomy]
        return np.column_stack([parts, places])[roomy], np.cumsum(volumes) / volumes.sum()

    def _site(self, part: int, at: float) -> OrganSite:
        frame = self._layout.rails[part].site(at).frame
        ahead = frame[:, 1] * (1 if frame[:, 1] @ (self._ahead + vec(0, 0.5, 0)) >= 0 else -1)
        axes = frame.T @ np.column_stack([vec(1, 0, 0), ahead, cross(vec(1, 0, 0), ahead)])
        return OrganSite(part, at, axes.round())
