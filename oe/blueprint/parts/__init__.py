"""The kinds of part. Each module holds a kind's struct, how it grows and its handles."""

from oe.blueprint.parts.block import Block, Jaw
from oe.blueprint.parts.bone import Bone
from oe.blueprint.parts.chain import Chain
from oe.blueprint.parts.extremities import DigitEnd, Foot, Palm
from oe.blueprint.parts.eye import Eye
from oe.blueprint.parts.head import Head
from oe.blueprint.parts.joint import Joint
from oe.blueprint.parts.ornaments import Ear, Horn, Tooth
from oe.blueprint.parts.segment import Segment
from oe.blueprint.parts.strands import Branch, Spine, Tentacle
from oe.blueprint.parts.vanes import Fin, Wing

AnyPart = (
    Spine
    | Branch
    | Tentacle
    | Joint
    | Bone
    | Chain
    | Segment
    | Palm
    | Foot
    | DigitEnd
    | Block
    | Jaw
    | Head
    | Eye
    | Horn
    | Tooth
    | Ear
    | Wing
    | Fin
)

__all__ = [
    "AnyPart",
    "Block",
    "Bone",
    "Branch",
    "Chain",
    "DigitEnd",
    "Ear",
    "Eye",
    "Fin",
    "Foot",
    "Head",
    "Horn",
    "Jaw",
    "Joint",
    "Palm",
    "Segment",
    "Spine",
    "Tentacle",
    "Tooth",
    "Wing",
]
