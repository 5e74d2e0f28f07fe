"""Putting links down, and dragging them until their pins snap together."""

import math

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import link_edits
from oe.blueprint.parts import FreeLink, Link, Solid
from oe.body.components import BODIES
from oe.core.arrays import Array
from oe.editor.model.picking import Hit
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools.drag import Dragging, DragPlane
from oe.editor.tools.place import SNAP_REACH, Placing
from oe.editor.tools.state import GHOST_GLOW, HOVER_GLOW, Pointer, State
from oe.geometry.frames import vec
from oe.mods.manifest import Item

PULL = 24.0  # pixels before a jointed link comes off
NOWHERE, LOOSE_SHARE = 0, 0.4  # the part of a hit on nothing; and a new loose link's length against the creature's


class PlacingLink(Placing):
    """Places a link. Dropped on a part it gets a joint, and anywhere else it is left loose."""

    def __init__(self, bench: Workbench, item: Item) -> None:
        painted = item.pieces[0].changed(tint=link_edits.next_paint(bench.blueprint))
        super().__init__(bench, item.changed(pieces=(painted, *item.pieces[1:])))
        self.taken = item
        self.hint = "Drop it on a part to joint it there, or beside the creature to leave it loose   Esc: cancel"

    def _target(self, pointer: Pointer) -> tuple[Hit | None, bool]:
        hit, snapped = super()._target(pointer)
        middle = self.bench.world_before_gesture[BODIES]["centre"][0] * vec(0, 1, 1)
        return hit or Hit(NOWHERE, 0, DragPlane(self.bench.camera, middle, pointer, True).under(pointer)), snapped

    def _drop(self, blueprint: Blueprint, hit: Hit, snapped: bool) -> Blueprint:
        link = self.item.pieces[0]
        if hit.part != NOWHERE or not isinstance(link, Solid):
            return super()._drop(blueprint, hit, snapped)
        factor = LOOSE_SHARE * min(self.bench.size, getattr(blueprint.root, "length", math.inf) * 1.6) / link.length
        return link_edits.put_loose(blueprint, link.scaled(factor, factor), hit.point)[0]


class MovingLink(Dragging):
    hint = "Drag: move it, and bring an unmatched pin to another to snap them together   Esc: cancel"

    def __init__(self, bench: Workbench, hit: Hit, start: Pointer) -> None:
        super().__init__(bench)
        self._link, self._start, self._before = hit.part, start, bench.history.present
        self._plane = DragPlane(bench.camera, hit.point, start, True)
        self._is_free = not isinstance(self._before.part(hit.part), Link)
        if not self._is_free:
            self._before = link_edits.pull_off(self._before, hit.part, hit.copy)

    def move(self, pointer: Pointer) -> State:
        self._is_free |= math.dist(pointer[:2], self._start[:2]) > PULL
        if self._is_free:
            self.bench.draft(lambda _: self._moved(self._plane.under(pointer) - self._plane.under(self._start)))
            self.bench.selection = Selection(self._link)
        return self

    def _moved(self, shift: Array) -> Blueprint:
        link = self._before.part(self._link)
        assert isinstance(link, FreeLink)
        moved = link_edits.move_to(self._before, link.id, vec(link.x, link.y, link.z) + shift)
        matches = link_edits.matches(moved, link.id)
        gaps = [math.dist(*self.bench.camera.project(np.array(ends))) for _, *ends in matches]
        snaps = min(gaps, default=math.inf) < SNAP_REACH
        self.glows = {link.id: GHOST_GLOW if snaps else HOVER_GLOW}
        return link_edits.snap(moved, matches[int(np.argmin(gaps))][0]) if snaps else moved
