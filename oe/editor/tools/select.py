"""The idle state: hovering, selecting, and the start of every drag."""

from oe.blueprint import edits
from oe.blueprint.edits import organ_edits, path_edits, skull_edits
from oe.blueprint.edits.group_edits import Group
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Head, Organ, Palm, Tube
from oe.blueprint.parts.base import Seated
from oe.blueprint.parts.skeleton.bone import Limb
from oe.blueprint.parts.skeleton.strands import Strand
from oe.blueprint.ranges import AXES
from oe.editor.model.picking import Hit
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools.drag import DraggingHandle, DraggingStop, MovingPart
from oe.editor.tools.grips import Grip, GroupGrip, HandleGrip, JointGrip, StopGrip, grip_at
from oe.editor.tools.groups import BoxSelecting, DraggingGroup
from oe.editor.tools.links import MovingLink
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.organs import DraggingTube, MovingOrgan, ShapingOrgan
from oe.editor.tools.spans import MovingSpanEnd
from oe.editor.tools.state import BULK_STEP, HOVER_GLOW, Button, Pointer, State
from oe.geometry.frames import length
from oe.render.layers import Layer

EMPTY_HINT = (
    "Drag a part from the left onto the body   Drag: box-select   "
    "Right-drag: orbit   Middle-drag: pan   Wheel: zoom   <Test drive Tab>: try it out"
)
ORGANS_HINT = (
    "Drag an organ from the left into the body   Click: select an organ or a tube   Right-drag: orbit   Wheel: zoom"
)
PLANT_HINT = (
    "Drag a part from the left onto the ground or a stem   Right-drag: orbit   Wheel: zoom   <Test drive Tab>: plant it"
)
RIB_STEP = 0.1  # for each notch of the wheel


class Idle(State):
    hint = EMPTY_HINT

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._hit: Hit | None = None
        self._wheeled_at: Pointer | None = None
        self._wheeled: tuple[int, float] | None = None

    def move(self, pointer: Pointer) -> State:
        self._hover(pointer, picks=not self.bench.is_catching_up)
        return self

    def _hover(self, pointer: Pointer, picks: bool = True) -> None:
        bench = self.bench
        if self._wheeled_at and not pointer.is_near(self._wheeled_at):
            self._wheeled_at = None
            bench.history.end_run()
        self.grip = grip_at(bench, pointer.x, pointer.y) if pointer.inside else None
        self._hit = bench.pick_any(pointer.x, pointer.y) if picks and pointer.inside and self.grip is None else None
        hovered = self.grip if isinstance(self.grip, HandleGrip) else self._hit
        self.glows = {hovered.part: HOVER_GLOW} if hovered else {}
        self.hint = self._describe()

    def press(self, pointer: Pointer, button: Button) -> State:
        self._hover(pointer)
        if button != Button.LEFT or pointer.alt:
            return Navigating(self.bench, pointer, button)
        if self.grip is None and self._hit is None:
            return BoxSelecting(self.bench, pointer)
        return Pointing(self.bench, pointer, self.grip, self._hit)

    def double_click(self, pointer: Pointer) -> State | None:
        self._hover(pointer)
        bench, hit = self.bench, self.bench.pick(pointer.x, pointer.y) if self.bench.layer != Layer.ORGANS else None
        if hit and (palm := self._palm_of(hit.part, hit.copy)) and bench.bubble is None:
            bench.enter_bubble(*palm)
        elif hit and self._hit and isinstance(bench.blueprint.part(hit.part), Strand):
            add_point(bench, hit.part, min(max(bench.along(hit), 0.01), 0.99))
        else:
            return self.press(pointer, Button.LEFT)
        return None

    def wheel(self, pointer: Pointer, notches: float) -> State:
        # One spin keeps its target, even when the flesh shrinks out from under the pointer.
        if self._wheeled_at is None or not pointer.is_near(self._wheeled_at):
            self._hover(pointer)
            self._wheeled_at, self._wheeled = pointer, self._wheel_target()
        if self._wheeled is None:
            self.bench.camera.zoom(notches)
            return self
        part, at = self._wheeled
        if isinstance(grip := self.grip, HandleGrip) and grip.handle.name == "ball":
            ball = grip.handle.number
            self.bench.apply(lambda b: organ_edits.bulk_ball(b, part, ball, BULK_STEP**notches), run=self._wheeled)
        elif self._shows_ribs(part):
            self.bench.apply(lambda b: path_edits.wrap_ribs(b, part, RIB_STEP * notches, at), run=self._wheeled)
        elif self._scales_whole(part):
            self.bench.apply(lambda b: skull_edits.scale(b, part, BULK_STEP**notches), run=self._wheeled)
        else:
            self.bench.apply(lambda b: edits.bulk(b, part, BULK_STEP**notches, at), run=self._wheeled)
        return self

    def escape(self) -> None:
        self.bench.selection = None

    def _palm_of(self, part_id: int, copy: int = 0) -> tuple[int, int] | None:
        """The hand or foot that a copy of a part is on, and which copy of that."""
        part = self.bench.blueprint.find(part_id)
        if part is None or isinstance(part, Palm):
            return (part_id, copy) if part else None
        return self._palm_of(part.parent, self.bench.copy_of(part_id, copy).parent)

    def _shows_ribs(self, part_id: int) -> bool:
        part = self.bench.blueprint.part(part_id)
        return self.bench.layer == Layer.SKELETON and isinstance(part, Strand) and part.has_vertebrae

    def _scales_whole(self, part_id: int) -> bool:
        """Whether the wheel resizes a part with all that is fixed to it. A head's dot only bulks the head."""
        part = self.bench.blueprint.part(part_id)
        return part.is_skull and not (isinstance(part, Head) and isinstance(self.grip, HandleGrip))

    def _wheel_target(self) -> tuple[int, float] | None:
        """The wheel acts on a handle's part, the selected skull or the selected part, and zooms over anything else."""
        bench, grip, hit = self.bench, self.grip, self._hit
        if isinstance(grip, HandleGrip) and bench.blueprint.part(grip.part).can_be_bulked:
            return grip.part, grip.handle.at
        if isinstance(grip, JointGrip):
            return grip.part, float(lay_out(bench.blueprint).rails[grip.part].at[grip.joint])
        over = grip.arc.part if isinstance(grip, StopGrip) else hit and hit.part  # Its stops cover much of a skull.
        if over and (chosen := bench.selected_part) and chosen.is_skull and bench.layer != Layer.ORGANS:
            skull = skull_edits.skull_of(bench.blueprint, over)
            if skull and skull == skull_edits.skull_of(bench.blueprint, chosen.id):
                return skull, 0.0
        if hit and bench.selection and bench.selection.part == hit.part and not isinstance(bench.selected_part, Tube):
            return hit.part, bench.along(hit)
        return None

    def _describe(self) -> str:
        target = self._wheel_target()
        wheel = "zoom" if target is None else "wrap the ribs" if self._shows_ribs(target[0]) else "bulk"
        if target and self._scales_whole(target[0]):
            wheel = "scale all of it"
        match self.grip:
            case HandleGrip(handle=handle):
                return handle.hint.replace("Wheel: girth", f"Wheel: {wheel}")
            case StopGrip(arc=arc):
                return f"Drag: set how far the joint turns about {AXES[arc.axis].upper()}"
            case JointGrip(joint=joint):
                return f"Click: give joint {joint} ranges of its own   Wheel: {wheel}"
            case GroupGrip(action=action):
                return f"Drag: {action} the selection   Ctrl+C: copy   Delete: delete"
        if self._hit is None and self.bench.blueprint.is_rooted:
            return PLANT_HINT
        if self._hit is None:
            return ORGANS_HINT if self.bench.layer == Layer.ORGANS else EMPTY_HINT
        part = self.bench.blueprint.part(self._hit.part)
        if isinstance(part, Organ):
            return f"{part.tier.name}   Click: select   Drag: move it   Wheel: {wheel.replace('bulk', 'size')}"
        if isinstance(part, Tube):
            return "Tube   Click: select, to cut it or lead it elsewhere"
        if not part.can_be_grabbed:
            return f"{part.label}   Click: select   Wheel: {wheel}"
        drag = "slide it over the body" if isinstance(part, Seated) else "stretch and aim"
        drag = "bend   Double-click: add a point" if isinstance(part, Strand) else drag
        drag = ("pull it off" if part.needs_joint else "move it") if part.is_block else drag
        if self._palm_of(part.id) and self.bench.bubble is None:
            drag += "   Double-click: edit its digits"
        return f"{part.label}   Click: select   Drag: {drag}   Wheel: {wheel}   S: symmetry"


class Pointing(State):
    """The button is down on something. It is a click unless the pointer moves."""

    def __init__(self, bench: Workbench, pointer: Pointer, grip: Grip | None, hit: Hit | None) -> None:
        super().__init__(bench)
        self.grip, self._hit, self._start = grip, hit, pointer
        match grip:
            case HandleGrip():
                on_path = bench.blueprint.part(grip.part).point_count > 0
                bench.selection = Selection(grip.part, grip.copy, grip.handle.number if on_path else None)
            case JointGrip():
                bench.selection = Selection(grip.part, grip.copy, joint=grip.joint)
            case None if hit and pointer.shift:
                bench.group = Group(bench.chosen.parts ^ {hit.part}, bench.chosen.points)
                self._hit = None
            case None if hit:
                bench.selection = Selection(hit.part, hit.copy)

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
        if isinstance(grip, HandleGrip) and grip.handle.name == "tip" and isinstance(blueprint.part(grip.part), Limb):
            # A click on a knee or an ankle means the joint there.
            for child in blueprint.children(grip.part):
                if isinstance(child, Seated) and child.is_limb_joint and child.at == 1:
                    self.bench.selection = Selection(child.id, grip.copy)
        return None

    def _drag(self) -> State | None:
        bench, grip, hit = self.bench, self.grip, self._hit
        match grip:
            case StopGrip():
                return DraggingStop(bench, grip)
            case GroupGrip():
                return DraggingGroup(bench, grip, self._start)
            case HandleGrip() if isinstance(held := bench.blueprint.part(grip.part), Tube):
                return DraggingTube(bench, Hit(held.parent, 0, grip.position), self._start, held.id)
            case HandleGrip() if isinstance(bench.blueprint.part(grip.part), Organ):
                return ShapingOrgan(bench, grip, self._start)
            case HandleGrip() if grip.handle.name == "end":
                return MovingSpanEnd(bench, grip.part, grip.copy)
            case HandleGrip() if grip.handle.name == "seat":
                return MovingPart(bench, grip.part, grip.copy)
            case HandleGrip():
                return DraggingHandle(bench, grip, self._start)
        if hit is None:
            return None
        part, layout, point = bench.blueprint.part(hit.part), lay_out(bench.blueprint), bench.stored_point(hit)
        if not part.can_be_grabbed:
            return None
        if part.is_block:
            return MovingLink(bench, hit, self._start)
        if isinstance(part, Organ) and not part.superficial:
            return MovingOrgan(bench, hit, self._start)
        if isinstance(part, Seated) and not isinstance(part, Strand):
            return MovingPart(bench, part.id, hit.copy)
        handles = part.handles(layout.sites[part.id], layout.rails[part.id], None)
        handle = min(handles, key=lambda h: length(h.position - point))
        self.grip = HandleGrip(bench.copy_of(part.id, hit.copy).placed(handle.position), part.id, hit.copy, handle)
        return self._drag()


def add_point(bench: Workbench, part_id: int, at: float) -> None:
    copy = bench.selection.copy if bench.selection else 0
    if bench.apply(lambda b: path_edits.add_point(b, part_id, at)):
        count = len(path_edits.strand(bench.blueprint, part_id).points)
        bench.selection = Selection(part_id, copy, path_edits.new_point_index(count - 1, at))
