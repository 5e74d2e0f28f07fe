"""Carrying a part from the panel to the body."""

import numpy as np

from oe.blueprint import edits, placing
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.layout import LEFT, RIGHT, lay_out
from oe.blueprint.parts import Joint, Spine
from oe.blueprint.parts.base import Seated
from oe.catalogue.mods import Item
from oe.editor.grips import near_side
from oe.editor.picking import Hit
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.state import GHOST_GLOW, Button, Pointer, State
from oe.editor.workbench import Selection, Workbench
from oe.geometry.frames import mirror_x

SNAP_REACH = 20.0  # pixels


class Placing(State):
    """Either drag the picture onto the body, or click it and then click the body. A ghost shows the result."""

    def __init__(self, bench: Workbench, item: Item) -> None:
        super().__init__(bench)
        self.item = item
        self.hint = f"Drop the {item.name.lower()} on the body   Right-drag: orbit   Wheel: zoom   Esc: cancel"
        self._placed: Selection | None = None
        self._last: Pointer | None = None

    def move(self, pointer: Pointer) -> State:
        if pointer == self._last:
            return self
        bench, self._last = self.bench, pointer
        hit = self._target(pointer) if pointer.inside else None
        self._placed, self.glows = None, {}
        if hit is None or not bench.draft(lambda blueprint: self._attach(blueprint, hit)):
            bench.history.cancel()
            return self
        before = {part.id for part in bench.history.present.parts}
        added = [part for part in bench.blueprint.parts if part.id not in before]
        self.glows = dict.fromkeys((part.id for part in added), GHOST_GLOW)
        # Of a limb, select the first bone rather than its joint, so that the wheel bulks it at once.
        chosen = next((part for part in added if not isinstance(part, Joint)), added[0])
        self._placed = Selection(chosen.id, LEFT if hit.point[0] < 0 else RIGHT)
        return self

    def press(self, pointer: Pointer, button: Button) -> State:
        if button == Button.LEFT:
            return self
        self.bench.history.cancel()
        self._last = None
        return Navigating(self.bench, pointer, button, then=self)

    def release(self, pointer: Pointer, button: Button) -> State | None:
        if button != Button.LEFT or not pointer.inside:
            return self
        self.move(pointer)
        self.bench.history.commit()
        self.bench.selection = self._placed or self.bench.selection
        return None

    def _attach(self, blueprint: Blueprint, hit: Hit) -> Blueprint:
        edited, root = placing.attach(blueprint, self.item.pieces, hit.part, hit.stored_point, self.item.fit)
        if self.bench.mirror:
            return edited
        parent = edited.part(root).parent
        first_new = root if blueprint.find(parent) else parent
        return edits.set_values(edited, first_new, sides="left" if hit.point[0] < 0 else "right")

    def _target(self, pointer: Pointer) -> Hit | None:
        """A joint or an end that the pointer is near, or else the flesh under it."""
        bench, root = self.bench, self.item.pieces[0]
        blueprint, camera = bench.history.present, bench.camera
        layout = lay_out(blueprint)
        snaps: list[Hit] = []
        takes_joint = root.needs_joint or (isinstance(root, Joint) and len(self.item.pieces) > 1)
        takes_end = root.needs_joint or isinstance(root, Joint) or (isinstance(root, Seated) and root.end_snap > 0)
        for part in blueprint.parts:
            children, side = blueprint.children(part.id), near_side(bench, layout.sides[part.id])
            bare_joint = isinstance(part, Joint) and not children
            long = part.needs_joint or (isinstance(part, Spine) and isinstance(root, Seated) and root.end_snap > 0)
            free_end = long and not any(isinstance(child, Seated) and child.at == 1 for child in children)
            if (takes_joint and bare_joint) or (takes_end and free_end):
                snaps.append(Hit(part.id, side, mirror_x(layout.rails[part.id].points[-1], side)))
        if snaps:
            misses = np.linalg.norm(camera.project(np.array([snap.point for snap in snaps])) - pointer[:2], axis=1)
            if misses.min() < SNAP_REACH:
                return snaps[int(misses.argmin())]
        cannot_carry = {part.id for part in blueprint.parts if not part.carries}
        return bench.picker.pick(camera.eye, camera.ray(pointer.x, pointer.y), cannot_carry)
