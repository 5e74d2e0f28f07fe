"""Dragging a handle, a joint's stop, or a whole part over the body. Each drag is one step of history."""

import math

import numpy as np

from oe.blueprint import edits
from oe.blueprint.edits import placing, skull_edits
from oe.blueprint.edits.ending_edits import displace, take_seat
from oe.blueprint.parts import Block
from oe.blueprint.parts.base import ranges_of
from oe.blueprint.ranges import AXES, WIDEST
from oe.core.arrays import Array
from oe.editor.model.workbench import Workbench
from oe.editor.tools.endings import ending_under
from oe.editor.tools.grips import HandleGrip, StopGrip
from oe.editor.tools.state import BULK_STEP, HOVER_GLOW, Button, Pointer, State
from oe.geometry.frames import length
from oe.render.cameras import Orbit

EDGE_ON = 0.25  # A plane is too nearly edge-on to drag across when the view meets it at a sine below this.
FARTHEST_DRAG = 20.0  # in distances from the eye to the handle


class Dragging(State):
    def release(self, pointer: Pointer, button: Button) -> State | None:
        if button != Button.LEFT:
            return self
        self.bench.history.commit()
        return None


class DragPlane:
    """The plane that a drag moves in: the axis-aligned one through a point that faces the camera best."""

    def __init__(self, camera: Orbit, through: Array, start: Pointer, sideways: bool = False) -> None:
        """With `sideways`, it is parallel to the centre plane unless that is seen edge-on."""
        view = np.abs(camera.ray(start.x, start.y))
        self._camera, self._through = camera, through
        self.axis = 0 if sideways and view[0] > EDGE_ON else int(view.argmax())

    def under(self, pointer: Pointer) -> Array:
        eye, ray, axis = self._camera.eye, self._camera.ray(pointer.x, pointer.y), self.axis
        reach = self._through - eye
        farthest = FARTHEST_DRAG * length(reach)
        distance = reach[axis] / ray[axis] if reach[axis] * ray[axis] > 0 else farthest
        point: Array = eye + ray * min(distance, farthest)
        return point


class DraggingHandle(Dragging):
    def __init__(self, bench: Workbench, grip: HandleGrip, start: Pointer) -> None:
        super().__init__(bench)
        self.grip = self._held = grip
        self.hint, self.glows = f"{grip.handle.hint}   Esc: cancel", {grip.part: HOVER_GLOW / 2}
        self._copy, self._start = bench.copy_of(grip.part, grip.copy), start
        self._plane = DragPlane(bench.camera, grip.position, start, grip.handle.planar)

    def move(self, pointer: Pointer) -> State:
        grip, handle = self._held, self._held.handle
        if handle.sliding:
            target = handle.position + handle.direction * self._slid(pointer)
        else:
            target = self._copy.stored(grip.position + self._plane.under(pointer) - self._plane.under(self._start))
        self.bench.draft(lambda b: edits.drag(b, grip.part, handle, target, pointer.shift), cumulative=True)
        return self

    def wheel(self, pointer: Pointer, notches: float) -> State:
        grip = self._held
        if isinstance(self.bench.blueprint.part(grip.part), Block):
            self.bench.draft(lambda b: skull_edits.scale(b, grip.part, BULK_STEP**notches), cumulative=True)
        else:
            self.bench.draft(lambda b: edits.bulk(b, grip.part, BULK_STEP**notches, grip.handle.at), cumulative=True)
        return self

    def _slid(self, pointer: Pointer) -> float:
        """Metres dragged along the handle's line. This is limited when the line is seen end-on."""
        camera, position = self.bench.camera, self._held.position
        step = camera.pixel_size(position)
        ahead = position + self._copy.matrix @ self._held.handle.direction * step
        on_screen = camera.project(ahead) - camera.project(position)
        moved = np.subtract(pointer[:2], self._start[:2])
        return step * float(moved @ on_screen) / max(float(on_screen @ on_screen), EDGE_ON**2)


class DraggingStop(Dragging):
    def __init__(self, bench: Workbench, grip: StopGrip) -> None:
        super().__init__(bench)
        self.grip = self._held = grip
        self._angle = grip.arc.span[grip.end or 0]

    def move(self, pointer: Pointer) -> State:
        arc, end = self._held.arc, self._held.end
        limits = {0: (arc.span[1] - WIDEST, 0.0), 1: (0.0, arc.span[0] + WIDEST), None: (-WIDEST / 2, WIDEST / 2)}
        lowest, highest = limits[end]
        angles = np.radians(np.arange(round(math.degrees(lowest)), round(math.degrees(highest)) + 1))
        misses = np.linalg.norm(self.bench.camera.project(arc.at(angles)) - (pointer.x, pointer.y), axis=1)
        # Seen edge-on, two angles share a pixel. Prefer the one nearer to where the stop already is.
        angle = self._angle = float(angles[(misses + np.abs(angles - self._angle)).argmin()])
        ranges = ranges_of(self.bench.history.present.part(arc.part), arc.joint)
        assert ranges is not None
        if end is None:
            ranges = ranges.with_stop(arc.axis, 0, -abs(angle)).with_stop(arc.axis, 1, abs(angle))
        else:
            ranges = ranges.with_stop(arc.axis, end, angle)
        self.bench.draft(lambda b: edits.set_ranges(b, arc.part, ranges, arc.joint))
        low, high = (round(math.degrees(stop)) for stop in getattr(ranges, AXES[arc.axis]))
        self.hint = f"About {AXES[arc.axis].upper()}: {low}° to {high}°, class {ranges.joint_class}   Esc: cancel"
        return self


class MovingPart(Dragging):
    hint = "Drag: slide it over the body   Esc: cancel"

    def __init__(self, bench: Workbench, part_id: int, copy: int) -> None:
        super().__init__(bench)
        blueprint, self._copy = bench.history.present, copy
        self._part, carried = blueprint.part(part_id), {part.id for part in blueprint.branch(part_id)}
        self._ignored = carried | {part.id for part in blueprint.parts if not self._part.can_sit_on(part)}
        self.glows = dict.fromkeys(carried, HOVER_GLOW)

    def move(self, pointer: Pointer) -> State:
        moved = self._part.id
        old = ending_under(self.bench, pointer, self._part, self.glows.keys())
        if old and self._part not in self.bench.history.present.branch(old.part):
            self.bench.draft(lambda b: displace(take_seat(b, moved, old.part), moved))
            return self
        on_mesh = self._part.drops_on_mesh or self.bench.blueprint.is_rooted
        pick = self.bench.pick_surface if on_mesh else self.bench.pick
        if hit := pick(pointer.x, pointer.y, self._ignored):
            point = self.bench.stored_point(hit)
            self.bench.draft(lambda b: displace(placing.move(b, moved, hit.part, point, self._copy), moved))
        return self
