"""The building blocks that every panel and HUD shares."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from panda3d.core import ATS_none, Texture

from oe.core.arrays import Array
from oe.core.quantities import format_quantity, in_imperial
from oe.render.cameras import Orbit
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.imgui_backend import ImguiBackend
from oe.ui.keymap import Keymap

T = TypeVar("T")
NOTICE_SECONDS, REPEATED = 5.0, 0.3  # A notice that follows another within the second of these repeats it.
NO_ACTION = Action("", "", "", bool, why_not="That cannot be done just now.")
STATUS_HEIGHT = 28  # points
FIXED = (
    imgui.WindowFlags_.no_title_bar
    | imgui.WindowFlags_.no_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_nav
)
# Panda3D's textures start at the bottom.
UPRIGHT = (ImVec2(0, 1), ImVec2(1, 0))


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def corners(self) -> tuple[ImVec2, ImVec2]:
        """The top left and the bottom right."""
        return ImVec2(self.x, self.y), ImVec2(self.x + self.width, self.y + self.height)

    def project(self, camera: Orbit, points: Array) -> list[Any]:
        """Where points in 3D are on the screen, as ImVec2s, if this box is the camera's view."""
        pixels = camera.project(points.reshape(-1, 3)) + self[:2]
        return [ImVec2(x, y) for x, y in pixels.clip(-1e4, 1e4).tolist()]


def grid(items: Iterable[T], columns: int = 0, gap: float = -1) -> Iterator[T]:
    """Yield the items, so that the control drawn for each falls in a grid. With no `columns`, it is one row."""
    for index, item in enumerate(items):
        if index % columns if columns else index:
            imgui.same_line(0, gap)
        yield item


class Ui:
    def __init__(self, backend: ImguiBackend) -> None:
        self.backend, self.bold_font = backend, theme.apply_theme()
        self.keys, self.imperial = Keymap(), False
        self.controls: dict[str, Box] = {}  # Where each named control was drawn in the last frame.
        self.notice, self._notice_age, self._good_news = "", 0.0, False
        self.notice_count, self.warning_count = 0, 0  # so far. A warning that is being repeated counts once.

    @property
    def screen(self) -> Box:
        return Box(0, 0, self.backend.io.display_size.x, self.backend.io.display_size.y)

    @property
    def is_busy(self) -> bool:
        """Whether a control is being used or a menu is open, so that the mouse and Escape are not the scene's."""
        return imgui.is_any_item_active() or imgui.is_popup_open("", imgui.PopupFlags_.any_popup)

    def quantity(self, value: float, unit: str) -> str:
        """Format a value in the player's units."""
        return format_quantity(value, unit, self.imperial)

    def in_units(self, sentence: str) -> str:
        """A warning, with its metric quantities in the player's units."""
        return in_imperial(sentence) if self.imperial else sentence

    def begin(self, seconds: float, muted: bool) -> None:
        self.backend.begin(seconds)
        self.keys.layout, self.keys.on_mac = self.backend.layout, self.backend.io.config_mac_osx_behaviors
        self.keys.begin(muted)
        self.controls.clear()
        self._notice_age += seconds

    def end(self) -> None:
        for action, enabled in self.keys.tried:
            if not (enabled or imgui.is_mouse_down(0)):  # During a drag, Undo takes back the drag.
                self.notify(action.why_not)
        self._draw_notice()
        self.backend.end()

    def notify(self, message: str, good_news: bool = False) -> None:
        self.notice_count += bool(message)
        self.warning_count += bool(message) and not good_news and not (self.notice and self._notice_age < REPEATED)
        self.notice = message if good_news else self.in_units(message)
        self._notice_age, self._good_news = 0.0, good_news

    def name_last(self, name: str, tooltip: str = "") -> None:
        """Give the control just drawn a tooltip, and record its box under `name` for the tutorial and for tests."""
        corner, size = imgui.get_item_rect_min(), imgui.get_item_rect_size()
        self.controls[name] = Box(corner.x, corner.y, size.x, size.y)
        if tooltip and imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip | imgui.HoveredFlags_.allow_when_disabled):
            if not imgui.is_mouse_down(0) and imgui.begin_tooltip():
                self.text(self.keys.with_modifier_labels(tooltip), wrap=300)
                imgui.end_tooltip()

    @contextmanager
    def panel(self, name: str, box: Box, scrolls: bool = False) -> Iterator[None]:
        imgui.set_next_window_pos(ImVec2(box.x, box.y))
        imgui.set_next_window_size(ImVec2(box.width, box.height))
        imgui.push_style_var(imgui.StyleVar_.window_rounding, 0)
        no_scrolling = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
        imgui.begin(name, None, FIXED if scrolls else FIXED | no_scrolling)
        imgui.pop_style_var()
        yield
        imgui.end()

    @contextmanager
    def card(self, name: str, x: float, y: float, pivot: tuple[float, float], solid: bool = True) -> Iterator[None]:
        """A small floating panel that fits its contents. The pointer passes through one that is not `solid`."""
        imgui.set_next_window_pos(ImVec2(x, y), 0, ImVec2(*pivot))
        imgui.set_next_window_bg_alpha(0.82)
        flags = FIXED | imgui.WindowFlags_.always_auto_resize | imgui.WindowFlags_.no_focus_on_appearing
        imgui.begin(name, None, flags | (0 if solid else imgui.WindowFlags_.no_inputs))
        yield
        imgui.end()

    @staticmethod
    def keep_on_top() -> None:
        """Put the card being drawn over every panel, but under menus and dialogs."""
        if not imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())

    def text(
        self, text: str, tint: theme.Tint = theme.TEXT, size: float = 0, bold: bool = False, wrap: float = -1
    ) -> None:
        """`wrap` is a width, 0 for the panel's own, or -1 for none. The text is never read as a format."""
        imgui.push_font(self.bold_font if bold else None, size)
        imgui.push_style_color(imgui.Col_.text, theme.vec4(tint))
        imgui.push_text_wrap_pos(imgui.get_cursor_pos_x() + wrap if wrap > 0 else wrap)
        imgui.text_unformatted(text.encode(errors="replace").decode())  # A path may hold bytes that are not text.
        imgui.pop_text_wrap_pos()
        imgui.pop_style_color()
        imgui.pop_font()

    def note(self, text: str, size: float = 0) -> None:
        """Quiet text that wraps at the panel's edge."""
        self.text(text, theme.QUIET, size, wrap=0)

    def begin_combo(self, name: str, shown: str, tooltip: str = "", width: float = -1, flags: int = 0) -> bool:
        """Draw a drop-down list. If this returns True, the caller draws the choices and calls `imgui.end_combo`."""
        imgui.set_next_item_width(width)
        opened = imgui.begin_combo(f"##{name}", shown, flags)
        if not opened:
            self.name_last(name, tooltip)
        return opened

    def title(self, text: str, width: float) -> None:
        """Draw the logo and a page's title, at the start of its top bar."""
        self.text("OE", theme.ACCENT, theme.TITLE_SIZE + 3, bold=True)
        imgui.same_line(0, 16)
        imgui.align_text_to_frame_padding()
        self.text(self.shortened(text, width), bold=True)

    def meter(self, label: str, share: float, tint: theme.Tint, width: float, indent: float = 78) -> None:
        """A thin bar with a caption."""
        self.text(label.upper(), theme.QUIET, theme.SMALL_SIZE - 2)
        imgui.same_line(indent)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 3)
        imgui.push_style_color(imgui.Col_.plot_histogram, theme.vec4(tint))
        imgui.progress_bar(float(share), ImVec2(width, 7), "")
        imgui.pop_style_color()
        self.name_last(f"{label} bar")

    def tab(self, name: str, opened: bool = False) -> bool:
        """Draw a tab. If this returns True, the caller draws the contents and calls `imgui.end_tab_item`."""
        shown = imgui.begin_tab_item(name, None, imgui.TabItemFlags_.set_selected if opened else 0)[0]
        self.name_last(f"{name} tab")
        return shown

    def heading(self, text: str) -> None:
        imgui.push_font(self.bold_font, theme.SMALL_SIZE - 1)
        imgui.push_style_color(imgui.Col_.text, theme.vec4(theme.QUIET))
        imgui.separator_text(text.upper())
        imgui.pop_style_color()
        imgui.pop_font()

    def hint(self, hint: str) -> None:
        """Draw a hint: phrases three spaces apart, each with its key or gesture before a colon."""
        for index, phrase in enumerate(self.keys.filled(hint).split("   ")):
            gesture, colon, effect = phrase.partition(": ")
            if index:
                imgui.same_line(0, 18)
            self.text(gesture, theme.ACCENT if colon else theme.TEXT, theme.SMALL_SIZE + 1)
            imgui.same_line(0, 5 * bool(colon))
            self.text(effect, (0.72, 0.75, 0.79), theme.SMALL_SIZE + 1)

    def status_bar(self, hint: str) -> None:
        with self.panel("status", Box(0, self.screen.height - STATUS_HEIGHT, self.screen.width, STATUS_HEIGHT)):
            imgui.set_cursor_pos_y(6)
            self.hint(hint)

    def figure(self, label: str, value: str, width: float) -> None:
        """A number under a small caption."""
        imgui.begin_group()
        self.text(label.upper(), theme.QUIET, theme.SMALL_SIZE - 2)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 5)
        self.text(value, size=theme.BODY_SIZE + 1, bold=True)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 6)
        imgui.dummy(ImVec2(width, 0))
        imgui.end_group()

    def button(
        self,
        name: str,
        tooltip: str,
        label: str | None = None,
        width: float = 0,
        lit: bool = False,
        enabled: bool = True,
        why_not: str = "",
    ) -> bool:
        """A click on one that is not `enabled` shows `why_not`, or else that of the action with its name."""
        imgui.begin_disabled(not enabled)
        if lit:
            imgui.push_style_color(imgui.Col_.button, theme.vec4(theme.ACCENT, 0.92))
            imgui.push_style_color(imgui.Col_.button_hovered, theme.vec4((1, 0.8, 0.45)))
            imgui.push_style_color(imgui.Col_.text, theme.vec4(theme.INK))
        pressed = imgui.button(f"{name if label is None else label}###{name}", ImVec2(width, 0))
        imgui.pop_style_color(3 * lit)
        imgui.end_disabled()
        if not enabled:
            self.refuse_last(why_not or self.keys.offered.get(name, NO_ACTION).why_not)
        self.name_last(name, tooltip)
        return pressed

    def refuse_last(self, why_not: str) -> None:
        """Answer a click on the disabled control that was just drawn."""
        if imgui.is_mouse_clicked(0) and imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_disabled):
            self.notify(why_not)

    def action_button(self, action: Action, width: float = 0, label: str = "") -> bool:
        """By default the label is the action's icon and name. The caller runs the action."""
        label = label or f"{action.icon}  {action.label or action.name}".strip()
        tooltip = self.keys.tooltip(action)
        return self.button(action.name, tooltip, label, width, action.lit(), action.enabled(), action.why_not)

    def tile(
        self, name: str, caption: str, texture: Texture | None, size: ImVec2, tooltip: str, lit: bool = False
    ) -> bool:
        """A picture with a caption, which is a button."""
        pressed = imgui.invisible_button(f"##{name}".replace("###", "#"), size)
        low, high, draw = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
        draw.add_rect_filled(low, high, theme.packed(theme.INK), 6)
        if texture is not None:
            bottom = ImVec2(high.x, high.y - 19 * bool(caption))
            shape = (high.x - low.x) / (bottom.y - low.y) * texture.get_y_size() / texture.get_x_size()
            crop = max(1 - shape, 0) / 2
            corners = ImVec2(crop, 1), ImVec2(1 - crop, 0)
            draw.add_image_rounded(self.backend.picture(texture), low, bottom, *corners, theme.packed((1, 1, 1)), 6)
        active = lit or imgui.is_item_hovered()
        draw.add_rect(low, high, theme.packed(theme.ACCENT if active else theme.CONTROL), 6, 1.5 if active else 1)
        imgui.push_font(None, theme.SMALL_SIZE if size.x < 100 else 0)
        caption = self.shortened(caption, size.x - 4)
        at = ImVec2((low.x + high.x - imgui.calc_text_size(caption).x) / 2, high.y - 18)
        draw.add_text(at, theme.packed(theme.ACCENT if active else theme.TEXT), caption)
        imgui.pop_font()
        self.name_last(name, tooltip)
        return pressed

    def backdrop(self, texture: Texture, box: Box, pixels: tuple[int, int] | None = None) -> None:
        """Draw a canvas's texture behind the panels.

        Give the canvas's size as `pixels` in a host's window, where `textures-power-2` may pad the texture.
        """
        right = top = 1.0
        if pixels and Texture.get_textures_power_2() != ATS_none:
            right, top = (side / Texture.up_to_power_2(side) for side in pixels)
        picture = self.backend.picture(texture, opaque=True)
        imgui.get_background_draw_list().add_image(picture, *box.corners, ImVec2(0, top), ImVec2(right, 0))

    def pixels(self, box: Box, sharpness: float = 1.0) -> tuple[int, int]:
        scale = self.backend.scale * sharpness
        return max(round(box.width * scale), 1), max(round(box.height * scale), 1)

    @staticmethod
    def shortened(text: str, width: float, size: float = 0) -> str:
        imgui.push_font(None, size)
        while len(text) > 1 and imgui.calc_text_size(text).x > width:
            text = text.removesuffix("…")[:-1] + "…"
        imgui.pop_font()
        return text

    def _draw_notice(self) -> None:
        if not self.notice or self._notice_age > NOTICE_SECONDS * (0.5 if self._good_news else 1):
            return
        with self.card("notice", self.screen.width / 2, 150, (0.5, 0), solid=False):
            imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())
            if self._good_news:
                self.text(icons.ICON_FA_CHECK, theme.ACCENT)
            else:
                self.text(icons.ICON_FA_TRIANGLE_EXCLAMATION, theme.WARNING)
            imgui.same_line()
            self.text(self.notice, wrap=520)
