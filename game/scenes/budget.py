"""Points spent against a limit, as the banners over the editor show them."""

from collections.abc import Sequence

from imgui_bundle import ImVec2, imgui

from oe.ui import theme
from oe.ui.widgets import Ui

TINTS: tuple[theme.Tint, ...] = (theme.ACCENT, (0.93, 0.5, 0.45), (0.5, 0.86, 0.5), (0.42, 0.7, 1.0))
BAR_HEIGHT = 9


def draw_budget(ui: Ui, label: str, shares: dict[str, int], limit: int, objections: Sequence[str], about: str) -> None:
    """`about` says what is counted. A line is left for the first objection, or for the points that are left."""
    total, width, draw = sum(shares.values()), imgui.get_content_region_avail().x, imgui.get_window_draw_list()
    ui.text(f"{label} {total:,} of {limit:,}", theme.WARNING if total > limit else theme.TEXT, bold=True)
    ui.name_last("budget", about)
    corner, scale, start = imgui.get_cursor_screen_pos(), width / max(total, limit), 0.0
    draw.add_rect_filled(corner, corner + ImVec2(width, BAR_HEIGHT), theme.packed(theme.CONTROL))
    for points, tint in zip(shares.values(), TINTS, strict=True):
        end = start + points * scale
        draw.add_rect_filled(corner + ImVec2(start, 0), corner + ImVec2(end, BAR_HEIGHT), theme.packed(tint))
        start = end
    mark = corner + ImVec2(limit * scale - 1, -3)
    draw.add_rect_filled(mark, mark + ImVec2(2, BAR_HEIGHT + 6), theme.packed(theme.TEXT))
    imgui.dummy(ImVec2(width, BAR_HEIGHT))
    for k, ((name, points), tint) in enumerate(zip(shares.items(), TINTS, strict=True)):
        if k:
            imgui.same_line(0, 9)
        ui.text(f"{name.capitalize()} {points:,}", tint, theme.SMALL_SIZE - 1)
    said = objections[0] if objections else f"{limit - total:,} left to spend."
    ui.text(said, theme.WARNING if objections else theme.QUIET, theme.SMALL_SIZE, wrap=0)
    ui.name_last("objection" if objections else "points left")
