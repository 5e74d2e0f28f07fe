"""Putting the parts of plants on the ground, a stem or an animal."""

import math
import secrets

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import plant_edits
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bough, Stem
from oe.blueprint.parts.base import Handle
from oe.blueprint.parts.plants import LAST_CODE, Sprig
from oe.editor.model.picking import Hit
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools.drag import Dragging, DragPlane
from oe.editor.tools.place import SHORTEST_STROKE, Placing
from oe.editor.tools.state import GHOST_GLOW, Button, Pointer, State
from oe.mods.manifest import Item


class Planting(Placing):
    def __init__(self, bench: Workbench, item: Item) -> None:
        super().__init__(bench, item)
        individual = item.pieces[0].changed(code=secrets.randbelow(LAST_CODE + 1))
        self.item = item.changed(pieces=(individual, *item.pieces[1:]))
        drag = "pull it out to its height" if isinstance(item.pieces[0], Stem) else "fill that region"
        self.hint = f"Drop: place one   Drag from the spot: {drag}   Right-drag: orbit   Esc: cancel"

    def press(self, pointer: Pointer, button: Button) -> State:
        state = super().press(pointer, button)
        added = self._placed and not self.bench.history.present.find(self._placed.part)
        return SizingPlantPart(self.bench, self._placed, pointer) if state is self and self._placed and added else state

    def _target(self, pointer: Pointer) -> tuple[Hit | None, bool]:
        """Leaves and flowers can be dropped on a branch. Other parts pass through to what the branch grows from."""
        bench, present = self.bench, self.bench.history.present
        hit = bench.pick_any(pointer.x, pointer.y)
        root = self.item.pieces[0]
        if hit and isinstance(present.part(hit.part), Bough) and isinstance(root, Sprig) and root.grows_on_twigs:
            return hit, True
        return bench.pick_surface(pointer.x, pointer.y, {p.id for p in present.parts if not p.has_surface}), False

    def _drop(self, blueprint: Blueprint, hit: Hit, snapped: bool) -> Blueprint:
        if snapped:
            return plant_edits.dress_bough(blueprint, hit.part, self.item.pieces[0])
        edited = super()._drop(blueprint, hit, snapped)
        if blueprint.part(hit.part).is_plant:
            return edits.set_values(edited, edited.parts[len(blueprint.parts)].id, sides="both")
        return edited


class SizingPlantPart(Dragging):
    """A part that has just been drafted follows the pointer: a stem by its tip, and anything else as a region."""

    hint = "Drag: pull it out, or fill a region   Esc: cancel"

    def __init__(self, bench: Workbench, grown: Selection, start: Pointer) -> None:
        super().__init__(bench)
        self._before, self._grown, self._start, self.glows = bench.blueprint, grown, start, {grown.part: GHOST_GLOW}
        layout = lay_out(bench.blueprint)
        self._copy, self._seat = layout.copies[grown.part][grown.copy], layout.sites[grown.part].position
        self._plane = DragPlane(bench.camera, self._copy.placed(self._seat), start)

    def move(self, pointer: Pointer) -> State:
        bench, part = self.bench, self._before.part(self._grown.part)
        if math.dist(pointer[:2], self._start[:2]) < SHORTEST_STROKE:
            bench.draft(lambda _: self._before)
        elif isinstance(part, Stem):
            tip = self._copy.stored(self._plane.under(pointer))
            factor = math.dist(tip, self._seat) / part.length
            scaled = [piece.scaled(factor, factor) for piece in self._before.branch(part.id)]
            sized = edits.replace(self._before, *scaled)
            bench.draft(lambda _: edits.drag(sized, part.id, Handle("tip", tip, ""), tip))
        else:
            others = {other.id for other in bench.history.present.parts if other.id != part.parent}
            hit = bench.pick_surface(pointer.x, pointer.y, others)
            end = self._copy.stored(hit.point if hit else self._plane.under(pointer))
            bench.draft(lambda _: plant_edits.fill_region(self._before, part.id, self._seat, end))
        return self

    def release(self, pointer: Pointer, button: Button) -> State | None:
        self.bench.selection = self._grown
        return super().release(pointer, button)
