"""The blueprint: a named tree of parts, and the rules that make it one connected body."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from oe.blueprint.blood import Blood
from oe.blueprint.caste import MOST_CASTES, Caste
from oe.blueprint.coat import Coat, Pelt
from oe.blueprint.marks import MOST_IN_ALL
from oe.blueprint.movement import Movement
from oe.blueprint.parameters import Record, number, option
from oe.blueprint.parts import AnyPart, Organ, Part, Spine
from oe.blueprint.parts.base import NO_PARENT, far_part_of
from oe.core.errors import InputError

MAX_PARTS = 1000
MAX_DEPTH = 100
MAX_NAME = 80
Mood = Literal["calm", "fear", "anger", "tiredness"]
Flap = Literal["steady", "deep", "quick", "rowing"]


class Blueprint(Record, frozen=True, kw_only=True):
    """A creature as designed. It is immutable, and it cannot be made with a loose or looping part.

    It is one caste of its species, and carries the others. Edits, growth and physics look only at its own body.
    """

    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    coat: Coat = Coat()
    pelt: Pelt = Pelt()
    mood: Annotated[Mood, option("Mood", "What its face shows, until something happens to it.")] = "calm"
    flap: Annotated[Flap, option("Flap", "How it beats its wings.")] = "steady"
    blood: Blood = Blood()
    fatness: Annotated[float, number("Fatness", "%", 0, 1, "How full its fat is, here and as a drive starts.")] = 0.5
    parts: tuple[AnyPart, ...]
    movement: Movement = Movement()
    caste: Caste = Caste()
    other_castes: Annotated[tuple["Blueprint", ...], Meta(max_length=MOST_CASTES - 1)] = ()

    def __post_init__(self) -> None:
        if any(is_unprintable(character) for character in self.name + self.caste.name):
            raise InputError("The name holds a control character.")
        if len(self.parts) > MAX_PARTS:
            raise InputError(f"There are {len(self.parts)} parts; the limit is {MAX_PARTS}.")
        if sum(len(mark.dabs) + 10 for part in self.parts for mark in part.marks) > MOST_IN_ALL:
            raise InputError(f"The brush strokes come to more than the limit of {MOST_IN_ALL} dabs.")
        roots = [part for part in self.parts if part.can_be_root and not part.is_loose]
        if len(roots) != 1 or roots[0].parent != NO_PARENT:
            raise InputError("A creature needs exactly one spine, ground or free link that has no parent.")
        check_tree(self.parts, roots[0])
        if self.other_castes:
            _check_castes((self, *self.other_castes))

    @property
    def root(self) -> Part:
        return next(part for part in self.parts if part.can_be_root and part.parent == NO_PARENT)

    @property
    def is_machine(self) -> bool:
        """Whether it is a block creature with no organs, which needs neither air nor food."""
        return self.root.is_block and not any(isinstance(part, Organ) for part in self.parts)

    @property
    def is_rooted(self) -> bool:
        """Whether it is a plant or a fungus with no animal under it."""
        return self.root.is_plant

    @property
    def spine(self) -> Spine:
        if not isinstance(self.root, Spine):
            raise InputError(f"{self.name} has no spine, and this is for creatures that have one.")
        return self.root

    def find(self, part_id: int) -> Part | None:
        return next((part for part in self.parts if part.id == part_id), None)

    def part(self, part_id: int) -> Part:
        part = self.find(part_id)
        if part is None:
            raise InputError(f"There is no part {part_id}.")
        return part

    def children(self, part_id: int) -> list[Part]:
        return [part for part in self.parts if part.parent == part_id]

    def branch(self, part_id: int) -> list[Part]:
        """A part and all that it carries, parents first."""
        return branch_of(self.parts, self.part(part_id))


@lru_cache(maxsize=8)
def shape_only(blueprint: Blueprint) -> Blueprint:
    """The blueprint without its coat, paint, mood, name or castes, so that changing those never regrows the body."""
    parts = tuple(part.changed(marks=()) if part.marks else part for part in blueprint.parts)
    return without_identity(blueprint, coat=Coat(), pelt=Pelt(), mood="calm", parts=parts)


def without_identity(blueprint: Blueprint, **changes: object) -> Blueprint:
    """The blueprint without its name, its caste or its other castes, and with any other changes."""
    return blueprint.changed(name="Body", caste=Caste(), other_castes=(), **changes)


def _check_castes(castes: Sequence[Blueprint]) -> None:
    if any(body.is_rooted for body in castes) or any(body.other_castes for body in castes[1:]):
        raise InputError("Only an animal has castes, and a caste has none of its own.")
    if len({body.caste.id for body in castes}) < len(castes):
        raise InputError("Two castes have the same id.")


def without_loose_links(blueprint: Blueprint) -> Blueprint:
    """The blueprint without its loose links and the parts that they carry."""
    loose = {piece.id for part in blueprint.parts if part.is_loose for piece in blueprint.branch(part.id)}
    kept = (part for part in blueprint.parts if part.id not in loose)
    return blueprint.changed(parts=tuple(p for p in kept if far_part_of(p) not in loose)) if loose else blueprint


def is_unprintable(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def branch_of(parts: Sequence[Part], root: Part) -> list[Part]:
    children = defaultdict(list)
    for part in parts:
        children[part.parent].append(part)
    ordered = [root]
    for part in ordered:
        ordered.extend(children[part.id])
    return ordered


def check_tree(parts: Sequence[Part], root: Part) -> None:
    """Refuse anything but one tree under `root`, in which each part sits on something that can hold it."""
    by_id = {part.id: part for part in parts}
    if len(by_id) < len(parts):
        raise InputError(f"Two parts have the id {Counter(part.id for part in parts).most_common(1)[0][0]}.")
    for part in parts:
        if part is not root and part.parent not in by_id:
            raise InputError(f"Part {part.id} sits on part {part.parent}, which does not exist.")
    depths = {root.parent: -1}
    for part in branch_of(parts, root):
        depths[part.id] = depths[part.parent] + 1
        if depths[part.id] > MAX_DEPTH:
            raise InputError(f"Part {part.id} is more than {MAX_DEPTH} parts away from the spine.")
        if part is not root and not part.can_sit_on(by_id[part.parent]):
            kinds = f"{part.label.lower()}) cannot sit on part {part.parent} ({by_id[part.parent].label.lower()}"
            raise InputError(f"Part {part.id} ({kinds}).")
    for part in parts:
        if part.id not in depths:
            raise InputError(f"The parents of part {part.id} run in a loop and never reach the spine.")
