"""The nursery's text: scores as players read them, and the room that a wrapped description needs."""

import numpy as np
from imgui_bundle import imgui


def score_text(score: float, unit: str) -> str:
    """Three significant figures, down to a ten-thousandth, and never an exponent."""
    return f"{np.format_float_positional(round(score, 4), 3, fractional=False, trim='-')} {unit}".replace(" %", "%")


def wrapped_height(text: str, width: float, size: float = 0, font: imgui.ImFont | None = None) -> float:
    imgui.push_font(font, size)
    height = imgui.calc_text_size(text.encode(errors="replace").decode(), wrap_width=width).y
    imgui.pop_font()
    return height
