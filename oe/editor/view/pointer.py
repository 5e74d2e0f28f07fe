"""Reading the mouse as a tool's `Pointer`."""

from imgui_bundle import imgui

from oe.editor.tools.state import Pointer
from oe.ui.widgets import Box


def is_over_panel() -> bool:
    flags = imgui.HoveredFlags_
    return imgui.is_window_hovered(flags.any_window | flags.allow_when_blocked_by_active_item)


def read_pointer(view: Box, last: Pointer, blocked: bool) -> Pointer:
    """The pointer counts as outside the view while it is `blocked`. Off the window, it stays where it `last` was."""
    if not imgui.is_mouse_pos_valid():
        return last._replace(inside=False)
    io = imgui.get_io()
    x, y = io.mouse_pos.x - view.x, io.mouse_pos.y - view.y
    inside = 0 <= x < view.width and 0 <= y < view.height and not (blocked or is_over_panel())
    return Pointer(x, y, io.key_shift, inside, io.key_alt)
