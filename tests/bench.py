"""Plays pointer gestures into the editor's tools, with no window."""

import numpy as np

from oe.blueprint.layout import lay_out
from oe.editor.model.workbench import Selection, Workbench
from oe.editor.tools.dispatcher import ToolDispatcher
from oe.editor.tools.grips import HandleGrip, grips
from oe.editor.tools.state import Button, Pointer
from scenarios.bodies import CATALOGUE


class Sculptor:
    def __init__(self, blueprint):
        self.notices = []
        self.bench = Workbench(blueprint, self.notices.append)
        self.tools = ToolDispatcher(self.bench)

    @property
    def blueprint(self):
        return self.bench.blueprint

    @property
    def steps(self):
        """How many steps can be undone."""
        history, count = self.bench.history, 0
        while history.can_undo:
            history.undo()
            count += 1
        for _ in range(count):
            history.redo()
        return count

    def at(self, point):
        return self.bench.camera.project(np.array(point, dtype=float))

    def on_part(self, part_id, at, offset=(0, 0, 0)):
        return self.at(lay_out(self.blueprint).rails[part_id].site(at, np.array(offset, dtype=float)).position)

    def grip(self, wanted):
        return next(grip for grip in grips(self.bench) if wanted(grip))

    def handle(self, part_id, name, number=0):
        key = (part_id, name, number)
        return self.grip(
            lambda g: isinstance(g, HandleGrip) and (g.part, g.handle.name, g.handle.number) == key
        ).position

    def click(self, pixel, shift=False):
        self.tools.press(Pointer(*pixel, shift))
        self.tools.release(Pointer(*pixel, shift))

    def drag(self, start, end, button=Button.LEFT, shift=False, drop=True):
        self.tools.press(Pointer(*start, shift), button)
        for pixel in np.linspace(start, end, 5)[1:]:
            self.tools.move(Pointer(*pixel, shift))
        if drop:
            self.tools.release(Pointer(*end, shift), button)

    def pull(self, point, by, **options):
        """Drag from a point of the creature to another."""
        self.drag(self.at(point), self.at(point + np.array(by)), **options)

    def place(self, item, pixel):
        """Returns the part that the drop selected."""
        self.tools.start_placing(CATALOGUE.items[f"base:{item}"])
        self.tools.move(Pointer(*pixel))
        self.tools.release(Pointer(*pixel))
        return self.bench.selected_part

    def stroke(self, pixels):
        self.tools.move(Pointer(*pixels[0]))
        self.tools.press(Pointer(*pixels[0]))
        for pixel in pixels[1:]:
            self.tools.move(Pointer(*pixel))
        self.tools.release(Pointer(*pixels[-1]))

    def slide(self, part_id, name, metres, number=0):
        """Drag a sliding handle along its own line."""
        key = (part_id, name, number)
        grip = self.grip(lambda g: isinstance(g, HandleGrip) and (g.part, g.handle.name, g.handle.number) == key)
        self.pull(grip.position, grip.handle.direction * metres)

    def close_in(self, part_id):
        self.bench.selection = Selection(part_id)
        self.bench.frame_selection()

    def wheel(self, pixel, notches):
        for _ in range(abs(notches)):
            self.tools.wheel(Pointer(*pixel), np.sign(notches))
