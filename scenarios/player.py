"""A player for the tests: finds things on the screen of a real App, and works them with mouse and keys."""

import subprocess
import time

import numpy as np

from game.app.capture import picture_of
from game.scenes.drive import DriveScene
from oe.blueprint.layout import lay_out
from oe.editor.model.workbench import Selection
from oe.editor.tools.grips import grips

FRAME = 1 / 30
X_BUTTONS = {"mouse1": "1", "mouse2": "2", "mouse3": "3", "wheel_up": "4", "wheel_down": "5"}
X_KEYS = {"control": "ctrl", "tab": "Tab", "enter": "Return", "escape": "Escape", "delete": "Delete"}


class Player:
    """Injects events where the window's own would arrive."""

    def __init__(self, app):
        self.app, self.editor, self.bench = app, app.editor, app.editor.bench
        self.wait(3)

    def _move(self, x, y):
        self.app.input.move(x, y)

    def _button(self, name, down):
        self.app.input.button(name, down)

    def _type(self, text):
        self.app.input.type(text)

    def wait(self, frames=1, seconds=FRAME):
        for _ in range(frames):
            self.app.frame(seconds)

    def wait_until(self, done, seconds=180):
        deadline = time.monotonic() + seconds
        while not done():
            assert time.monotonic() < deadline, (
                f"gave up waiting in {type(self.app.scene).__name__}: {self.app.ui.notice}"
            )
            self.wait()

    def wait_for_workers(self, done):
        """They give way to the window, which on software OpenGL would take all that there is."""
        self.wait_until(lambda: done() or time.sleep(1), 400)

    def control(self, name):
        """Where a control is, once it has settled: a dialog takes a few frames to find its size."""
        before = ()
        while before != self.app.ui.controls.get(name):
            before = self.app.ui.controls.get(name)
            self.wait()
        return np.array(self.app.ui.controls[name].middle)

    def at(self, point):
        """Where a point of the creature is on the screen."""
        return self.bench.camera.project(np.array(point, dtype=float)) + self.editor.view[:2]

    def on_part(self, part_id, at, offset=(0, 0, 0)):
        return self.at(lay_out(self.bench.blueprint).rails[part_id].site(at, np.array(offset, dtype=float)).position)

    def grip(self, wanted):
        return self.at(next(grip for grip in grips(self.bench) if wanted(grip)).position)

    def move(self, place):
        place = self.control(place) if isinstance(place, str) else place
        self._move(*np.asarray(place) * self.app.input.scale)
        self.wait(2)

    def hold(self, name):
        self._button(name, True)
        self.wait(2)

    def release(self, name):
        self._button(name, False)
        self.wait(2)

    def click(self, place, button="mouse1"):
        self.move(place)
        self.hold(button)
        self.release(button)

    def drag(self, start, end, button="mouse1", drop=True):
        start, end = (self.control(place) if isinstance(place, str) else np.asarray(place) for place in (start, end))
        self.move(start)
        self.hold(button)
        for share in (0.5, 1):
            self.move(start + (end - start) * share)
        if drop:
            self.release(button)

    def wheel(self, notches):
        for _ in range(abs(notches)):
            self.press("wheel_up" if notches > 0 else "wheel_down")

    def press(self, *keys):
        for key in keys:
            self.hold(key)
        for key in reversed(keys):
            self.release(key)

    def type(self, text):
        self._type(text)
        self.wait(2)

    def enter(self, control, text):
        self.click(control)
        self.type(text)
        self.press("enter")

    def answer(self, control, text):
        """Into a dialog's box, which has the keyboard already."""
        self.control(control)
        self.type(text)
        self.press("enter")

    def find(self, words):
        self.press("control", "k")
        self.answer("search", words)

    def menu(self, title, entry):
        self.click(title)
        self.click(f"{title} > {entry}")

    def export(self, action, path):
        self.menu("File", action)
        self.answer("file name", str(path))
        self.wait_until(lambda: self.app.scene is self.editor)
        assert path.stat().st_size > 1000

    def settled_view(self):
        """The middle of the editor's view, once its skin is fine."""
        self.app.input.leave()
        self.wait_until(lambda: self.editor.bench.skin_mesher.is_fine)
        return np.asarray(self.screenshot()).astype(int)[200:560, 380:880]

    def test_drive(self):
        self.press("tab")
        return self.arrive()

    def select(self, part_id):
        self.bench.selection = Selection(part_id)
        self.wait(3)

    def arrive(self, scene=DriveScene):
        self.wait_until(lambda: isinstance(self.app.scene, scene) or time.sleep(0.2), 400)
        self.wait(3)
        return self.app.scene

    def screenshot(self):
        self.wait(2)
        return picture_of(self.app.output)


class XdotoolPlayer(Player):
    """Sends real X events to a real window."""

    def __init__(self, app):
        super().__init__(app)
        self._window = str(app.output.get_window_handle().get_int_handle())
        self._xdotool("windowfocus", "--sync", self._window)

    def _xdotool(self, *arguments):
        subprocess.run(["xdotool", *arguments], check=True, timeout=30)
        self.wait()  # Panda3D reads the window's events as it draws.

    def _move(self, x, y):
        self._xdotool("mousemove", "--window", self._window, str(round(x)), str(round(y)))

    def _button(self, name, down):
        if name in X_BUTTONS:
            self._xdotool("mousedown" if down else "mouseup", X_BUTTONS[name])
        else:
            self._xdotool("keydown" if down else "keyup", X_KEYS.get(name, name))

    def _type(self, text):
        self._xdotool("type", text)
