"""Carrying a part from the panel, or from the clipboard, to the body."""

import math

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import ending_edits, group_edits, path_edits, placing
from oe.blueprint.edits.link_edits import piece_of
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Joint, Organ, Pin, Segment, Solid
from oe.blueprint.parts.base import NO_PARENT, Seated
from oe.blueprint.parts.skeleton.strands import Strand
from oe.core.errors import InputError
from oe.editor.model.picking import Hit
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools.drag import Dragging, DragPlane
from oe.editor.tools.endings import ending_under
from oe.editor.tools.grips import near_copy
from oe.editor.tools.navigate import Navigating
from oe.editor.tools.organs import hit_inside_body
from oe.editor.tools.state import GHOST_GLOW, Button, Pointer, State
from oe.geometry.frames import length, vec
from oe.mods.items import kind_of
from oe.mods.manifest import Item
from oe.render.layers import Layer

SNAP_REACH = 20.0  # pixels
SHORTEST_STROKE = 30.0  # pixels. Less is a click that slipped.


class Placing(State):
    """Either drag the picture onto the body, or click it and then click the body. A ghost shows the result."""

    def __init__(self, bench: Workbench, item: Item) -> None:
        super().__init__(bench)
        self.item = self.taken = item  # Subclasses may change `item`. `taken` stays as the panel has it.
        if isinstance(item.pieces[0], Organ) != (bench.layer == Layer.ORGANS):
            bench.layer = Layer.SKIN if bench.layer == Layer.ORGANS else Layer.ORGANS
        if item.pieces[0].sits_anywhere:
            bench.layer = Layer.SKIN
        how = {
            "draw": "Drop it, or drag from the body to draw its path",
            "body": "Drag from tail to head to draw the body",
        }
        doing = how.get(item.tool, f"Drop the {item.name.lower()} on the body")
        if item.pieces[0].ends_limb:
            doing = f"Drop the {item.name.lower()} on a limb's end, or on another to replace it"
        self.hint = f"{doing}   Right-drag: orbit   Wheel: zoom   Esc: cancel"
        self._placed: Selection | None = None
        self._last: Pointer | None = None

    def move(self, pointer: Pointer) -> State:
        if pointer == self._last:
            return self
        bench, self._last = self.bench, pointer
        hit, snapped = self._target(pointer) if pointer.inside else (None, False)
        self._placed, self.glows = None, {}
        if hit is None or not bench.draft(lambda blueprint: self._place(blueprint, hit, snapped)):
            bench.history.cancel()
            return self
        added = [part for part in bench.blueprint.parts if part not in bench.history.present.parts]
        added = [part for part in added if not bench.history.present.find(part.id)] or added
        self.glows = dict.fromkeys((part.id for part in added), GHOST_GLOW)
        # Of a limb, select the first bone rather than its joint, so that the wheel bulks it at once.
        for chosen in sorted(added, key=lambda part: isinstance(part, Joint))[:1]:
            layout = lay_out(bench.blueprint)
            seat = layout.sites[chosen.id].position
            misses = [length(copy.placed(seat) - hit.point) for copy in layout.copies[chosen.id]]
            self._placed = Selection(chosen.id, int(np.argmin(misses)))
        return self

    def press(self, pointer: Pointer, button: Button) -> State:
        if button != Button.LEFT or pointer.alt:
            self.bench.history.cancel()
            self._last = None
            return Navigating(self.bench, pointer, button, then=self)
        self._last = None
        self.move(pointer)
        if self.item.tool == "body":
            drafted = self.bench.draft(_boneless)
            return Drawing(self.bench, Selection(self.bench.blueprint.root.id), pointer) if drafted else self
        return Drawing(self.bench, self._placed, pointer) if self.item.tool == "draw" and self._placed else self

    def release(self, pointer: Pointer, button: Button) -> State | None:
        if button != Button.LEFT or not pointer.inside:
            return self
        self._last = None
        self.move(pointer)
        self.bench.history.commit()
        if self._placed:
            self.bench.selection = self._placed
            if self.item.tool == "enter":
                self.bench.enter_bubble(self._placed.part, self._placed.copy)
        return None

    def _place(self, blueprint: Blueprint, hit: Hit, snapped: bool) -> Blueprint:
        """As `_drop`, but a hand, a foot or a claw replaces the one that is there."""
        root, under = self.item.pieces[0], blueprint.part(hit.part)
        if not root.ends_limb:
            return self._drop(blueprint, hit, snapped)
        replacing = snapped and ending_edits.can_replace(root, under)
        if replacing:
            hit = Hit(under.parent, self.bench.copy_of(hit.part, hit.copy).parent, hit.point)
        edited = self._drop(blueprint, hit, snapped)
        new = next(part.id for part in edited.parts if not blueprint.find(part.id))
        return ending_edits.displace(ending_edits.take_seat(edited, new, under.id) if replacing else edited, new)

    def _drop(self, blueprint: Blueprint, hit: Hit, snapped: bool) -> Blueprint:
        bench, item, root = self.bench, self.item, self.item.pieces[0]
        if item.tool == "body":
            return _boneless(blueprint)
        if item.tool.startswith("fork"):
            return path_edits.split(blueprint, hit.part, round(bench.along(hit)), int(item.tool[-1]))
        on_selected = bench.selection is not None and bench.selection.part == hit.part and not snapped
        if isinstance(root, Segment) and isinstance(blueprint.part(hit.part), Segment) and on_selected:
            return edits.set_values(blueprint, hit.part, form=root.form)
        if item.sits_on and kind_of(blueprint.part(hit.part)) not in item.sits_on:
            raise InputError(f"{item.name} sits only on: {', '.join(item.sits_on)}.")
        edited, placed = placing.attach(blueprint, item.pieces, hit.part, bench.stored_point(hit), item.fit)
        if bench.mirror or piece_of(edited, placed).is_loose:
            return edited
        parent = edited.part(placed).parent
        side = "left" if hit.point[0] < 0 else "right"
        return edits.set_values(edited, placed if blueprint.find(parent) else parent, sides=side)

    def _target(self, pointer: Pointer) -> tuple[Hit | None, bool]:
        """The joint, limb end or foot near the pointer, or else the flesh under it. The flag is for a snap."""
        bench, root = self.bench, self.item.pieces[0]
        blueprint, faded = bench.history.present, bench.faded
        if self.item.tool.startswith("fork"):
            others = {part.id for part in blueprint.parts if not isinstance(part, Strand)}
            return bench.pick(pointer.x, pointer.y, others), False
        if replaced := ending_under(bench, pointer, root):
            return replaced, True
        layout = lay_out(blueprint)
        takes_joint = root.needs_joint or (isinstance(root, Joint) and len(self.item.pieces) > 1)
        takes_end = root.needs_joint or isinstance(root, Joint) or (isinstance(root, Seated) and root.end_snap > 0)
        snaps: list[Hit] = []
        for part in (part for part in blueprint.parts if part.id not in faded):
            children = [child for child in blueprint.children(part.id) if child.has_surface and not child.sits_anywhere]
            bare_joint = isinstance(part, Joint) and not children
            free_end = part.has_free_end and not any(isinstance(child, Seated) and child.at == 1 for child in children)
            if (takes_joint and bare_joint) or (takes_end and free_end):
                copy = near_copy(bench, part.id, blueprint)
                snaps.append(Hit(part.id, copy, layout.copies[part.id][copy].placed(layout.rails[part.id].points[-1])))
        if snaps:
            pixels = bench.camera.project(np.array([snap.point for snap in snaps]))
            misses = np.linalg.norm(pixels - pointer[:2], axis=1)
            if misses.min() < SNAP_REACH:
                return snaps[int(misses.argmin())], True
        if isinstance(root, Pin) and (socket := self._socket_near(pointer)):
            return socket, True
        if root.drops_on_mesh or (root.sits_anywhere and blueprint.is_rooted):
            return bench.pick_surface(pointer.x, pointer.y), False
        hit = bench.pick(pointer.x, pointer.y, {p.id for p in blueprint.parts if not (root.sits_anywhere or p.carries)})
        if hit and isinstance(root, Organ) and not root.superficial:
            hit = hit_inside_body(bench, hit, root.tier.paired)
        return hit, False

    def _socket_near(self, pointer: Pointer) -> Hit | None:
        """The link's socket near the pointer. This works in pixels, so a corner can be picked from outside the link."""
        blueprint, camera, found = self.bench.history.present, self.bench.camera, []
        layout = lay_out(blueprint)
        for link in (part for part in blueprint.parts if isinstance(part, Solid)):
            sockets = link.centre(layout.sites[link.id]) + (link.sockets * link.half) @ link.frame.T
            for k, copy in enumerate(layout.copies[link.id]):
                points = copy.placed(sockets)
                misses = np.linalg.norm(camera.project(points) - pointer[:2], axis=1)
                found.append((misses.min(), Hit(link.id, k, points[misses.argmin()])))
        miss, hit = min(found, key=lambda pair: pair[0], default=(math.inf, None))
        return hit if miss < SNAP_REACH else None


class Pasting(Placing):
    def __init__(self, bench: Workbench) -> None:
        root, *rest = bench.clipboard[0].pieces
        pieces = (root.changed(parent=NO_PARENT), *rest)
        super().__init__(bench, Item(id="pasted", name="Copy", tab="None", about="", pieces=pieces))

    def _drop(self, blueprint: Blueprint, hit: Hit, snapped: bool) -> Blueprint:
        clippings = self.bench.clipboard
        if not self.bench.mirror:
            clippings = [c._replace(pieces=(c.pieces[0].changed(sides="right"), *c.pieces[1:])) for c in clippings]
        return group_edits.paste(blueprint, clippings, hit.part, self.bench.stored_point(hit))


class Drawing(Dragging):
    """The path that the pointer traces replaces that of a part which has just been drafted."""

    hint = "Drag: draw its path   Esc: cancel"

    def __init__(self, bench: Workbench, drawn: Selection, start: Pointer) -> None:
        super().__init__(bench)
        self._before, self._drawn, self._last = bench.blueprint, drawn, start
        self._start, self._drawing = start, False
        self.glows, layout = {drawn.part: GHOST_GLOW}, lay_out(bench.blueprint)
        whole_body, self._copy = drawn.part == bench.blueprint.root.id, layout.copies[drawn.part][drawn.copy]
        seat = vec(0, 0, 0) if whole_body else self._copy.placed(layout.sites[drawn.part].position)
        self._plane = DragPlane(bench.camera, seat, start, whole_body)
        self._stroke = [self._plane.under(start) if whole_body else seat]

    def move(self, pointer: Pointer) -> State:
        if not pointer.is_near(self._last):
            self._last = pointer
            self._stroke.append(self._plane.under(pointer))
            self._drawing |= math.dist(pointer[:2], self._start[:2]) > SHORTEST_STROKE
            if self._drawing:
                stroke = self._copy.stored(np.array(self._stroke))
                self.bench.draft(lambda _: path_edits.redraw(self._before, self._drawn.part, stroke))
        return self

    def release(self, pointer: Pointer, button: Button) -> State | None:
        self.bench.selection = self._drawn
        return super().release(pointer, button)


def _boneless(blueprint: Blueprint) -> Blueprint:
    return edits.set_values(blueprint, blueprint.spine.id, boneless=True)
