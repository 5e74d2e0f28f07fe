"""Finding an OpenGL that can draw OE, with or without a screen."""

import atexit
import os
import sys

from panda3d.core import (
    ConfigVariableInt,
    FrameBufferProperties,
    GraphicsEngine,
    GraphicsOutput,
    GraphicsPipe,
    GraphicsPipeSelection,
    GraphicsStateGuardian,
    WindowProperties,
)

from oe.core.errors import InputError
from oe.core.panda_config import configure

GL_VERSION = (3, 3)  # The core profile that OE asks for, and the least that it accepts. Some drivers give no more.
WITHOUT_GL = "oe list, oe info, oe random and oe drive --headless"
WITHOUT_SCREEN = "oe list, oe info, oe random, oe render and oe drive --headless"
GL_PACKAGES = "libgl1 libegl1 libegl-mesa0 libgl1-mesa-dri"


def screen_pipe() -> GraphicsPipe:
    pipe = _pipe("pandagl") if _has_screen() else None
    if pipe is None:
        raise InputError(f"There is no display to open a window on. These still work: {WITHOUT_SCREEN}.")
    return pipe


def offscreen_pipe() -> GraphicsPipe:
    pipe = (_pipe("pandagl") if _has_screen() else None) or _pipe("p3headlessgl")
    if pipe is None:
        raise no_gl("none was found")
    return pipe


def offscreen_host() -> GraphicsOutput:
    """A hidden surface that owns a GL context, for drawing with no window. It is closed when Python exits."""
    engine, refusal = GraphicsEngine.get_global_ptr(), GraphicsPipe.BF_refuse_window
    # Left open, it would be closed by a C++ destructor that aborts, since the X display's lock is destroyed first.
    atexit.register(engine.remove_all_windows)
    host = engine.make_output(
        offscreen_pipe(), "host", 0, FrameBufferProperties(), WindowProperties(size=(8, 8)), refusal
    )
    engine.open_windows()
    if not host or not host.is_valid():
        raise no_gl("it would not start")
    check_gl(host.get_gsg())
    return host


def check_gl(gsg: GraphicsStateGuardian) -> None:
    version = (gsg.get_driver_version_major(), gsg.get_driver_version_minor())
    if version < GL_VERSION:
        raise no_gl(f"this is {version[0]}.{version[1]}")


def no_gl(finding: str) -> InputError:
    cure = f"On Debian or Ubuntu, install {GL_PACKAGES}" if sys.platform == "linux" else "Update the graphics driver"
    needed = f"{GL_VERSION[0]}.{GL_VERSION[1]}"
    return InputError(f"Drawing needs OpenGL {needed}, and {finding}. {cure}. These still work: {WITHOUT_GL}.")


def _has_screen() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def _pipe(module: str) -> GraphicsPipe | None:
    configure()
    ConfigVariableInt("gl-version").set_string_value(f"{GL_VERSION[0]} {GL_VERSION[1]}")
    pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
    return pipe if pipe and pipe.is_valid() else None
