"""The log of a world's events, whose entries lead to where they happened."""

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.ecosystem.records import Event
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.graphs import clock_text, pick, tint_of
from oe.ui import theme
from oe.ui.widgets import Ui

ICONS = {
    "release": icons.ICON_FA_PLUS,
    "body": icons.ICON_FA_DNA,
    "trait": icons.ICON_FA_CHART_LINE,
    "species": icons.ICON_FA_CODE_BRANCH,
    "extinction": icons.ICON_FA_BONE,
    "cap": icons.ICON_FA_BAN,
    "climate": icons.ICON_FA_TEMPERATURE_HALF,
    "tool": icons.ICON_FA_HAND,
    "death": icons.ICON_FA_SKULL,
    "eruption": icons.ICON_FA_VOLCANO,
}
FILTERS = {
    "Everything": tuple(ICONS),
    "Species": ("species", "extinction", "release", "cap"),
    "Bodies and traits": ("body", "trait"),
    "Tools and climate": ("tool", "climate", "eruption"),
    "Those you watched": ("death",),
}
GOOD_NEWS, BAD_NEWS = ("species", "climate", "tool", "eruption"), ("extinction", "cap")  # These are announced.
PAGE, INDENT = 40, 24  # How many entries are listed at first, and the points between an icon and its text.


class EventLog:
    def __init__(self, ui: Ui, sandbox: Sandbox) -> None:
        self._ui, self._sandbox, self._filter, self._listed = ui, sandbox, "Everything", PAGE
        self._announced = sandbox.records.events

    def announce(self) -> None:
        """Tell the player of the newest of the events since the last call, if it is of a kind that matters."""
        if (events := self._sandbox.records.events) is self._announced:
            return
        known = {id(event) for event in self._announced}
        if news := [event for event in events if id(event) not in known and event.kind in GOOD_NEWS + BAD_NEWS]:
            self._ui.notify(news[-1].text, news[-1].kind in GOOD_NEWS)
        self.catch_up()

    def catch_up(self) -> None:
        """Take all that has happened as announced."""
        self._announced = self._sandbox.records.events

    def draw(self, height: float) -> Event | None:
        """List the events, newest first. Returns the one that was clicked."""
        ui, clicked = self._ui, None
        width = imgui.get_content_region_avail().x
        self._filter = pick(ui, "log filter", {name: name for name in FILTERS}, self._filter, width)
        events = [event for event in reversed(self._sandbox.records.events) if event.kind in FILTERS[self._filter]]
        imgui.set_next_window_size_constraints((0, 0), (width, height))
        imgui.begin_child("events", (width, 0), imgui.ChildFlags_.auto_resize_y)
        for k, event in enumerate(events[: self._listed]):
            clicked = event if self._entry(k, event) else clicked
        if len(events) > self._listed and ui.button("Older", "List more of them", width=-1):
            self._listed += PAGE
        if not events:
            ui.note("Nothing of that kind has happened yet.")
        imgui.end_child()
        return clicked

    def _entry(self, k: int, event: Event) -> bool:
        ui, draw, corner = self._ui, imgui.get_window_draw_list(), imgui.get_cursor_screen_pos()
        wrap, text = imgui.get_content_region_avail().x - INDENT, event.text
        imgui.push_font(None, theme.SMALL_SIZE + 1)
        height = imgui.calc_text_size(text, wrap_width=wrap).y + 16
        leads = event.place is not None or event.species is not None
        clicked = imgui.selectable(f"##{k}", False, 0 if leads else imgui.SelectableFlags_.disabled, (0, height))[0]
        font, tint = imgui.get_font(), theme.ACCENT if event.species is None else tint_of(self._sandbox, event.species)
        draw.add_text(corner + ImVec2(1, 15), theme.packed(tint), ICONS.get(event.kind, icons.ICON_FA_CIRCLE))
        draw.add_text(
            font, theme.SMALL_SIZE - 1, corner + ImVec2(INDENT, 1), theme.packed(theme.QUIET), clock_text(event.time)
        )
        draw.add_text(font, theme.SMALL_SIZE + 1, corner + ImVec2(INDENT, 14), theme.packed(theme.TEXT), text, wrap)
        imgui.pop_font()
        ui.name_last(f"event {k}", "Go there" if leads else "")
        return clicked
