"""Finding an OpenGL that can draw OE, with or without a screen."""

import atexit
import os
import sys
from functools import cache

import panda3d.core as p3d

from oe.core.errors import InputError
from oe.core.panda_config import configure

GL_VERSION = (3, 3)  # The core profile that OE asks for, and the least that it accepts. Some drivers give no more.
GL_SETTING = f"{GL_VERSION[0]} {GL_VERSION[1]}"
SURFACE_NAME = "OE offscreen"
WITHOUT_GL = "oe list, oe info, oe random and oe drive --headless"
WITHOUT_SCREEN = "oe list, oe info, oe random, oe render and oe drive --headless"
GL_PACKAGES = "libgl1 libegl1 libegl-mesa0 libgl1-mesa-dri"


def screen_pipe() -> p3d.GraphicsPipe:
    """The pipe for the game's window. This loads OE's configuration."""
    _configure_gl()
    pipe = _pipe("pandagl") if _has_screen() else None
    if pipe is None:
        raise InputError(f"There is no display to open a window on. These still work: {WITHOUT_SCREEN}.")
    return pipe


def offscreen_pipe() -> p3d.GraphicsPipe:
    """The pipe for a game with no window. This loads OE's configuration."""
    _configure_gl()
    return _any_pipe()


def offscreen_host() -> p3d.GraphicsOutput:
    """`hidden_surface`, for OE's own commands. This loads OE's configuration."""
    _configure_gl()
    return hidden_surface()


def hidden_surface() -> p3d.GraphicsOutput:
    """The process's one surface that owns a GL context for drawing with no window. It changes no configuration."""
    engine = p3d.GraphicsEngine.get_global_ptr()
    for output in engine.get_windows():
        if output.name == SURFACE_NAME and output.is_valid():
            return output
    # Left open, it would be closed by a C++ destructor that aborts, since the X display's lock is destroyed first.
    atexit.register(engine.remove_all_windows)
    settings = p3d.load_prc_file_data("", f"gl-version {GL_SETTING}\nnotify-level-egldisplay error")
    try:
        size, refusal = p3d.WindowProperties(size=(8, 8)), p3d.GraphicsPipe.BF_refuse_window
        surface = engine.make_output(_any_pipe(), SURFACE_NAME, 0, p3d.FrameBufferProperties(), size, refusal)
        engine.open_windows()
    finally:
        p3d.unload_prc_file(settings)
    if not surface or not surface.is_valid():
        raise no_gl("it would not start")
    check_gl(surface.get_gsg())
    surface.set_active(False)  # Nothing is drawn on it, and on NVIDIA's EGL even an empty frame there is a GL error.
    return surface


def gl_version(gsg: p3d.GraphicsStateGuardian) -> tuple[int, int]:
    return gsg.get_driver_version_major(), gsg.get_driver_version_minor()


def check_gl(gsg: p3d.GraphicsStateGuardian) -> None:
    if (version := gl_version(gsg)) < GL_VERSION:
        raise no_gl(f"this is {version[0]}.{version[1]}")


def no_gl(finding: str) -> InputError:
    cure = f"On Debian or Ubuntu, install {GL_PACKAGES}" if sys.platform == "linux" else "Update the graphics driver"
    needed = f"{GL_VERSION[0]}.{GL_VERSION[1]}"
    return InputError(f"Drawing needs OpenGL {needed}, and {finding}. {cure}. These still work: {WITHOUT_GL}.")


def _has_screen() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def _configure_gl() -> None:
    configure()
    p3d.ConfigVariableInt("gl-version").set_string_value(GL_SETTING)


def _any_pipe() -> p3d.GraphicsPipe:
    """That of an open OpenGL window if there is one, since one thread cannot use both GLX and EGL."""
    pipes = (output.get_pipe() for output in p3d.GraphicsEngine.get_global_ptr().get_windows())
    pipe = next((pipe for pipe in pipes if pipe.get_interface_name() == "OpenGL"), None)
    pipe = pipe or (_pipe("pandagl") if _has_screen() else None) or _pipe("p3headlessgl")
    if pipe is None:
        raise no_gl("none was found")
    return pipe


@cache  # Two EGL pipes share a display, and the first to go would close it for both.
def _pipe(module: str) -> p3d.GraphicsPipe | None:
    pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
    return pipe if pipe and pipe.is_valid() else None
