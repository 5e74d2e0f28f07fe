"""A joint: a pivot on the skeleton that a bone can be put on."""

from typing import Self

from oe.blueprint.parts.base import Handle, Part, Seated
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site, point_rail
from oe.blueprint.ranges import Ranges, even_ranges
from oe.blueprint.sketch import Role, Shape, Sketch, Tissue
from oe.core.arrays import Array
from oe.geometry.frames import length, limb_frame, vec

LIMB_END_SNAP = 0.3
# A joint's ball, against its parent's girth.
BALL_SHARE = {Role.SPINE: 0.17, Role.HEAD: 0.17, Role.JAW: 0.3, Role.FOOT: 0.25, Role.HAND: 0.25}
CARTILAGE = (0.36, 0.62, 0.66)


class Joint(Seated, frozen=True, kw_only=True, tag="joint"):
    ranges: Ranges = even_ranges(x=50, z=75)

    label = "Joint"
    is_joint = True
    is_limb_joint = True
    can_be_bulked = False
    limb_element = "land"
    thumbnail = Thumbnail(skeleton=True)
    carries = False
    has_surface = False
    depth = 0.7

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        along_centre = rail.is_central and rail.locate(point)[0] < 1 - LIMB_END_SNAP / 2
        if not parent.needs_joint or parent.is_block or along_centre:
            return super().seated(parent, rail, point)
        # On a limb a joint goes in line with the bone, and most drops mean its end.
        at, _ = rail.locate(point)
        at = 1.0 if at > 1 - LIMB_END_SNAP else at
        return self.seated_at(parent, at, vec(0, 0, 0))

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame, carrier = limb_frame(0, 0, 0), sketch.bones[site.bone]
        share = BALL_SHARE.get(carrier.role, 0.75 if carrier.tissue != Tissue.SHELLED else 0.2)
        room = min(site.radii.tolist())
        radius = room * share
        sketch.bare_joint(site.position, frame, self.ranges)
        sketch.fitting(site.bone, Shape.BALL, site.position, frame, vec(radius, radius, radius), CARTILAGE, inner=True)
        drawn = sketch.drawn_at.get(site.bone)
        if drawn is not None and length(site.position - drawn) > 2 * radius:
            sketch.strut(site.bone, drawn, site.position, 0.7 * radius)
        return point_rail(site, frame, room)._replace(joint=(self.id, self.ranges))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        return [Handle("seat", site.position, "Drag: move the joint over the body   Click: show its ranges")]
