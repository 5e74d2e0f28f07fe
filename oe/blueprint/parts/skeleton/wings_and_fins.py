"""Wings and fins: fans of rays with webs between them. The webs' real area is what pushes on air and water."""

import math
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np

from oe.blueprint.origin import MeshMeasures
from oe.blueprint.parameters import angle, colour, number, option, rgb, size
from oe.blueprint.parts.base import Handle, Headed, Part, Seated
from oe.blueprint.rails import Rail, Site, straight_rail
from oe.blueprint.ranges import Ranges, even_ranges
from oe.blueprint.sketch import MUSCLE, Role, Shape, Sketch, Skinning, Web
from oe.core.arrays import Array
from oe.geometry.frames import about_y, cross, heading_frame, length, turned_to, unit, vec

Covering = Literal["feathers", "skin", "film", "rays"]
WEBS: dict[Covering, Web] = {"feathers": Web.FEATHER, "skin": Web.SKIN, "film": Web.FILM, "rays": Web.RAYED}
# A wing's web weighs this much for each square metre and each metre of span, in kg/m3. Estimated from pigeons.
WING_WEB_MASS, WING_WEB_THICKNESS = 0.35, 0.003  # The thickness is a share of the span.
FIN_THICKNESS = 0.02  # of its length or its base, whichever is less
ARM = ((0, 0), (0.17, -0.045), (0.4, 0.045), (0.6, 0.035))  # Shoulder to fingertip: outwards and forwards, in spans.
ARM_GIRTHS = (1.0, 0.62, 0.42, 0.2)
FOLDED = (-1.38, 1.43, -1.53)  # Where each bone of the arm points when furled: radians forwards from outwards.
FURLED_RAY = -1.55
FIN_RAYS = 9
PLANFORM, LEADING_EDGE = (
    0.8,
    0.06,
)  # A wing's area against its span times its chord, and its front edge's lead in spans.


class Vane(Seated, frozen=True, kw_only=True):
    tint: Annotated[str, colour("Colour", "Its colour at the root.")] = "#6f8fa8"
    fringe: Annotated[str, colour("Edge", "Its colour at the edge.")] = "#26323f"

    is_sheet = True
    carries = False
    mutates_shape = True

    def sheet(
        self, sketch: Sketch, bones: list[int], roots: Array, tips: Array, web: Web, normal: Array, lifts: bool = True
    ) -> None:
        """Add webs between neighbouring rays. Feathers overlap like roof slates."""
        for k, (first, second) in enumerate(pairwise(bones)):
            corners = np.array((roots[k], tips[k], roots[k + 1], tips[k + 1]))
            other = first if web == Web.FEATHER else second
            sketch.web(first, other, corners, normal, web, (rgb(self.tint), rgb(self.fringe)), lifts)

    @staticmethod
    def plate(sketch: Sketch, bone: int, lobe: int, ends: Array, across: Array, thick: float, density: float) -> None:
        """Add a flat cone for the mass and volume of a stretch of web, `across` wide."""
        radius = min(length(across), length(ends[1] - ends[0])) / 4 + 1e-9
        inset = unit(ends[1] - ends[0]) * radius
        squash = (length(across) / 2 / radius + 1e-6, 0.64 * thick / radius)
        sketch.flesh(bone, lobe, ends + (inset, -inset), np.full(2, radius), across, squash, density=density)


class Wing(Vane, frozen=True, kw_only=True, tag="wing"):
    """A wing, which flaps about X, twists about Y and sweeps about Z. Its elbow and wrist only fold it away."""

    covering: Annotated[
        Literal["feathers", "skin", "film", "bare"],
        option("Covering", "A bird's feathers, a bat's webs, an insect's film, or nothing but the arm."),
    ] = "feathers"
    length: Annotated[float, size("Span", "From the shoulder to the tip.", "length")] = 1.3
    chord: Annotated[float, size("Chord", "From the front edge to the back, at its widest.", "length")] = 0.55
    girth: Annotated[float, size("Girth", "The radius of its arm at the shoulder.", "girth")] = 0.06
    point: Annotated[float, number("Point", "", 0, 1, "From a round tip (0) to a pointed one (1).")] = 0.4
    sweep: Annotated[float, number("Sweep", "", -0.2, 0.5, "How far back the tip lies, in spans.")] = 0.08
    lift: Annotated[float, angle("Raise", "Upwards from level, at rest.", 1.0)] = 0.35
    ranges: Ranges = Ranges(x=(-1.57, 1.2), y=(-1.0, 2.0), z=(-1.2, 1.2))

    label = "Wing"
    limb_element = "air"
    takes_mesh = True
    mesh_is_only_a_look = True
    mesh_has_root = False
    mesh_has_top = True

    @property
    def frame(self) -> Array:
        frame: Array = about_y(-self.lift) @ heading_frame(math.pi / 2, 0)
        return frame

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        placed = super().seated(parent, rail, point)
        return placed if placed.offset.any() else placed.changed(offset_x=0.7)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        back, out, up = self.frame.T

        def placed(plan: Array) -> Array:
            """Points in the creature's axes, from distances outwards and forwards in metres."""
            swept = plan[:, 1] - self.sweep * plan[:, 0] ** 2 / self.length
            points: Array = site.position + np.outer(plan[:, 0], out) - np.outer(swept, back)
            return points

        def add_bone(parent: int, start: Array, end: Array, furled: float, carried: float) -> tuple[int, float]:
            """Add a bone of the wing. Also returns the total angle that it turns through as the wing folds."""
            along = unit(end - start)
            frame = np.column_stack([cross(along, up), along, up])
            turn = furled - math.atan2(-along @ back, along @ out)
            bone = sketch.bone(parent, Role.WING, start, frame, length(end - start), -0.8 * up)
            sketch.update_bone(bone, fold=turn - carried)
            return bone, turn

        armed = self.covering != "film"
        arm = placed(np.array(ARM if armed else ARM[:2]) * (self.length, self.length * armed))
        shoulder = sketch.bone(site.bone, Role.WING, site.position, self.frame, 1e-3 * self.length, -up)
        sketch.joint(shoulder, self.ranges)
        lobe = sketch.lobe(site.lobe, 0.8 * self.girth, shell=Skinning.PARENTS if armed else Skinning.HARD)
        socket = np.array((site.position, site.position + 0.3 * self.girth * out))
        sketch.flesh(shoulder, lobe, socket, np.full(2, 0.6 * self.girth), back)
        limb = [(shoulder, 0.0)]
        for k, ends in enumerate(pairwise(arm)):
            limb.append(add_bone(limb[-1][0], *ends, FOLDED[k], limb[-1][1]))
            radii = self.girth * np.array(ARM_GIRTHS[k : k + 2]) * (1 if armed else 0.25)
            sketch.flesh(limb[-1][0], lobe, np.array(ends), radii, back, (1.15, 0.62))
            sketch.strut(limb[-1][0], *ends, 0.4 * radii[1])

        axis = np.array((site.position, placed(np.array([(self.length, 0.0)]))[0]))
        rail = straight_rail(axis, self.frame, np.full((2, 3), self.girth), shoulder, lobe)
        if self.covering == "bare":
            return rail
        roots, tips, holders = self._rays()
        roots, tips, hard = placed(roots), placed(tips), sketch.lobe(lobe, 0.0, shell=Skinning.HARD)
        widths, bones, thick = np.gradient((roots + tips) / 2, axis=0), [], WING_WEB_THICKNESS * self.length
        for k, (root, tip, holder) in enumerate(zip(roots, tips, holders, strict=True)):
            parent, carried = limb[holder + 1]
            bones.append(add_bone(parent, root, tip, FURLED_RAY if armed else FOLDED[0] - 0.1, carried)[0])
            across = sketch.bones[-1].frame[:, 0] * abs(widths[k] @ sketch.bones[-1].frame[:, 0])
            self.plate(
                sketch, bones[-1], hard, np.array((root, tip)), across, thick, WING_WEB_MASS / WING_WEB_THICKNESS
            )
            if self.covering == "skin" and holder == 2:
                finger = vec(0.22 * self.girth, length(tip - root), 0.22 * self.girth)
                sketch.fitting(bones[-1], Shape.SPIKE, root, sketch.bones[-1].frame, finger, rgb(self.fringe))
        self.sheet(sketch, bones, roots, tips, WEBS[self.covering], up)
        if self.covering == "feathers":
            for share, height in ((0.58, 1), (0.33, 2), (0.45, -1)):
                raised = roots + up * height * 0.007 * self.length
                self.sheet(
                    sketch, bones, raised, raised + (tips - roots) * share, Web.COVERT, up * np.sign(height), False
                )
        return rail

    def _rays(self) -> tuple[Array, Array, Array]:
        """From the body outwards: each ray's root and tip, in the wing's plane, and which arm bone holds it."""
        span, arm = self.length, np.array(ARM) * self.length
        if self.covering == "film":
            turn = np.linspace(0.25, np.pi - 0.25, 10)
            outwards = np.sin(turn) ** (1 + self.point)
            tips = np.column_stack([outwards * span, self.chord * (-np.cos(turn) * outwards**0.5 * 0.62 - 0.18)])
            return np.column_stack([np.zeros(10), tips[:, 1] * 0.06]), tips, np.zeros(10, int)
        if self.covering == "skin":
            along, outwards = np.array((0, 0.17, 0.4, 0.4, 0.4, 0.4)), np.array((0.0, 0.22, 0.5, 0.8, 1.0, 0.7))
            tips = np.column_stack([outwards * span, -self.chord * (1 - outwards**3) ** (0.5 + self.point)])
            tips[-1, 1], holders = 0.085 * span, np.array((0, 1, 2, 2, 2, 2))
        else:
            steps = np.linspace(0, 1, 19)
            along, outwards = 0.6 * steps**0.9, np.sin(steps * np.pi / 2) ** 1.25
            tips = np.column_stack([outwards * span, -self.chord * (1 - outwards**3) ** (0.4 + 0.7 * self.point)])
            tips[:, 1] += 0.035 * span * steps**4
            holders = np.searchsorted(arm[1:3, 0], along * span)
        return np.column_stack([along * span, np.interp(along * span, *arm.T)]), tips, holders

    def bulked(self, factor: float, at: float) -> Self:
        return self.changed(chord=self.chord * factor)

    def rotated(self, rotation: Array) -> Self:
        x, _, z = rotation @ self.frame[:, 1]
        return self.changed(lift=math.atan2(z, x))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        root = site.position + self.frame[:, 1] * 0.25 * self.length
        edge = Handle("chord", root + self.frame[:, 0] * self.chord, "Drag: chord", anchor=root, sliding=True)
        tip = Handle("tip", rail.points[-1], "Drag: span, sweep and raise   Wheel: chord")
        return [tip] if focus is None else [tip, edge]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name == "chord":
            return self.changed(chord=max(handle.reach_to(target), 0.05 * self.length))
        x, y, z = target - site.position
        span = max(math.hypot(x, z), 0.2 * self.chord)
        return self.changed(length=span, sweep=-y / span, lift=math.atan2(z, x))

    def mesh_box(self, mesh: MeshMeasures, site: Site, sketch: Sketch) -> tuple[Array, Array, Array]:
        """The mesh has the area of the wing that it stands for."""
        half, bend = self.chord * PLANFORM / mesh.cover / 2, self.frame[:, 0] * self.sweep * self.length
        return self.frame, vec(half, self.length, self.length / mesh.slender), bend

    def mesh_start(self, site: Site, box: Array) -> Array:
        start: Array = site.position + self.frame[:, 0] * (box[0] - LEADING_EDGE * self.length)
        return start

    def in_proportions_of(self, mesh: MeshMeasures) -> Self:
        chord = 2 * self.length / mesh.slender * mesh.cover / PLANFORM
        return self.changed(chord=chord, sweep=0, girth=min(self.girth, self.length / 60))


class Fin(Headed, Vane, frozen=True, kw_only=True, tag="fin"):
    """A fin, a fluke, a flipper or a bird's tail. If its joint is free, it steers and strokes."""

    covering: Annotated[Covering, option("Covering", "What it is made of.")] = "rays"
    length: Annotated[float, size("Length", "From its base to its edge.", "length")] = 0.35
    base: Annotated[float, size("Base", "How wide it is where it meets the body.", "length")] = 0.2
    fan: Annotated[float, number("Fan", "rad", -0.8, 2.4, "The angle between its outer rays.")] = 0.5
    fork: Annotated[float, number("Fork", "", -0.8, 0.7, "From rounded (below 0) to forked (above).")] = -0.25
    rake: Annotated[float, number("Rake", "", -0.9, 0.9, "How much shorter its last ray is than its first.")] = 0.0
    sweep: Annotated[float, angle("Sweep", "How far its rays lean backwards.", 1.2)] = 0.0
    heading: Annotated[float, angle("Heading", "Outwards from pointing straight ahead.")] = math.pi / 2
    pitch: Annotated[float, angle("Pitch", "Upwards from level.")] = 0.0
    roll: Annotated[float, angle("Roll", "About its own length.")] = 0.0
    ranges: Ranges = even_ranges(50, 45, 0)

    label = "Fin"
    limb_element = "water"
    takes_mesh = True

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        placed = super().seated(parent, rail, point)
        if self.frame[1, 1] < -0.9 and placed.at < 0.2:  # One that trails goes on the very end.
            return placed.changed(at=0, offset_x=0, offset_y=0, offset_z=0)
        buried = not self.heading and self.frame[2, 1] * placed.offset_z < -0.3
        return placed.changed(pitch=-self.pitch) if buried else placed

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame, (side, out, normal) = self.frame, self.frame.T
        ahead, places = side * (1 if side @ vec(0, 1, 0.1) > 0 else -1), np.linspace(1, -1, FIN_RAYS)
        turns = places * self.fan / 2 - self.sweep
        reach = (1 - max(self.fork, 0) * (1 - places**2) + min(self.fork, 0) * places**2) * self.length
        reach *= 1 - abs(self.rake) * (1 - np.sign(self.rake) * places) / 2
        roots = site.position + np.outer(places, ahead) * self.base / 2
        tips = roots + (np.outer(np.cos(turns), out) + np.outer(np.sin(turns), ahead)) * reach[:, None]
        bone = sketch.bone(site.bone, Role.FIN, site.position, frame, self.length, -normal)
        sketch.joint(bone, self.ranges)
        web, lobe = WEBS[self.covering], sketch.lobe(site.lobe, 0.0, shell=Skinning.HARD)
        self.sheet(sketch, [bone] * FIN_RAYS, roots, tips, Web.FLESH if web == Web.SKIN else web, normal)
        density = WING_WEB_MASS / WING_WEB_THICKNESS if self.covering == "feathers" else MUSCLE
        thick = FIN_THICKNESS * min(self.length, self.base)
        for k in (1, 4, 7):
            across = (roots[k - 1] + tips[k - 1] - roots[k + 1] - tips[k + 1]) * 0.7
            self.plate(sketch, bone, lobe, np.array((roots[k], tips[k])), across, thick, density)
        axis = np.array((site.position, site.position + out * self.length))
        return straight_rail(axis, frame, np.full((2, 3), 0.1 * self.base), bone, lobe)

    def bulked(self, factor: float, at: float) -> Self:
        return self.scaled(factor, factor)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        edge = site.position + self.frame[:, 0] * self.base / 2
        tip = Handle("tip", rail.points[-1], "Drag: stretch and aim   Wheel: size", planar=rail.is_central)
        return [] if focus is None else [tip, Handle("base", edge, "Drag: base", anchor=site.position, sliding=True)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name == "base":
            return self.changed(base=max(2 * handle.reach_to(target), 0.03 * self.length))
        reach = target - site.position
        aimed = self.rotated(turned_to(self.frame, unit(reach)) @ self.frame.T)
        return aimed.changed(length=max(length(reach), 0.05 * self.base))

    def mesh_box(self, mesh: MeshMeasures, site: Site, sketch: Sketch) -> tuple[Array, Array, Array]:
        return self.frame, vec(self.base / 2, self.length, self.base / 2), np.zeros(3)

    def in_proportions_of(self, mesh: MeshMeasures) -> Self:
        return self.changed(base=2 * self.length / mesh.slender, fan=0, fork=0, rake=0, sweep=0)
