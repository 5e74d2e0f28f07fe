"""The look of the panels: dark and quiet, with one accent colour."""

from imgui_bundle import ImVec2, ImVec4, imgui

from oe.render import palette
from oe.ui.font_atlas import add_font

Tint = palette.Tint
ACCENT, TEXT, QUIET, WARNING, PANEL = palette.ACCENT, palette.TEXT, palette.QUIET, palette.WARNING, palette.PANEL
INK: Tint = (0.06, 0.07, 0.085)
CONTROL: Tint = (0.165, 0.186, 0.218)
HOVERED: Tint = (0.235, 0.262, 0.305)
AXIS_TINTS: tuple[Tint, ...] = ((0.98, 0.45, 0.42), (0.5, 0.86, 0.5), (0.42, 0.7, 1.0))
BODY_SIZE, SMALL_SIZE, TITLE_SIZE = 15.0, 13.0, 19.0


def vec4(tint: Tint, alpha: float = 1.0) -> ImVec4:
    return ImVec4(*tint, alpha)


def packed(tint: Tint, alpha: float = 1.0) -> int:
    return imgui.color_convert_float4_to_u32(vec4(tint, alpha))


def apply_theme() -> imgui.ImFont:
    """Set the style and load the fonts. Returns the bold font."""
    style = imgui.get_style()
    style.window_padding, style.frame_padding, style.item_spacing = ImVec2(12, 10), ImVec2(8, 4), ImVec2(6, 6)
    style.window_border_size, style.popup_border_size, style.scrollbar_size, style.grab_min_size = 0, 1, 9, 8
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.scrollbar_rounding = 4
    style.window_rounding = style.popup_rounding = style.child_rounding = 7
    style.tab_bar_overline_size, style.separator_text_border_size = 2, 1
    style.separator_text_padding = ImVec2(0, 4)
    colours = {
        "text": vec4(TEXT),
        "text_disabled": vec4(QUIET),
        "window_bg tab": vec4(PANEL),
        "popup_bg": vec4((0.12, 0.136, 0.16)),
        "frame_bg button header tab_selected separator checkbox_selected_bg": vec4(CONTROL),
        "frame_bg_hovered frame_bg_active button_hovered header_hovered tab_hovered": vec4(HOVERED),
        "border scrollbar_grab": vec4(HOVERED),
        "button_active header_active text_selected_bg": vec4(ACCENT, 0.45),
        "check_mark slider_grab slider_grab_active tab_selected_overline plot_histogram": vec4(ACCENT),
        "scrollbar_bg nav_cursor": vec4(INK, 0),
        "modal_window_dim_bg": vec4(INK, 0.7),
    }
    for names, colour in colours.items():
        for name in names.split():
            style.set_color_(imgui.Col_[name], colour)
    add_font("Regular", BODY_SIZE)  # The first to be added is the default.
    return add_font("Bold", BODY_SIZE)
