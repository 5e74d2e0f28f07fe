"""A chain: a limb of many small bones, whose joints are a joint run with one shared setting."""

from typing import Annotated, Self

import numpy as np

from oe.blueprint.parameters import angle, number
from oe.blueprint.parts.base import Handle
from oe.blueprint.parts.skeleton.bone import LIMB_CORE, Limb, Taper
from oe.blueprint.parts.skeleton.joint_runs import Stiffer, TailMoves, TailShare, add_run_joint
from oe.blueprint.parts.tissues import LIMB_MUSCLE, Muscle, muscle_swelling
from oe.blueprint.rails import Rail, Site
from oe.blueprint.ranges import Override, Ranges, even_ranges
from oe.blueprint.sketch import Role, Shape, Sketch, Tissue
from oe.core.arrays import Array
from oe.geometry.frames import about_z


class Chain(Limb, frozen=True, kw_only=True, tag="chain"):
    taper: Taper = 0.7
    bones: Annotated[int, number("Bones", "", 2, 40, "How many bones the chain has.")] = 8
    curl: Annotated[float, angle("Curl", "How far it bends from root to tip.", 4.5)] = 0.8
    muscle: Muscle = 1.0
    ranges: Ranges = even_ranges(15, 8, 20)
    overrides: tuple[Override, ...] = ()
    stiffer: Stiffer = ()
    tail: TailShare = 0.0
    tail_motion: TailMoves = "sway"

    label = "Chain"
    mutates_shape = True

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        assert site.joint
        # An arc whose chord is the limb's own aim and length, so that the tip is where it was dragged.
        aim, turns = self.frame, np.linspace(-0.5, 0.5, self.bones) * self.curl
        frames = np.array([aim @ about_z(turn) for turn in turns])
        span = self.length / np.cos(turns).sum()
        points = site.position + np.vstack([np.zeros(3), np.cumsum(frames[:, :, 1] * span, axis=0)])
        at = np.linspace(0, 1, self.bones + 1)
        swelling, brawn = muscle_swelling(np.array(self.muscle), LIMB_MUSCLE)
        radii = self.girth * (1 + (self.taper - 1) * at) * swelling
        lobe, pale = self.start_lobe(site, sketch), self.pale_side(site)
        bones = [site.bone]
        for k, frame in enumerate(frames):
            bone = sketch.bone(bones[-1], Role.LIMB, points[k], frame, span, pale)
            core = LIMB_CORE * radii[k] / swelling
            sketch.update_bone(bone, tissue=Tissue.WRAPPED, brawn=brawn, core=core, tendon=self.tendon)
            add_run_joint(self, sketch, bone, k)
            if not k:
                sketch.joint(bone, site.joint[1], owner=site.joint[0])
            sketch.flesh(bone, lobe, points[k : k + 2], radii[k : k + 2], frame[:, 0])
            bone_radius = 0.5 * min(radii[k] / max(swelling, 1), span)
            sketch.skeleton_piece(bone, Shape.LONG_BONE, points[k], frame, span, bone_radius)
            bones.append(bone)
        return Rail(at, points, np.array([*frames, frames[-1]]), np.outer(radii, (1, 1, 1)), tuple(bones[1:]), lobe)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        found = super().handles(site, rail, focus)
        if focus is not None:
            chord_middle = (rail.points[0] + rail.points[-1]) / 2
            found.append(Handle("curl", rail.site(0.5).position, "Drag: curl the chain", anchor=chord_middle))
        return found

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        if handle.name != "curl":
            return super().dragged(handle, target, site)
        sagitta = (target - site.position) @ self.frame[:, 0]
        return self.changed(curl=4 * np.arctan(2 * sagitta / self.length) * (1 - 1 / self.bones))

    def squared_to(self, neighbour: Array, most: float) -> Self:
        return self  # Its roll sets the plane of its curl, which the player chose.

    def with_muscle(self, start: float, end: float, factor: float) -> Self:
        return self.changed(muscle=self.muscle * factor)
