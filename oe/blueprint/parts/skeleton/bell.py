"""A hollow bell or mantle of muscle, which squeezes out the water that it holds."""

import math
from typing import Annotated, Self

import numpy as np

from oe.blueprint.parameters import angle, number, size
from oe.blueprint.parts.base import Handle, Headed, Part, Seated
from oe.blueprint.parts.tissues import Muscle
from oe.blueprint.rails import Rail, Site, straight_rail
from oe.blueprint.sketch import Role, Shape, Sketch, Tissue
from oe.core.arrays import Array
from oe.geometry.frames import cross, length, turned_to, unit

RIBS, RIB_BONES, CONES_A_BONE = 12, 2, 3
RIB_OVERLAP = 1.9  # A rib's width, against its share of the way round.
WIDEST_AT = 0.68  # of its length, if it narrows to its opening
RIM_SQUEEZE, MIDDLE_SQUEEZE = 0.36, 0.16  # The shares of their radii that the rim and the middle lose in a full pulse.
JELLY, BRAWN = 1030.0, 0.3  # Its density in kg/m3, and the usual share of it that is muscle.
STATIONS = RIB_BONES * CONES_A_BONE + 1


class Bell(Headed, Seated, frozen=True, kw_only=True, tag="bell"):
    """A dome of ribs, which starts at its crown and opens along its Y. The ribs fold inwards as it pulses."""

    length: Annotated[float, size("Depth", "From its crown to its opening.", "length")] = 0.4
    girth: Annotated[float, size("Girth", "Its greatest radius.", "length")] = 0.42
    opening: Annotated[
        float, number("Opening", "", 0.25, 1, "Against its girth. Below 0.45 it is a funnel: fast, and reversible.")
    ] = 0.95
    wall: Annotated[float, number("Wall", "", 0.08, 0.4, "How thick it is, against its girth.")] = 0.16
    muscle: Muscle = 1.0
    heading: Annotated[float, angle("Heading", "Outwards from opening straight ahead.")] = 0.0
    pitch: Annotated[float, angle("Pitch", "Upwards from opening level.")] = math.pi
    roll: Annotated[float, angle("Roll", "About its own length.")] = 0.0

    label = "Bell"
    mutates_shape = True
    end_snap = 0.2
    depth = 1.0

    @property
    def is_bilateral(self) -> bool:
        """Each rib is a bone with no mirror image, so both halves of its skin must be meshed."""
        return False

    def outline(self, squeezed: bool = False) -> tuple[Array, Array]:
        """Stations along the middle of its wall: how far each is from the crown, and from the axis."""
        widest = WIDEST_AT + (1 - WIDEST_AT) * self.opening**4
        steps = np.linspace(0, 1, STATIONS)
        turns = 0.22 + steps * (math.acos(1 - 1 / widest) - 0.22)
        along = widest * (1 - np.cos(turns))
        narrowing = (1 - self.opening) * (np.maximum(along - widest, 0) / max(1 - widest, 1e-6)) ** 2
        radii = self.girth * (np.sin(np.minimum(turns, math.pi / 2)) - narrowing)
        squeezes = np.interp(steps, (0, 0.5, 1), (0, MIDDLE_SQUEEZE, RIM_SQUEEZE))
        return along * self.length, radii * (1 - squeezes * squeezed)

    def cavity(self, squeezed: bool = False) -> float:
        """The volume of water that it holds, in m3."""
        along, radii = self.outline(squeezed)
        inner = np.maximum(radii - self.wall * self.girth / 2, 0) ** 2
        return float(math.pi * np.diff(along) @ (inner[1:] + inner[:-1]) / 2)

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        """It opens towards its parent's start, so that it drives a body head first."""
        placed = super().seated(parent, rail, point)
        placed = placed.changed(at=0, offset_x=0, offset_y=0, offset_z=0) if placed.at < self.end_snap else placed
        return placed._aimed(-rail.site(placed.at).frame[:, 1])

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame, (along, radii), thick = self.frame, self.outline(), self.wall * self.girth / 2
        across, axis, upward = frame.T
        crown = site.position - axis * min(float(site.radii.min()), 0.3 * self.length)  # It caps the flesh there.
        flesh = {"tissue": Tissue.FILLED, "brawn": min(BRAWN * self.muscle, 0.9)}
        hub = sketch.bone(site.bone, Role.SPINE, crown, frame, self.length, 0.6 * axis, **flesh)
        lobe, cap = sketch.lobe(site.lobe, thick), crown + axis * along[0]
        disc = np.array((cap - across * 0.1 * thick, cap + across * 0.1 * thick))
        sketch.flesh(
            hub,
            lobe,
            disc,
            np.full(2, 1.6 * radii[0]),
            axis,
            ((thick + 0.5 * along[1]) / (1.6 * radii[0]), 1),
            density=JELLY,
        )
        for turn in np.arange(RIBS) * 2 * math.pi / RIBS:
            outward = across * math.sin(turn) + upward * math.cos(turn)
            self._add_rib(sketch, hub, sketch.lobe(lobe, thick), crown, outward, flesh)
        depths = np.linspace(along[0], self.length, 2 * STATIONS)
        reach = np.interp(depths, along, radii) + thick
        return straight_rail(crown + np.outer(depths, axis), frame, np.column_stack([reach] * 3), hub, lobe)

    def _add_rib(
        self, sketch: Sketch, hub: int, lobe: int, crown: Array, outward: Array, flesh: dict[str, float]
    ) -> None:
        axis, (along, radii), (_, narrowed) = self.frame[:, 1], self.outline(), self.outline(squeezed=True)
        points, round_it = crown + np.outer(along, axis) + np.outer(radii, outward), cross(outward, axis)
        thicknesses = self.wall * self.girth / 2 * np.linspace(1, 0.6, STATIONS)
        bone, folded = hub, 0.0
        for first in range(0, STATIONS - 1, CONES_A_BONE):
            last = first + CONES_A_BONE
            chord, span = unit(points[last] - points[first]), length(points[last] - points[first])
            frame = np.column_stack([cross(chord, round_it), chord, round_it])
            # Its turn about Z, towards the axis, by which it spans the squeezed outline.
            slope, squeezed = (math.asin(np.clip((of[last] - of[first]) / span, -1, 1)) for of in (radii, narrowed))
            bone = sketch.bone(bone, Role.SPINE, points[first], frame, span, 0.6 * axis - 0.3 * outward, **flesh)
            sketch.update_bone(bone, fold=slope - squeezed - folded)
            folded = slope - squeezed
            sketch.skeleton_piece(bone, Shape.LONG_BONE, points[first], frame, span, 0.3 * thicknesses[last])
            for k in range(first, last):
                own, widths = slice(k, k + 2), RIB_OVERLAP * math.pi * radii[k : k + 2] / RIBS
                squashes = np.maximum(widths / thicknesses[own], 1)
                warp = (0.0, 0.0, 0.0, float(np.clip(np.log(squashes[1] / squashes[0]), -0.4, 0.4)))
                sketch.flesh(bone, lobe, points[own], thicknesses[own], round_it, (squashes.mean(), 1), warp, JELLY)

    def _aimed(self, direction: Array) -> Self:
        return self.rotated(turned_to(self.frame, unit(direction)) @ self.frame.T)

    def bulked(self, factor: float, at: float) -> Self:
        return self.changed(girth=self.girth * factor)

    def with_muscle(self, start: float, end: float, factor: float) -> Self:
        return self.changed(muscle=self.muscle * factor)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        mouth, middle, up = rail.points[-1], rail.site(0.55).position, self.frame[:, 2]
        tip = Handle("tip", mouth, "Drag: deepen and aim   Wheel: girth", planar=rail.is_central)
        girth = Handle("girth", middle + up * self.girth, "Drag: girth", anchor=middle, sliding=True)
        rim = Handle("opening", mouth + up * self.opening * self.girth, "Drag: opening", anchor=mouth, sliding=True)
        return [tip] if focus is None else [tip, girth, rim]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name == "girth":
            return self.changed(girth=max(handle.reach_to(target), 0.05 * self.length))
        if handle.name == "opening":
            return self.changed(opening=handle.reach_to(target) / self.girth)
        reach = length(target - site.position)
        depth = reach + min(float(site.radii.min()), reach * 0.3 / 0.7)
        return self._aimed(target - site.position).changed(length=max(depth, 0.2 * self.girth))
