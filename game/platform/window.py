"""The game's ShowBase and its window."""

from collections.abc import Callable
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d.core import GraphicsWindow, WindowProperties

from oe.render import display
from oe.ui.imgui_backend import DESIGN_SIZE

LARGE_SCREEN, LARGE_WINDOW = 1300, 0.75  # On a screen this many pixels high, the window takes this share of it.


def window_size(shape: str, screen: tuple[int, int]) -> tuple[int, int]:
    """The size for a window setting, cut to fit the screen. With no screen, `screen` is (0, 0)."""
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
        self.base, base.pipe, kind = base, pipe, "offscreen" if offscreen else "onscreen"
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
        self._output = base.win = base.winList[0]

    def listen(self, ask_to_quit: Callable[[], None], lost: Callable[[], None]) -> None:
        """`ask_to_quit` is called by the window's close button, and `lost` if the window is destroyed."""
        if isinstance(self._output, GraphicsWindow):
            self._output.set_close_request_event("close-request")
            self.base.accept("close-request", ask_to_quit)
            self.base.accept("window-event", lambda window: None if window.get_properties().open else lost())

    def reshape(self, shape: str) -> None:
        if isinstance(self._output, GraphicsWindow):
            self._output.request_properties(self._properties(shape))

    def handle_events(self) -> None:
        self.base.eventMgr.doEvents()

    def draw(self) -> None:
        self.base.graphicsEngine.render_frame()

    def close(self) -> None:
        self.base.destroy()

    def _properties(self, shape: str) -> WindowProperties:
        full = shape == "full screen" and all(self._screen)
        return WindowProperties(size=window_size(shape, self._screen), fullscreen=full)
