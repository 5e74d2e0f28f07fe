"""The editor at rest: hovering, selecting, and the start of every drag."""

import numpy as np

from oe.blueprint import edits
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Foot, Joint, Spine
from oe.blueprint.parts.base import Seated
from oe.blueprint.ranges import AXES
from oe.editor.grips import Grip, HandleGrip, JointGrip, StopGrip, grip_at
from oe.editor.picking import Hit
from oe.editor.tools.drag import DraggingHandle, DraggingStop, MovingPart
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.state import BULK_STEP, HOVER_GLOW, Button, Pointer, State
from oe.editor.workbench import Selection, Workbench
from oe.geometry.frames import mirror_x

EMPTY_HINT = "Drag a part from the left onto the body   Drag: orbit   Shift-drag: pan   Wheel: zoom   Tab: test drive"


class Idle(State):
    hint = EMPTY_HINT

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._hit: Hit | None = None
        self._wheeled_at: Pointer | None = None
        self._wheeled: tuple[int, float] | None = None

    def move(self, pointer: Pointer) -> State:
        bench = self.bench
        if self._wheeled_at and not pointer.is_near(self._wheeled_at):
            self._wheeled_at = None
            bench.history.end_run()
        self.grip = grip_at(bench, pointer.x, pointer.y) if pointer.inside else None
        over_flesh = pointer.inside and self.grip is None
        self._hit = bench.picker.pick(bench.camera.eye, bench.camera.ray(pointer.x, pointer.y)) if over_flesh else None
        hovered = self.grip if isinstance(self.grip, HandleGrip) else self._hit
        self.glows = {hovered.part: HOVER_GLOW} if hovered else {}
        self.hint = self._describe()
        return self

    def press(self, pointer: Pointer, button: Button) -> State:
        self.move(pointer)
        if button != Button.LEFT or (self.grip is None and self._hit is None):
            return Navigating(self.bench, pointer, button)
        return Pointing(self.bench, pointer, self.grip, self._hit)

    def double_click(self, pointer: Pointer) -> State | None:
        self.move(pointer)
        spine, hit = self.bench.blueprint.spine, self._hit
        if hit is None or hit.part != spine.id:
            return self.press(pointer, Button.LEFT)
        add_spine_point(self.bench, lay_out(self.bench.blueprint).rails[spine.id].locate(hit.point)[0])
        return None

    def wheel(self, pointer: Pointer, notches: float) -> State:
        # One spin keeps its target, even when the flesh shrinks out from under the pointer.
        self.move(pointer)
        if self._wheeled_at is None:
            self._wheeled_at, self._wheeled = pointer, self._bulk_target()
        if self._wheeled is None:
            self.bench.camera.zoom(notches)
        else:
            part, at = self._wheeled
            self.bench.apply(lambda b: edits.bulk(b, part, BULK_STEP**notches, at), run=self._wheeled)
        return self

    def escape(self) -> None:
        self.bench.selection = None

    def _bulk_target(self) -> tuple[int, float] | None:
        """The wheel bulks a handle's part or the selected one, and zooms over anything else."""
        bench, grip, hit = self.bench, self.grip, self._hit
        if isinstance(grip, HandleGrip) and not isinstance(bench.blueprint.part(grip.part), Joint):
            return grip.part, grip.handle.at
        if hit and bench.selection and bench.selection.part == hit.part:
            return hit.part, lay_out(bench.blueprint).rails[hit.part].locate(hit.stored_point)[0]
        return None

    def _describe(self) -> str:
        match self.grip:
            case HandleGrip(handle=handle):
                return handle.hint
            case StopGrip(arc=arc):
                return f"Drag: set how far the joint turns about {AXES[arc.axis].upper()}"
            case JointGrip(joint=joint):
                return f"Click: give joint {joint} ranges of its own"
        if self._hit is None:
            return EMPTY_HINT
        part = self.bench.blueprint.part(self._hit.part)
        drag = "slide it over the body" if isinstance(part, Seated) else "stretch and aim"
        drag = "bend   Double-click: add a point" if isinstance(part, Spine) else drag
        return f"{part.label}   Click: select   Drag: {drag}   Wheel: {'bulk' if self._bulk_target() else 'zoom'}"


class Pointing(State):
    """The button is down on something. It is a click unless the pointer moves."""

    def __init__(self, bench: Workbench, pointer: Pointer, grip: Grip | None, hit: Hit | None) -> None:
        super().__init__(bench)
        self.grip, self._hit, self._start = grip, hit, pointer
        match grip:
            case HandleGrip():
                on_spine = grip.part == bench.blueprint.spine.id
                bench.selection = Selection(grip.part, grip.side, grip.handle.number if on_spine else None)
            case JointGrip():
                bench.selection = Selection(grip.part, grip.side, joint=grip.joint)
            case None if hit:
                bench.selection = Selection(hit.part, hit.side)

    def move(self, pointer: Pointer) -> State | None:
        if pointer.is_near(self._start):
            return self
        drag = self._drag()
        return drag.move(pointer) if drag else self

    def wheel(self, pointer: Pointer, notches: float) -> State | None:
        drag = self._drag()
        return drag.wheel(pointer, notches) if drag else self

    def release(self, pointer: Pointer, button: Button) -> State | None:
        if button != Button.LEFT:
            return self
        grip, blueprint = self.grip, self.bench.blueprint
        if isinstance(grip, HandleGrip) and grip.handle.name == "tip" and blueprint.part(grip.part).needs_joint:
            # A click on a knee or an ankle means the joint there.
            for child in blueprint.children(grip.part):
                if isinstance(child, Joint | Foot) and child.at == 1:
                    self.bench.selection = Selection(child.id, grip.side)
        return None

    def _drag(self) -> State | None:
        bench, grip, hit = self.bench, self.grip, self._hit
        if isinstance(grip, StopGrip):
            return DraggingStop(bench, grip)
        if isinstance(grip, HandleGrip):
            return (
                MovingPart(bench, grip.part) if grip.handle.name == "seat" else DraggingHandle(bench, grip, self._start)
            )
        if hit is None:
            return None
        part, layout = bench.blueprint.part(hit.part), lay_out(bench.blueprint)
        if isinstance(part, Seated):
            return MovingPart(bench, part.id)
        handles = part.handles(layout.sites[part.id], layout.rails[part.id], None)
        handle = min(handles, key=lambda h: float(np.linalg.norm(h.position - hit.stored_point)))
        return DraggingHandle(
            bench, HandleGrip(mirror_x(handle.position, hit.side), part.id, hit.side, handle), self._start
        )


def add_spine_point(bench: Workbench, at: float) -> None:
    if bench.apply(lambda b: edits.add_spine_point(b, at)):
        spine = bench.blueprint.spine
        bench.selection = Selection(spine.id, point=edits.new_point_index(len(spine.points) - 1, at))
