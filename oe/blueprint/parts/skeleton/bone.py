"""A limb bone with its flesh. It points in the creature's own axes, so legs stay down when the spine bends."""

import math
from functools import lru_cache
from typing import Annotated, NamedTuple, Self

import numpy as np

from oe.blueprint.parameters import angle, number, option, size
from oe.blueprint.parts.base import Attached, Handle
from oe.blueprint.parts.tissues import LIMB_MUSCLE, Muscle, Tendon, muscle_swelling
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site, straight_rail
from oe.blueprint.sketch import Role, Shape, Sketch, Tissue
from oe.core.arrays import Array
from oe.geometry import frames
from oe.geometry.frames import vec

FILLET = 0.9  # into the body, as a share of the bone's girth
KNUCKLE = 0.35  # into another limb bone
BELLY_PROFILE = (0.0, 1.0, 0.45, 0.0)  # A muscle is fullest near its origin.
MUSCLE_PROFILE = (0.8, 1.2, 1.05, 0.5)  # More muscle shows most in its belly.
LIMB_CORE = 0.36  # The radius of the bone itself, against that of the usual flesh round it.
NEXT_BEND = 0.7  # radians between a new bone and the one above it
STRAIGHT_SINE, BENT_SINE = 0.05, 0.3  # Between these, the plane of a bend goes from meaningless to clear.


Taper = Annotated[float, number("Taper", "", 0.05, 3, "The radius at the tip, against that at the joint.")]


class Limb(Attached, frozen=True, kw_only=True):
    """What bones and chains share: they sit on a joint, and are aimed by dragging their tip."""

    length: Annotated[float, size("Length", "From its joint to its tip.", "length")] = 0.3
    girth: Annotated[float, size("Girth", "The radius of its flesh at the joint.", "girth")] = 0.06
    swing: Annotated[float, angle("Swing", "Forwards from hanging straight down.")] = 0.0
    spread: Annotated[float, angle("Spread", "Outwards from hanging straight down.")] = 0.0
    roll: Annotated[float, angle("Roll", "About its own length. This turns the axes of its joint.")] = 0.0
    auto_roll: Annotated[
        bool, option("Hinge follows", "While you drag, keep the joint's Z axis square to the bend, like an elbow.")
    ] = True
    tendon: Tendon = 1.0

    needs_joint = True
    has_free_end = True

    @property
    def frame(self) -> Array:
        return frames.limb_frame(self.swing, self.spread, self.roll)

    @property
    def limb_axis(self) -> Array:
        return self.frame[:, 1]

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        hint = "Drag: stretch and aim   Shift-drag: leave the foot in place   Wheel: bulk"
        return [Handle("tip", rail.points[-1], hint)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        reach = target - site.position
        return self.turned(frames.turned_to(self.frame, frames.unit(reach))).changed(length=frames.length(reach))

    def turned(self, frame: Array) -> Self:
        swing, spread, roll = frames.limb_angles(frame)
        return self.changed(swing=swing, spread=spread, roll=roll)

    def rotated(self, rotation: Array) -> Self:
        return self.turned(rotation @ self.frame)

    def continuing(self, above: "Limb", girth: float) -> Self:
        """A copy to go on the end of the limb `above`: as long as that, and bent back as a knee is."""
        bend = -NEXT_BEND if above.frame[1, 1] >= 0 else NEXT_BEND
        return self.turned(frames.about_x(bend) @ above.frame).changed(length=above.length, girth=girth)

    def squared_to(self, neighbour: Array, most: float) -> Self:
        """A copy rolled by at most `most` radians, so that Z is square to its bend against a neighbouring bone."""
        frame = self.frame
        normal = frames.cross(neighbour, frame[:, 1])
        clarity = float(frames.smoothstep(STRAIGHT_SINE, BENT_SINE, np.array(frames.length(normal))))
        error = frames.wrap_angle(2 * math.atan2(normal @ frame[:, 0], normal @ frame[:, 2])) / 2
        step = min(max(error, -most * clarity), most * clarity)
        return self.turned(frame @ frames.about_y(step)) if self.auto_roll and abs(step) > 1e-5 else self

    def start_lobe(self, site: Site, sketch: Sketch) -> int:
        on_limb = sketch.bones[site.bone].role in (Role.LIMB, Role.FOOT, Role.HAND)
        return sketch.lobe(site.lobe, self.girth * (KNUCKLE if on_limb else FILLET))

    @staticmethod
    def pale_side(site: Site) -> Array:
        """The direction in which a limb's skin is pale: underneath, and towards the body."""
        out = round(float(site.position[0] / site.radii[0]), 3)
        return vec(-math.copysign(0.62, out) if out else 0, 0, -0.3)


class Bone(Limb, frozen=True, kw_only=True, tag="bone"):
    taper: Taper = 0.7
    bulge: Annotated[float, number("Bulge", "", -0.3, 1, "How much its flesh swells between the ends.")] = 0.12
    width: Annotated[float, number("Width", "", 0.2, 2.5, "Its thickness along the hinge, against its girth.")] = 0.85
    muscle: Muscle = 1.0

    label = "Bone"
    mutates_shape = True
    thumbnail = Thumbnail(skeleton=True)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        assert site.joint
        frame, form = self.frame, _form_of(self)
        points, tissue = (
            site.position + form.offsets,
            {"tissue": Tissue.WRAPPED, "brawn": form.brawn, "core": form.core},
        )
        pale = self.pale_side(site)
        bone = sketch.bone(site.bone, Role.LIMB, site.position, frame, self.length, pale, **tissue, tendon=self.tendon)
        sketch.joint(bone, site.joint[1], owner=site.joint[0])
        lobe = self.start_lobe(site, sketch)
        sketch.flesh(bone, lobe, points, form.reaches[:, 0], frame[:, 0], (1.0, self.width))
        sketch.skeleton_piece(bone, Shape.LONG_BONE, site.position, frame, self.length, form.drawn_radius)
        return straight_rail(points, frame, form.reaches, bone, lobe)

    def with_muscle(self, start: float, end: float, factor: float) -> Self:
        return self.changed(muscle=self.muscle * factor)


class _Form(NamedTuple):
    """All of a bone that does not depend on its seat. It is kept, so that dragging the trunk regrows limbs quickly."""

    offsets: Array  # (4, 3): from its joint to each station
    reaches: Array  # (4, 3): of its flesh there
    brawn: Array
    core: float
    drawn_radius: float


@lru_cache(maxsize=256)
def _form_of(bone: Bone) -> _Form:
    at = np.arange(4) / 3
    radii = bone.girth * (1 + (bone.taper - 1) * at) * (1 + bone.bulge * np.array(BELLY_PROFILE))
    core, thinnest = LIMB_CORE * radii.mean(), radii.min()
    swelling, brawn = muscle_swelling(np.array(bone.muscle), LIMB_MUSCLE)
    radii = radii * swelling ** np.array(MUSCLE_PROFILE)
    offsets, reaches = np.outer(at * bone.length, bone.frame[:, 1]), np.outer(radii, (1, 1, bone.width))
    return _Form(offsets, reaches, brawn, core, 0.62 * min(thinnest, radii.min(), bone.length / 4))
