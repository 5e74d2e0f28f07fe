"""The kinds of part. Importing a kind here registers it, so a new kind is one module and one line below."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from oe.blueprint.parts.base import Part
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
from oe.blueprint.parts.skeleton.bell import Bell
from oe.blueprint.parts.skeleton.block import Block, Jaw
from oe.blueprint.parts.skeleton.bone import Bone
from oe.blueprint.parts.skeleton.chain import Chain
from oe.blueprint.parts.skeleton.extremities import DigitEnd, Foot, Palm
from oe.blueprint.parts.skeleton.head import Head
from oe.blueprint.parts.skeleton.joint import Joint
from oe.blueprint.parts.skeleton.segment import Segment
from oe.blueprint.parts.skeleton.strands import Branch, Spine, Tentacle
from oe.blueprint.parts.skeleton.wings_and_fins import Fin, Wing
from oe.blueprint.parts.tail_weapons import Club, Sting
from oe.blueprint.parts.tissues import Fat, Strap
from oe.blueprint.parts.wear import Drape, Feathers, Membrane, Wrap

KINDS: tuple[type[Part], ...] = tuple(kind for kind in list(vars().values()) if hasattr(kind, "label"))

if TYPE_CHECKING:
    AnyPart = Part
else:
    AnyPart = reduce(or_, KINDS)  # The union that msgspec needs to read a part by its `kind`.
