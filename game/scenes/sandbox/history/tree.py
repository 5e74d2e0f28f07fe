"""The tree of life: a row for each species, with a band over time that is as thick as its numbers, and a portrait."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from panda3d.core import Texture

from game.ecosystem.evolution.traits import FIRST_GENE
from game.ecosystem.reports import body_between
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.species import Species
from game.ecosystem.tables import lifetime
from game.scenes.sandbox.graphs import clock_text, tint_of
from game.scenes.sandbox.history.event_log import ICONS
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array
from oe.editor.widgets.charts import next_item_box
from oe.editor.widgets.thumbnails import CREATURE_SIZE, Thumbnails
from oe.ui import theme
from oe.ui.widgets import UPRIGHT, Box, Ui

LOWEST_ROW, HIGHEST_ROW, NAME_WIDTH, AXIS_HEIGHT, INSET, BEND = 38, 92, 150, 34, 14, 12  # points
THICKEST, BAND_POINTS = 0.7, 70  # A band's greatest thickness against its row, and the points along it.
TIME_STEPS = (10, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 18_000, 36_000, 180_000)  # seconds between labels
STALE = 0.05  # A portrait is drawn again once the mean of any gene has moved by this much.


def in_tree_order(kinds: list[Species], parent: int | None = None) -> list[int]:
    """Each species is followed by its descendants, the latest to split first, so that no branches cross."""
    children = [k for k, kind in enumerate(kinds) if kind.parent == parent]
    ordered = children if parent is None else children[::-1]
    return [k for child in ordered for k in (child, *in_tree_order(kinds, child))]


class Portraits:
    """A picture of each species' typical member. An old one is shown until a new one is ready."""

    def __init__(self, thumbnails: Thumbnails, sandbox: Sandbox) -> None:
        self._thumbnails, self._sandbox = thumbnails, sandbox
        self._subjects: dict[Blueprint, tuple[Blueprint | None, Array, Blueprint]] = {}  # by founder
        self._pictures: dict[Blueprint, Texture] = {}

    def of(self, species: int) -> Texture | None:
        kind, genes = (
            self._sandbox.registry.species[species],
            self._sandbox.records.tallies["means"][species, FIRST_GENE:],
        )
        known = self._subjects.get(kind.founder)
        is_stale = not known or known[0] != kind.commonest or np.abs(known[1] - genes).max() > STALE
        if is_stale and not self._thumbnails.busy:
            known = kind.commonest, genes.copy(), body_between(self._sandbox, species, 1.0)
            self._subjects[kind.founder] = known
        if known and (picture := self._thumbnails.of_creature(known[2])):
            self._pictures[kind.founder] = picture
        return self._pictures.get(kind.founder)


class Tree:
    def __init__(self, ui: Ui, thumbnails: Thumbnails, sandbox: Sandbox) -> None:
        self._ui, self._sandbox, self._portraits = ui, sandbox, Portraits(thumbnails, sandbox)
        self._left, self._right = 0.0, 1.0  # Where time starts and ends on the screen.

    def draw(self, selected: int, reveal: bool) -> int:
        """Fill the rest of the panel. With `reveal` it scrolls to the selected species. Returns the selected one."""
        kinds, axis = self._sandbox.registry.species, next_item_box(AXIS_HEIGHT)
        imgui.dummy((axis.width, axis.height - 6))
        imgui.begin_child("tree")
        area, order = next_item_box(imgui.get_content_region_avail().y), in_tree_order(kinds)
        height = min(max(area.height // len(kinds), LOWEST_ROW), HIGHEST_ROW)
        rows = {k: Box(area.x, area.y + place * height, area.width, height) for place, k in enumerate(order)}
        portrait = (height - 4) * CREATURE_SIZE[0] / CREATURE_SIZE[1]
        self._left, self._right = area.x + INSET, area.x + area.width - NAME_WIDTH - portrait - 16
        if reveal:
            imgui.set_scroll_y(order.index(selected) * height - (area.height - height) / 2)
        visible = [k for k in order if imgui.is_rect_visible(*rows[k].corners)]
        for species in order:
            selected = species if self._row(species, rows[species], species == selected) else selected
        self._grid(area.y, area.y + max(height * len(kinds), area.height))
        for species in order:
            self._branch(species, rows)
        for species in visible:
            self._band(species, rows[species])
            self._label(species, rows[species], portrait, species == selected)
        imgui.end_child()
        self._axis(axis)
        return selected

    def _x(self, time: float | Array) -> Array:
        return np.asarray(self._left + (self._right - self._left) * time / max(self._sandbox.time, TIME_STEPS[0]))

    def _marks(self) -> list[float]:
        """The times that the axis names."""
        least = 60 * self._sandbox.time / max(self._right - self._left, 1)
        step = next((step for step in TIME_STEPS if step >= least), least)
        return [*np.arange(0, self._sandbox.time + 1e-6, step).tolist()]

    def _row(self, species: int, box: Box, is_selected: bool) -> bool:
        imgui.set_cursor_screen_pos(box.corners[0])
        clicked = imgui.invisible_button(f"##{species}", ImVec2(box.width, box.height))
        if is_selected or imgui.is_item_hovered():
            tint = theme.packed(theme.CONTROL, 1.0 if is_selected else 0.5)
            imgui.get_window_draw_list().add_rect_filled(*box.corners, tint, 6)
        self._ui.name_last(f"branch {species}", self._sandbox.registry.species[species].name)
        return clicked

    def _grid(self, top: float, bottom: float) -> None:
        draw = imgui.get_window_draw_list()
        for x in self._x(np.array(self._marks())).tolist():
            draw.add_line((x, top), (x, bottom), theme.packed(theme.TEXT, 0.06))
        for event in self._sandbox.records.events:
            if event.kind in ("climate", "eruption"):
                x = float(self._x(event.time))
                draw.add_line((x, top), (x, bottom), theme.packed(theme.WARNING, 0.3))

    def _axis(self, box: Box) -> None:
        """The times, and under them an icon for each eruption and change of climate."""
        draw = imgui.get_window_draw_list()
        imgui.push_font(None, theme.SMALL_SIZE)
        labels = [(time, 0, clock_text(time), theme.QUIET, "") for time in self._marks()]
        events = (event for event in self._sandbox.records.events if event.kind in ("climate", "eruption"))
        labels += [(event.time, 17, ICONS[event.kind], theme.WARNING, event.text) for event in events]
        for time, down, text, tint, about in labels:
            size = imgui.calc_text_size(text)
            corner = ImVec2(float(self._x(time)) - size.x / 2, box.y + down)
            draw.add_text(corner, theme.packed(tint), text)
            if about and imgui.is_mouse_hovering_rect(corner, corner + size) and imgui.begin_tooltip():
                self._ui.text(about)
                imgui.end_tooltip()
        imgui.pop_font()

    def _branch(self, species: int, rows: dict[int, Box]) -> None:
        """The line from its parent's band, or a dot if it was released."""
        kind, draw = self._sandbox.registry.species[species], imgui.get_window_draw_list()
        x, y, tint = float(self._x(kind.began)), rows[species].middle[1], theme.packed(tint_of(self._sandbox, species))
        if kind.parent is None:
            draw.add_circle_filled((x, y), 4.5, tint)
            return
        fork = max(x - BEND / 2, float(self._x(self._sandbox.registry.species[kind.parent].began)))
        draw.path_line_to((fork, rows[kind.parent].middle[1]))
        draw.path_line_to((fork, y - BEND))
        draw.path_bezier_quadratic_curve_to((fork, y), (min(x + BEND / 2, self._right), y))
        draw.path_stroke(tint, thickness=1.6)

    def _band(self, species: int, row: Box) -> None:
        sandbox, draw, census = self._sandbox, imgui.get_window_draw_list(), self._sandbox.records.census
        rooted = np.array([kind.founder.is_rooted for kind in sandbox.registry.species])
        most = census["alive"][rooted[census["species"]] == rooted[species]].max(initial=1)
        own, (began, ended), y = census["species"] == species, lifetime(sandbox, species), row.middle[1]
        times, is_alive = np.linspace(began, ended, BAND_POINTS), sandbox.records.tallies["alive"][species] > 0
        counts = np.interp(times, census["time"][own], census["alive"][own]) if own.any() else 0 * times
        xs = np.linspace(self._x(began), max(self._x(ended), self._x(began) + 3), BAND_POINTS)
        taper = np.sqrt(((xs - xs[0]) / BEND).clip(0, 1))
        halves = 1 + taper * np.sqrt(counts / most) * (THICKEST * min(row.height, 64) / 2 - 1)
        outline = np.vstack([np.column_stack([xs, y - halves]), np.column_stack([xs, y + halves])[::-1]])
        tint = np.add(theme.PANEL, np.subtract(tint_of(sandbox, species), theme.PANEL) * (0.88 if is_alive else 0.45))
        draw.add_concave_poly_filled([ImVec2(*point) for point in outline.tolist()], theme.packed(tint.tolist()))
        if not is_alive:
            end, quiet = float(xs[-1]) + 9, theme.packed(theme.QUIET)
            draw.add_line((end - 3, y - 3), (end + 3, y + 3), quiet, 1.5)
            draw.add_line((end - 3, y + 3), (end + 3, y - 3), quiet, 1.5)
            for x in np.arange(end + 10, self._right + 4, 7).tolist():
                draw.add_line((x, y), (x + 2, y), theme.packed(theme.QUIET, 0.35))

    def _label(self, species: int, row: Box, width: float, is_selected: bool) -> None:
        ui, draw, kind = self._ui, imgui.get_window_draw_list(), self._sandbox.registry.species[species]
        frame = Box(self._right + 8, row.y + 2, width, row.height - 4)
        alive = int(self._sandbox.records.tallies["alive"][species])
        draw.add_rect_filled(*frame.corners, theme.packed(theme.INK), 5)
        if picture := self._portraits.of(species):
            shade = theme.packed((1, 1, 1) if alive else (0.75, 0.75, 0.75))
            draw.add_image_rounded(ui.backend.picture(picture), *frame.corners, *UPRIGHT, shade, 5)
        else:
            icon = icons.ICON_FA_SEEDLING if kind.founder.is_rooted else icons.ICON_FA_PAW
            draw.add_text(ImVec2(*frame.middle) - ImVec2(7, 8), theme.packed(theme.HOVERED), icon)
        x, y = frame.x + width + 8, row.middle[1]
        tint = theme.ACCENT if is_selected else theme.TEXT if alive else theme.QUIET
        draw.add_text((x, y - 15), theme.packed(tint), ui.shortened(kind.name, NAME_WIDTH - 4))
        state = f"{alive:,} alive" if alive else f"died out at {clock_text(lifetime(self._sandbox, species)[1])}"
        draw.add_text(imgui.get_font(), theme.SMALL_SIZE - 1, (x, y + 2), theme.packed(theme.QUIET), state)
