"""Brushes for joints, muscle, tendons and fat. A brush stays selected until Escape."""

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import joint_edits, tissue_edits
from oe.body.report import leg_parts
from oe.core.errors import InputError
from oe.editor.model.picking import Hit
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.state import HOVER_GLOW, Button, Pointer, State

STIFFENING, GROWING, THICKENING = 0.5, 1.3, 0.5  # for each stroke. Two make a stretch rigid.
JOINT_BRUSHES = ("Stiffen", "Soften", "Tail")
HINTS = {
    "Stiffen": "Drag along bones or a tentacle: stiffen them, and again for rigid",
    "Soften": "Drag along bones or a tentacle: soften them, and again for floppy",
    "Tail": "Click a spine, chain or tentacle: a tail from there to its end",
    "Grow": "Drag over the body: grow its muscle, and again for more",
    "Shrink": "Drag over the body: shrink its muscle",
    "Thicken": "Drag along a leg: thicken its tendons, and again for more",
    "Thin": "Drag along a leg: thin its tendons, until they are gone",
    "Fatten": "Drag over the body: let fat gather there, and again for more",
    "Slim": "Drag over fat: thin it, until it is gone",
}


class Brushing(State):
    def __init__(self, bench: Workbench, brush: str) -> None:
        super().__init__(bench)
        self.tool, self.hint = brush, f"{HINTS[brush]}   Right-drag: orbit   Esc: put the brush down"
        self._stroke: dict[int, list[Hit]] | None = None  # The places touched on each part, while it is down.

    def press(self, pointer: Pointer, button: Button) -> State:
        if button != Button.LEFT or pointer.alt:
            return self if self._stroke is not None else Navigating(self.bench, pointer, button, then=self)
        self._stroke = {}
        return self.move(pointer)

    def move(self, pointer: Pointer) -> State:
        pick = self.bench.pick_any if self.tool in ("Stiffen", "Soften") else self.bench.pick
        picks = pointer.inside and (self._stroke is not None or not self.bench.is_catching_up)
        hit = pick(pointer.x, pointer.y) if picks else None
        self.glows = {hit.part: HOVER_GLOW / 2} if hit else {}
        if hit and self._stroke is not None:
            if self.tool == "Tail":
                self._stroke, self.bench.selection = {}, Selection(hit.part, hit.copy)
            self._stroke.setdefault(hit.part, []).append(hit)
            self.bench.draft(self._painted)
        return self

    def release(self, pointer: Pointer, button: Button) -> State:
        if button == Button.LEFT:
            self._stroke = None
            self.bench.history.commit()
        return self

    def _painted(self, blueprint: Blueprint) -> Blueprint:
        """Apply the stroke, skipping parts that refuse it. If every part refuses, the first refusal is raised."""
        stroke, refusals = self._stroke or {}, []
        for part, hits in stroke.items():
            try:
                blueprint = self._on(blueprint, part, hits)
            except InputError as refusal:
                refusals.append(refusal)
        if refusals and len(refusals) == len(stroke):
            raise refusals[0]
        return blueprint

    def _on(self, blueprint: Blueprint, part: int, hits: list[Hit]) -> Blueprint:
        way = 1 if self.tool in ("Stiffen", "Grow", "Thicken", "Fatten") else -1
        if self.tool in ("Thicken", "Thin"):
            if part not in leg_parts(self.bench.world_before_gesture):
                raise InputError("Only the bones of a leg have springy tendons.")
            return tissue_edits.add_tendon(blueprint, [part], THICKENING * way)
        if self.tool in ("Fatten", "Slim"):
            return tissue_edits.dab_fat(blueprint, part, [self.bench.stored_point(hit) for hit in hits], way)
        places = [self.bench.along(hit) for hit in hits]
        if self.tool == "Tail":
            return joint_edits.mark_tail(blueprint, part, places[-1])
        if self.tool in ("Grow", "Shrink"):
            return tissue_edits.grow_muscle(blueprint, part, min(places), max(places), GROWING**way)
        return joint_edits.stiffen(blueprint, part, min(places), max(places), STIFFENING * way)
