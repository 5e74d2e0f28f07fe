"""Replacing a part by one of another kind, in the same place."""

from typing import Any

from oe.blueprint.parts import Bone, Organ, Part, Segment
from oe.blueprint.parts.base import Seated
from oe.blueprint.parts.skeleton.bone import Limb


def as_segment(bone: Bone, form: int) -> Segment:
    return Segment(**_fields(bone, Limb), form=form, coated=True).changed(girth=bone.girth * (1.1 + bone.taper) / 2)


def as_bone(segment: Segment) -> Bone:
    return Bone(**_fields(segment, Limb)).changed(origin=None)


def with_tier_of(old: Part, new: Organ) -> Organ:
    return new.changed(**_fields(old, Seated) | {"origin": new.origin})


def _fields(part: Part, kind: type[Part]) -> dict[str, Any]:
    return {key: getattr(part, key) for key in kind.__struct_fields__}
