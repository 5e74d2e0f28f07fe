"""The kinds of part. Each module holds a kind's struct, how it grows and its handles."""

from oe.blueprint.parts.bone import Bone
from oe.blueprint.parts.chain import Chain
from oe.blueprint.parts.eye import Eye
from oe.blueprint.parts.foot import Foot
from oe.blueprint.parts.head import Head
from oe.blueprint.parts.joint import Joint
from oe.blueprint.parts.ornaments import Ear, Horn
from oe.blueprint.parts.spine import Spine

AnyPart = Spine | Joint | Bone | Chain | Head | Foot | Eye | Horn | Ear

__all__ = ["AnyPart", "Bone", "Chain", "Ear", "Eye", "Foot", "Head", "Horn", "Joint", "Spine"]
