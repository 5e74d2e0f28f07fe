"""Box selection, and moving, rotating and scaling the selected group."""

import math

import numpy as np

from oe.blueprint.edits import group_edits
from oe.blueprint.edits.group_edits import Group
from oe.blueprint.layout import lay_out
from oe.blueprint.parts.skeleton.strands import Strand
from oe.core.arrays import Array
from oe.editor.model.workbench import Workbench
from oe.editor.tools.drag import Dragging, DragPlane
from oe.editor.tools.grips import GroupGrip
from oe.editor.tools.state import HOVER_GLOW, Button, Pointer, State
from oe.geometry.frames import cross, length
from oe.render.layers import Layer

SCALE_RANGE = (0.1, 10.0)


class BoxSelecting(State):
    """Selects the parts and path points that have a copy wholly inside the box."""

    hint = "Drag: select everything in the box   Shift: add to the selection"

    def __init__(self, bench: Workbench, pointer: Pointer) -> None:
        super().__init__(bench)
        self.corners = [pointer[:2], pointer[:2]]
        self._caught = self._kept = bench.chosen if pointer.shift else Group()

    def move(self, pointer: Pointer) -> State:
        self.corners[1] = pointer[:2]
        layout, faded, (parts, points) = lay_out(self.bench.blueprint), self.bench.faded, map(set, self._kept)
        inside = self.bench.layer == Layer.ORGANS
        for part in self.bench.blueprint.parts:
            if part.id in faded or not part.can_be_boxed or part.is_internal != inside:
                continue
            for copy in layout.copies[part.id]:
                if part.parent and self._holds(copy.placed(layout.rails[part.id].points)).all():
                    parts.add(part.id)
                if isinstance(part, Strand):
                    knots = copy.placed(layout.sites[part.id].position + [point.place for point in part.points])
                    points |= {(part.id, int(k)) for k in np.flatnonzero(self._holds(knots)) if k or part.is_main_spine}
        self._caught = Group(frozenset(parts), frozenset(points))  # type: ignore[arg-type]
        self.glows = dict.fromkeys(self._caught.parts, HOVER_GLOW)
        return self

    def release(self, pointer: Pointer, button: Button) -> State | None:
        if button != Button.LEFT:
            return self
        self.bench.group = self._caught
        return None

    def _holds(self, points: Array) -> Array:
        pixels = self.bench.camera.project(points)
        return np.asarray(((pixels > np.min(self.corners, axis=0)) & (pixels < np.max(self.corners, axis=0))).all(1))


class DraggingGroup(Dragging):
    def __init__(self, bench: Workbench, grip: GroupGrip, start: Pointer) -> None:
        super().__init__(bench)
        self.grip = self._held = grip
        self.hint = f"Drag: {grip.action} the selection   Esc: cancel"
        self._group, self._plane = bench.group, DragPlane(bench.camera, grip.centre, start)
        self._from = self._plane.under(start) - grip.centre

    def move(self, pointer: Pointer) -> State:
        grip, group, matrix = self._held, self._group, self._held.copy.matrix
        to = self._plane.under(pointer) - grip.centre
        if grip.action == "move":
            self.bench.draft(lambda b: group_edits.move(b, group, (to - self._from) @ matrix))
        elif grip.action == "scale":
            factor = float(np.clip(length(to) / length(self._from), *SCALE_RANGE))
            self.bench.draft(lambda b: group_edits.scale(b, group, factor))
        else:
            axis = np.eye(3)[self._plane.axis]
            angle = math.atan2(cross(self._from, to) @ axis, self._from @ to)
            handedness = np.sign(np.linalg.det(matrix))
            self.bench.draft(lambda b: group_edits.rotate(b, group, axis @ matrix, angle * handedness))
        return self
