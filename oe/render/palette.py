"""The colours that the panels share with pictures that have text on them."""

Tint = tuple[float, float, float]  # sRGB, from 0 to 1
ACCENT: Tint = (0.98, 0.72, 0.3)
TEXT: Tint = (0.88, 0.9, 0.92)
QUIET: Tint = (0.56, 0.6, 0.65)
WARNING: Tint = (1.0, 0.56, 0.45)
PANEL: Tint = (0.095, 0.108, 0.128)
