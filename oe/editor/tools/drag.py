"""Dragging a handle, a joint's stop, or a whole part over the body. Each drag is one step of history."""

import math

import numpy as np

from oe.arrays import Array
from oe.blueprint import edits, placing
from oe.blueprint.blueprint import can_carry
from oe.blueprint.parts.base import ranges_of
from oe.blueprint.ranges import AXES, WIDEST
from oe.editor.grips import HandleGrip, StopGrip
from oe.editor.tools.state import BULK_STEP, HOVER_GLOW, Button, Pointer, State
from oe.editor.workbench import Workbench
from oe.geometry.frames import mirror_x

EDGE_ON = 0.25  # A plane is too nearly edge-on to drag across when the view meets it at a sine below this.
FARTHEST_DRAG = 20.0  # in distances from the eye to the handle


class Dragging(State):
    def release(self, pointer: Pointer, button: Button) -> State | None:
        if button != Button.LEFT:
            return self
        self.bench.history.commit()
        return None


class DraggingHandle(Dragging):
    """A handle moves on whichever of the body's three planes faces the eye best, so one number stays as it was."""

    def __init__(self, bench: Workbench, grip: HandleGrip, start: Pointer) -> None:
        super().__init__(bench)
        self.grip = self._held = grip
        self.hint, self.glows = f"{grip.handle.hint}   Esc: cancel", {grip.part: HOVER_GLOW / 2}
        view = np.abs(bench.camera.ray(start.x, start.y))
        self._axis = 0 if grip.handle.planar and view[0] > EDGE_ON else int(view.argmax())
        self._offset = grip.position - self._on_plane(start)

    def move(self, pointer: Pointer) -> State:
        grip = self._held
        target = mirror_x(self._on_plane(pointer) + self._offset, grip.side)
        self.bench.draft(lambda b: edits.drag(b, grip.part, grip.handle, target, pointer.shift), cumulative=True)
        return self

    def wheel(self, pointer: Pointer, notches: float) -> State:
        grip = self._held
        self.bench.draft(lambda b: edits.bulk(b, grip.part, BULK_STEP**notches, grip.handle.at), cumulative=True)
        return self

    def _on_plane(self, pointer: Pointer) -> Array:
        eye, ray, axis = self.bench.camera.eye, self.bench.camera.ray(pointer.x, pointer.y), self._axis
        reach = self._held.position - eye
        farthest = FARTHEST_DRAG * float(np.linalg.norm(reach))
        distance = reach[axis] / ray[axis] if reach[axis] * ray[axis] > 0 else farthest
        point: Array = eye + ray * min(distance, farthest)
        return point


class DraggingStop(Dragging):
    def __init__(self, bench: Workbench, grip: StopGrip) -> None:
        super().__init__(bench)
        self.grip = self._held = grip
        self._angle = grip.arc.span[grip.end or 0]

    def move(self, pointer: Pointer) -> State:
        arc, end = self._held.arc, self._held.end
        lowest, highest = (
            (arc.span[1] - WIDEST, 0.0)
            if end == 0
            else (0.0, arc.span[0] + WIDEST)
            if end
            else (-WIDEST / 2, WIDEST / 2)
        )
        angles = np.radians(np.arange(round(math.degrees(lowest)), round(math.degrees(highest)) + 1))
        misses = np.linalg.norm(self.bench.camera.project(arc.at(angles)) - (pointer.x, pointer.y), axis=1)
        # Seen edge-on, two angles share a pixel. Prefer the one nearer to where the stop already is.
        angle = self._angle = float(angles[(misses + np.abs(angles - self._angle)).argmin()])
        ranges = ranges_of(self.bench.history.present.part(arc.part), arc.joint)
        assert ranges is not None
        ranges = (
            ranges.with_stop(arc.axis, 0, -abs(angle)).with_stop(arc.axis, 1, abs(angle))
            if end is None
            else ranges.with_stop(arc.axis, end, angle)
        )
        self.bench.draft(lambda b: edits.set_ranges(b, arc.part, ranges, arc.joint))
        low, high = (round(math.degrees(stop)) for stop in getattr(ranges, AXES[arc.axis]))
        self.hint = f"About {AXES[arc.axis].upper()}: {low}° to {high}°, class {ranges.joint_class}   Esc: cancel"
        return self


class MovingPart(Dragging):
    hint = "Drag: slide it over the body   Esc: cancel"

    def __init__(self, bench: Workbench, part_id: int) -> None:
        super().__init__(bench)
        blueprint = bench.history.present
        self._part, carried = blueprint.part(part_id), {part.id for part in blueprint.branch(part_id)}
        self._ignored = carried | {part.id for part in blueprint.parts if not can_carry(part, self._part)}
        self.glows = dict.fromkeys(carried, HOVER_GLOW)

    def move(self, pointer: Pointer) -> State:
        camera = self.bench.camera
        if hit := self.bench.picker.pick(camera.eye, camera.ray(pointer.x, pointer.y), self._ignored):
            self.bench.draft(lambda b: placing.move(b, self._part.id, hit.part, hit.stored_point))
        return self
