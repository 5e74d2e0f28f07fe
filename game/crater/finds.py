"""The things to find on a test drive, and `finds.json`, which remembers those that have been found."""

from functools import cache
from typing import NamedTuple

from game.crater.crater import Crater
from oe.blueprint.parameters import Record
from oe.core import folders, strict
from oe.core.arrays import Array
from oe.core.documents import Format
from oe.geometry.frames import vec
from oe.mods.gltf import ImportedMesh, read_model


class Find(NamedTuple):
    name: str
    note: str  # What the player is told on finding it.
    prop: str
    scale: float
    near: str  # One of the crater's places,
    offset: tuple[float, float]  # and the metres east and north of it.

    def place_in(self, crater: Crater) -> Array:
        x, y = crater.places[self.near].x + self.offset[0], crater.places[self.near].y + self.offset[1]
        return vec(x, y, float(crater.land.ground.height_at(x, y)))


FINDS = {
    "nest": Find("A nest", "The eggs are still warm.", "nest", 1, "Meadow", (16, 14)),
    "skeleton": Find("A skeleton", "It had good legs, but no fins.", "skeleton", 1, "Beach", (38, 18)),
    "ammonite": Find("An ammonite", "This cave was once under the sea.", "ammonite", 1, "Cave", (38, -2)),
    "crystals": Find(
        "Sulphur crystals", "They grow where the ground breathes.", "crystals", 1, "Lava field", (-22, 14)
    ),
    "oyster": Find("A giant oyster", "It has filtered this reef for a century.", "oyster", 1.2, "Reef", (-8, -26)),
    "leviathan": Find("A leviathan's bones", "All that is left of a giant.", "skeleton", 5, "The deep", (22, 16)),
    "eyrie": Find("An eyrie", "Only a flyer or a climber could rob it.", "nest", 2.5, "Rim", (30, 4)),
}


class Found(Record, frozen=True, kw_only=True):
    found: tuple[str, ...] = ()


FORMAT = Format("finds", lambda document: strict.convert(document, Found))


@cache
def stock_prop(name: str) -> ImportedMesh:
    return read_model(folders.shipped("models") / "base" / "props" / f"{name}.glb")
