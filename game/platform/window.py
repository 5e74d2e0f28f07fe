"""The one ShowBase and its window, whose events go to the panels."""

from collections.abc import Callable
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d.core import GraphicsWindow, ModifierButtons, WindowProperties

from oe.render import display, theme
from oe.ui.imgui_backend import DESIGN_SIZE, ImguiBackend

LARGE_SCREEN, LARGE_WINDOW = 1300, 0.75  # On a screen this many pixels high, the window takes this share of it.


def window_size(shape: str, screen: tuple[int, int]) -> tuple[int, int]:
    """Never larger than the screen, whose size is (0, 0) if there is none."""
    if shape == "full screen" and all(screen):
        return screen
    if shape in ("automatic", "full screen"):
        tall = round(LARGE_WINDOW * screen[1])
        width, height = (tall * 16 // 9, tall) if screen[1] >= LARGE_SCREEN else DESIGN_SIZE
    else:
        width, height = map(int, shape.split("x"))
    return min(width, screen[0] or width), min(height, screen[1] or height)


class Base(ShowBase):
    def createBaseAudioManagers(self) -> None:
        """OpenAL is slow to start, so the speaker starts it when it is needed."""


class Window:
    def __init__(self, shape: str, offscreen: bool) -> None:
        """`shape` is like `1280x720`, or is `automatic` or `full screen`."""
        pipe = display.offscreen_pipe() if offscreen else display.screen_pipe()
        self._screen = (0, 0) if offscreen else (pipe.get_display_width(), pipe.get_display_height())
        base: Any = Base(windowType="none")  # The stubs mistype several of its attributes.
        self._base, base.pipe, kind = base, pipe, "offscreen" if offscreen else "onscreen"
        properties = WindowProperties(WindowProperties.get_default())
        properties.add_properties(self._properties(shape))
        base.openWindow(props=properties, type=kind, makeCamera=False, requireWindow=False)
        try:
            if not base.winList:
                raise display.no_gl("this one could not open a window")
            display.check_gl(base.winList[0].get_gsg())
        except Exception:
            base.destroy()
            raise
        self.output = base.win = base.winList[0]
        self.output.set_clear_color((*theme.INK, 1))
        self.input = ImguiBackend(self.output)

    def listen(self, ask_to_quit: Callable[[], None], lost: Callable[[], None]) -> None:
        base = self._base
        if not isinstance(self.output, GraphicsWindow):
            return
        base.setupMouse(self.output)
        thrower = base.buttonThrowers[0].node()
        thrower.set_modifier_buttons(ModifierButtons())
        thrower.set_button_down_event("button-down")
        thrower.set_button_up_event("button-up")
        thrower.set_keystroke_event("keystroke")
        self.output.set_close_request_event("close-request")
        base.accept("button-down", self._button, [True])
        base.accept("button-up", self._button, [False])
        base.accept("keystroke", self.input.type)
        base.accept("close-request", ask_to_quit)
        base.accept("window-event", self._changed, [lost])

    def reshape(self, shape: str) -> None:
        if isinstance(self.output, GraphicsWindow):
            self.output.request_properties(self._properties(shape))

    def read_input(self) -> None:
        if isinstance(self.output, GraphicsWindow):
            self._base.dgTrav.traverse(self._base.dataRootNode)
            self._base.eventMgr.doEvents()
            self._track_pointer()

    def draw(self) -> None:
        self._base.graphicsEngine.render_frame()

    def close(self) -> None:
        self.input.close()
        self._base.destroy()

    def _properties(self, shape: str) -> WindowProperties:
        full = shape == "full screen" and all(self._screen)
        return WindowProperties(size=window_size(shape, self._screen), fullscreen=full)

    def _button(self, down: bool, name: str) -> None:
        self._track_pointer()
        self.input.button(name, down)

    def _track_pointer(self) -> None:
        pointer = self.output.get_pointer(0)
        if pointer.in_window or any(self.input.io.mouse_down):
            self.input.move(pointer.x, pointer.y)
        else:
            self.input.leave()

    def _changed(self, lost: Callable[[], None], window: GraphicsWindow) -> None:
        properties = window.get_properties()
        if not properties.open:
            lost()
        elif properties.has_foreground() and not properties.foreground:
            self.input.release_keys()  # Their release will go to another window.
