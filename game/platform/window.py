"""The game's ShowBase and its window."""

from collections.abc import Callable
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d.core import GraphicsWindow, WindowProperties

from oe.render import display
from oe.ui.imgui_backend import DESIGN_SIZE

LARGE_SCREEN, LARGE_WINDOW = 1300, 0.75  # On a screen this many pixels high, the window takes this share of it.
TALLEST_WINDOW = 0.88  # The share of a screen that a title bar and a task bar leave.


def window_size(shape: str, screen: tuple[int, int], zoom: float = 1.0) -> tuple[int, int]:
    """The pixels for a window setting, cut to fit the screen. With no screen, `screen` is (0, 0).

    `zoom` is the display's scaling, such as 1.5 for 150%.
    """
    if shape == "full screen" and all(screen):
        return screen
    if shape in ("automatic", "full screen"):
        scaled = min(DESIGN_SIZE[1] * zoom, TALLEST_WINDOW * screen[1])
        height = round(max(DESIGN_SIZE[1], scaled, LARGE_WINDOW * screen[1] * (screen[1] >= LARGE_SCREEN)))
        width = height * 16 // 9
    else:
        width, height = (round(int(side) * zoom) for side in shape.split("x"))
    return min(width, screen[0] or width), min(height, screen[1] or height)


class Base(ShowBase):
    def createBaseAudioManagers(self) -> None:
        """OpenAL is slow to start, so the speaker starts it when it is needed."""


class Window:
    def __init__(self, shape: str, offscreen: bool, pixels: tuple[int, int] | None = None) -> None:
        """`shape` is like `1280x720`, or is `automatic` or `full screen`. `pixels` overrides it, with no scaling."""
        pipe = display.offscreen_pipe() if offscreen else display.screen_pipe()
        self._screen = (0, 0) if offscreen else (pipe.get_display_width(), pipe.get_display_height())
        self._zoom = 1.0 if offscreen else pipe.get_display_zoom()
        base: Any = Base(windowType="none")  # The stubs mistype several of its attributes.
        self.base, base.pipe, kind = base, pipe, "offscreen" if offscreen else "onscreen"
        properties = WindowProperties(WindowProperties.get_default())
        first = self._properties(f"{pixels[0]}x{pixels[1]}", 1.0) if pixels else self._properties(shape, self._zoom)
        properties.add_properties(first)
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
            self._output.request_properties(self._properties(shape, self._zoom))

    def handle_events(self) -> None:
        self.base.eventMgr.doEvents()

    def draw(self) -> None:
        self.base.graphicsEngine.render_frame()

    def close(self) -> None:
        self.base.destroy()

    def _properties(self, shape: str, zoom: float) -> WindowProperties:
        full = shape == "full screen" and all(self._screen)
        return WindowProperties(size=window_size(shape, self._screen, zoom), fullscreen=full)
