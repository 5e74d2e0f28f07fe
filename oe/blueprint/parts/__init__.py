"""The kinds of part. Each module holds a kind's struct, how it grows and its handles."""

from oe.blueprint.parts.detail import Detail
from oe.blueprint.parts.eye import Eye
from oe.blueprint.parts.links import FreeLink, Link, Pin, Solid
from oe.blueprint.parts.organs import (
    Brain,
    BroodSac,
    Filter,
    Gill,
    Gland,
    Intestine,
    Liver,
    Lung,
    Mouth,
    Nostril,
    Organ,
    Pump,
    Stomach,
    Tracheae,
    Transfer,
    Tube,
    Vent,
)
from oe.blueprint.parts.ornaments import Ear, Horn, Tooth
from oe.blueprint.parts.plants import Blossom, Bough, Foliage, Fungus, Ground, Stem
from oe.blueprint.parts.sensor import Sensor
from oe.blueprint.parts.skeleton.block import Block, Jaw
from oe.blueprint.parts.skeleton.bone import Bone
from oe.blueprint.parts.skeleton.chain import Chain
from oe.blueprint.parts.skeleton.extremities import DigitEnd, Foot, Palm
from oe.blueprint.parts.skeleton.head import Head
from oe.blueprint.parts.skeleton.joint import Joint
from oe.blueprint.parts.skeleton.segment import Segment
from oe.blueprint.parts.skeleton.strands import Branch, Spine, Tentacle
from oe.blueprint.parts.skeleton.wings_and_fins import Fin, Wing
from oe.blueprint.parts.tissues import Fat, Strap
from oe.blueprint.parts.wear import Drape, Feathers, Membrane, Wrap

AnyOrgan = (
    Pump
    | Filter
    | Gill
    | Lung
    | Tracheae
    | Nostril
    | Mouth
    | Stomach
    | Intestine
    | Liver
    | Vent
    | Brain
    | Gland
    | BroodSac
    | Transfer
)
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
    | Detail
    | Membrane
    | Feathers
    | Wrap
    | Drape
    | Link
    | FreeLink
    | Pin
    | Sensor
    | Ground
    | Stem
    | Bough
    | Foliage
    | Blossom
    | Fungus
    | Strap
    | Fat
    | Tube
    | AnyOrgan
)

__all__ = [
    "AnyOrgan",
    "AnyPart",
    "Block",
    "Blossom",
    "Bone",
    "Bough",
    "Branch",
    "Chain",
    "Detail",
    "DigitEnd",
    "Drape",
    "Ear",
    "Eye",
    "Fat",
    "Feathers",
    "Fin",
    "Foliage",
    "Foot",
    "FreeLink",
    "Fungus",
    "Ground",
    "Head",
    "Horn",
    "Jaw",
    "Joint",
    "Link",
    "Membrane",
    "Organ",
    "Palm",
    "Pin",
    "Segment",
    "Sensor",
    "Solid",
    "Spine",
    "Stem",
    "Strap",
    "Tentacle",
    "Tooth",
    "Tube",
    "Wing",
    "Wrap",
]
