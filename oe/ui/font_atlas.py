"""The panels' fonts: Roboto, with Font Awesome's icons and the system's Chinese, Japanese and Korean merged in."""

import ctypes
from functools import cache
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from oe.core.arrays import Array
from oe.render import fonts

_Capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
POINTER_NAME = b"nb_handle"  # imgui-bundle takes a C pointer as a capsule of this name.


def add_font(weight: str, size: float) -> imgui.ImFont:
    atlas = imgui.get_io().fonts
    font = atlas.add_font_from_file_ttf(str(fonts.roboto(weight)), size)
    atlas.add_font_from_file_ttf(str(fonts.ICONS), size - 2, _merging())
    for path in fonts.system_fonts():
        config, data = _merging(), _mapped(path)
        config.font_data = _Capsule(("PyCapsule_New", ctypes.pythonapi))(data.ctypes.data, POINTER_NAME, None)
        config.font_data_size, config.font_data_owned_by_atlas = len(data), False
        # ImGui sizes a font by its line. These have taller lines, so their characters would come out small.
        config.size_pixels = size * fonts.line_height(path) / fonts.line_height(fonts.roboto())
        atlas.add_font(config)
    return font


def _merging() -> imgui.ImFontConfig:
    config = imgui.ImFontConfig()
    config.merge_mode = True
    return config


@cache  # ImGui reads the bytes for as long as it runs.
def _mapped(path: Path) -> Array:
    """A font's bytes, which take memory only as they are read. Each of these fonts has 10 to 30 MB."""
    return np.memmap(path, np.uint8, "r")
