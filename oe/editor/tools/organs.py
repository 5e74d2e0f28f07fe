"""Moving and shaping organs, and joining them with tubes."""

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import organ_edits
from oe.blueprint.layout import lay_out
from oe.core.arrays import Array
from oe.editor.model.picking import Hit
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools.drag import Dragging, DragPlane
from oe.editor.tools.grips import HandleGrip, organ_row
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.state import HOVER_GLOW, Button, Pointer, State
from oe.geometry.frames import length

PAIRED_DEPTH = 0.55  # One of a pair is dropped this share of the way in from the skin, so that it has a twin.


def hit_inside_body(bench: Workbench, hit: Hit, paired: bool) -> Hit:
    """Move a hit along its ray into the body, to where the ray passes nearest to the part's axis."""
    rail, copy = lay_out(bench.history.present).rails[hit.part], bench.copy_of(hit.part, hit.copy)
    way = (hit.point - bench.camera.eye) / length(hit.point - bench.camera.eye)
    depths = np.linspace(0, 2 * rail.site(bench.along(hit)).radii.max(), 25)
    depth = min(depths, key=lambda d: length(rail.locate(copy.stored(hit.point + way * d))[1]))
    point = hit.point + way * depth * (PAIRED_DEPTH if paired else 1)
    if rail.is_central and not paired and abs(way[0]) > 0.5:
        point = hit.point - way * hit.point[0] / way[0]
    return hit._replace(point=point)


class MovingOrgan(Dragging):
    hint = "Drag: move it through the body. Look from another side to move it the third way   Esc: cancel"

    def __init__(self, bench: Workbench, hit: Hit, start: Pointer) -> None:
        super().__init__(bench)
        self._part, self.glows = hit.part, {hit.part: HOVER_GLOW}
        place = organ_row(bench, hit.part, hit.copy)["start"].copy()
        self._plane = DragPlane(bench.camera, place, start, sideways=True)
        self._shift = place - self._plane.under(start)

    def move(self, pointer: Pointer) -> State:
        self.bench.draft(lambda b: organ_edits.move_organ(b, self._part, self._plane.under(pointer) + self._shift))
        return self


class ShapingOrgan(Dragging):
    def __init__(self, bench: Workbench, grip: HandleGrip, start: Pointer) -> None:
        super().__init__(bench)
        self.grip = self._held = grip
        self.hint, row = f"{grip.handle.hint}   Esc: cancel", organ_row(bench, grip.part, grip.copy)
        self._to_own = np.linalg.inv(row["frame"] * row["half_size"])
        self._plane = DragPlane(bench.camera, grip.position, start)
        if grip.handle.sliding:  # Any plane that holds its line will do.
            facing = np.abs(bench.camera.ray(*start[:2]))
            self._plane.axis = int((facing * (1 - np.abs(row["frame"] @ grip.handle.direction))).argmax())
        self._from = self._plane.under(start)

    def move(self, pointer: Pointer) -> State:
        part, handle = self._held.part, self._held.handle
        target = handle.position + self._to_own @ (self._plane.under(pointer) - self._from)
        self.bench.draft(lambda b: edits.replace(b, b.part(part).dragged(handle, target, lay_out(b).sites[part])))
        return self


class DraggingTube(Dragging):
    """The end of a tube follows the pointer. With no tube given, a new one is drawn out of the organ."""

    hint = "Drag: lead it to an organ   Esc: cancel"

    def __init__(self, bench: Workbench, organ: Hit, start: Pointer, tube: int = 0, then: State | None = None) -> None:
        super().__init__(bench)
        self._organ, self._tube, self._then = organ, tube, then
        self._plane = DragPlane(bench.camera, organ.point, start)

    def move(self, pointer: Pointer) -> State:
        bench, organ = self.bench, self._organ
        other = bench.pick_organ(pointer.x, pointer.y, tubes=False)
        self.glows = dict.fromkeys((organ.part, *([other.part] if other else ())), HOVER_GLOW)
        if other and other.part == organ.part and not self._tube:
            bench.history.cancel()
        else:
            bench.draft(lambda b: self._led(b, other, self._plane.under(pointer)))
        return self

    def release(self, pointer: Pointer, button: Button) -> State | None:
        return super().release(pointer, button) or self._then

    def _led(self, blueprint: Blueprint, other: Hit | None, point: Array) -> Blueprint:
        blueprint, tube = (blueprint, self._tube) if self._tube else organ_edits.join(blueprint, self._organ.part)
        if other:
            return edits.set_values(blueprint, tube, to=other.part)
        return organ_edits.loosen(blueprint, tube, self.bench.copy_of(self._organ.part, self._organ.copy).stored(point))


class JoiningOrgans(State):
    """The tube tool. It stays selected until Escape."""

    tool = "Tube"
    hint = "Drag from one organ to another: join them   Right-drag: orbit   Esc: put the tool down"

    def move(self, pointer: Pointer) -> State:
        hit = self.bench.pick_organ(pointer.x, pointer.y, tubes=False) if pointer.inside else None
        self.glows = {hit.part: HOVER_GLOW} if hit else {}
        return self

    def press(self, pointer: Pointer, button: Button) -> State:
        if button != Button.LEFT or pointer.alt:
            return Navigating(self.bench, pointer, button, then=self)
        if hit := self.bench.pick_organ(pointer.x, pointer.y, tubes=False):
            self.bench.selection = Selection(hit.part, hit.copy)
            return DraggingTube(self.bench, hit, pointer, then=self)
        return self
