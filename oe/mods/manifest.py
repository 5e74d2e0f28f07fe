"""What a `mod.toml` holds. The reference and the JSON Schema are made from these declarations."""

from collections import Counter
from typing import Annotated, Literal

from msgspec import Meta, field

from oe.blueprint.blueprint import is_unprintable
from oe.blueprint.coat import Coat
from oe.blueprint.edits.placing import Fit
from oe.blueprint.origin import Collider
from oe.blueprint.parameters import Record
from oe.blueprint.parts import AnyPart
from oe.blueprint.sketch import KERATIN

Tool = Literal["drop", "enter", "draw", "grow", "body", "fork 2", "fork 3"]
Way = Literal["+z", "-z", "+y", "-y", "+x", "-x"]
Sprout = Literal["never", "flank", "back", "tail"]


def _text(about: str, most: int = 60, least: int = 1) -> Meta:
    return Meta(min_length=least, max_length=most, description=about)


def _about(about: str) -> Meta:
    return Meta(description=about)


class MeshUse(Record, frozen=True, kw_only=True):
    """A glTF mesh, in the place of the look of one piece: any kind that the modding page lists."""

    file: Annotated[str, _text("A .glb or .gltf in the mod's folder.", 250)]
    piece: Annotated[int | None, _about("The id of the piece. By default, the first that can take a mesh.")] = None
    along: Annotated[Way, _about("The way from its root to its tip, with Z up as in Blender.")] = "+z"
    density: Annotated[float, Meta(ge=1, le=25_000, description="In kg/m3. An organ's mass is in its tier.")] = KERATIN
    collider: Annotated[Collider, _about("Whether it bumps into things. A segment always does.")] = "none"


class Item(Record, frozen=True, kw_only=True):
    """One picture in the parts panel."""

    id: Annotated[str, _text("Its whole id is the mod's, a colon and this.")]
    name: Annotated[str, _text("Under its picture.")]
    about: Annotated[str, _text("Its tooltip.", 400, 0)] = ""
    like: Annotated[str, _text("The whole id of an item whose pieces, tab, fit and tool it takes.", 130, 0)] = ""
    tab: Annotated[str, _text("Of the parts panel. By default, Mods.", 12, 0)] = ""
    pieces: Annotated[
        tuple[AnyPart, ...],
        Meta(
            max_length=200,
            description="Its parts, root first, drawn for a parent of radius 0.2 m. Their kinds give its function.",
        ),
    ] = ()
    meshes: Annotated[tuple[MeshUse, ...], Meta(max_length=32, description="For any of its pieces.")] = ()
    sits_on: Annotated[tuple[str, ...], _about("The kinds of part that it can be dropped on. By default, any.")] = ()
    fit: Annotated[
        Fit, _about("Sized to its parent there or at its widest, stretched to the ground, or turned outward.")
    ] = "parent"
    adjustable: Annotated[
        tuple[str, ...] | None, _about("The only parameters that the inspector and evolution change. By default, all.")
    ] = None
    sprouts: Annotated[Sprout, _about("Where evolution may grow it. An organ is always on offer.")] = "never"
    tool: Annotated[
        Tool, _about("What the editor does with it: enter is for a palm, draw for a path, grow for a plant.")
    ] = "drop"


class ReadyCoat(Record, frozen=True, kw_only=True):
    """A coat that one click puts on."""

    name: Annotated[str, _text("Under its picture.")]
    coat: Annotated[Coat, _about("Its layers, as in a creature's file.")]


class Manifest(Record, frozen=True, kw_only=True):
    """The top of the file."""

    id: Annotated[str, _text("Lower-case letters, digits, - and _.")]
    name: Annotated[str, _text("In the list of mods.", 60, 0)] = ""
    version: Annotated[str, _text("Numbers with dots between, such as 1.2.0.", 30)] = "1.0"
    about: Annotated[str, _text("In the list of mods.", 400, 0)] = ""
    depends: Annotated[dict[str, str], _about("The mods that it needs, each with the least version.")] = field(
        default_factory=dict
    )
    aliases: Annotated[
        dict[str, str], _about("Each old id of an item, of this mod or a whole one, and its id now.")
    ] = field(default_factory=dict)
    items: Annotated[tuple[Item, ...], Meta(max_length=1000, description="Its parts.")] = ()
    coats: Annotated[tuple[ReadyCoat, ...], Meta(max_length=200, description="Its coats.")] = ()

    def __post_init__(self) -> None:
        for name in (self.id, *(item.id for item in self.items)):
            if not is_id(name):
                raise ValueError(f"The id {name!r} may hold only lower-case letters, digits, - and _")
        for version in (self.version, *self.depends.values()):
            version_of(version)
        names = [self.name, *(item.name + item.tab for item in self.items), *(coat.name for coat in self.coats)]
        if any(map(is_unprintable, "".join(names))):
            raise ValueError("A name holds a control character")
        for name, count in Counter(item.id for item in self.items).most_common(1):
            if count > 1:
                raise ValueError(f"Two items have the id '{name}'")


def is_id(name: str) -> bool:
    return bool(name) and all((letter.isalnum() and not letter.isupper()) or letter in "-_" for letter in name)


def version_of(text: str) -> tuple[int, ...]:
    numbers = text.removeprefix(">=").strip().split(".")
    if len(numbers) > 4 or not all(number.isascii() and number.isdigit() and len(number) < 10 for number in numbers):
        raise ValueError(f"The version {text[:30]!r} is not like 1.2.0")
    return (*map(int, numbers), 0, 0, 0)[:4]
