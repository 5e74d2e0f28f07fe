"""Graphs of a world's populations, of how one species' trait is spread over time, and of what its dead died of."""

import colorsys
from collections.abc import Mapping
from typing import TypeVar

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from panda3d.core import Texture

from game.ecosystem.evolution.traits import TRAIT_KEYS, TRAITS, traits_shown
from game.ecosystem.records import BINS
from game.ecosystem.sandbox import Sandbox
from oe.core.arrays import Array, Table
from oe.editor.widgets.charts import Chart, next_item_box
from oe.render.uploads import make_texture
from oe.ui import theme
from oe.ui.widgets import UPRIGHT, Ui

T = TypeVar("T")
POPULATION_HEIGHT, HISTORY_HEIGHT, HISTOGRAM_HEIGHT = 80, 112, 66  # points
HISTORY_CELLS = (276, 56)  # The picture of a trait's history, across and up.
LEAST_SPAN = 0.06  # A trait's axis covers at least this share of its value.


def tint_of(sandbox: Sandbox, species: int) -> theme.Tint:
    """A species' colour in graphs and on the map. Plants have greens."""
    rooted = [kind.founder.is_rooted for kind in sandbox.registry.species[: species + 1]]
    place = rooted[:species].count(rooted[species])
    hue = 0.24 + 0.18 * (place * 0.618 % 1) if rooted[species] else (0.12 - 0.62 * (place * 0.382 % 1)) % 1
    return colorsys.hsv_to_rgb(hue, 0.36 if place % 4 == 3 else 0.6, 0.95)


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def trait_text(ui: Ui, trait: int, value: float) -> str:
    return ui.quantity(float(value), TRAITS[trait].unit)


def trait_choices(sandbox: Sandbox, species: int) -> dict[int, str]:
    return {k: TRAITS[k].label for k in (*traits_shown(sandbox.registry, species), 0)}


def pick(ui: Ui, name: str, choices: Mapping[T, str], now: T, width: float, about: str = "") -> T:
    """A drop-down list. Returns the key of what is chosen."""
    shown = ui.shortened(choices[now], width - 34).replace("##", "#")
    if ui.begin_combo(name, shown, about, width, imgui.ComboFlags_.height_large):
        for key, label in choices.items():
            now = key if imgui.selectable(f"{label.replace('##', '#')}##{key}", key == now)[0] else now
            ui.name_last(f"{name} {label}")
        imgui.end_combo()
    return now


def draw_populations(ui: Ui, sandbox: Sandbox, height: float, lit: int | None = None) -> None:
    """A line for each species. That of `lit` is drawn over the others."""
    census, kinds = sandbox.records.census, range(len(sandbox.registry.species))
    most, about = max(int(census["alive"].max(initial=0)), 10), "Each line up is ten times as many."
    chart = _chart(ui, "population", height, (0, max(sandbox.time, 60)), (0, 1.2 * np.log10(most + 1)), about)
    for level in range(1, int(np.log10(most)) + 1):
        chart.level(np.log10(10**level + 1))
    for species in sorted(kinds, key=lambda k: k == lit):
        own, strong = census["species"] == species, lit in (None, species)
        counts = np.log10(census["alive"][own] + 1)
        chart.line(census["time"][own], counts, tint_of(sandbox, species), 1 if strong else 0.6, 2 if strong else 1.2)
    chart.caption(f"up to {most:,}")


def draw_deaths(ui: Ui, sandbox: Sandbox, species: int, width: float) -> None:
    """A bar for each thing that has killed any of a species, the commonest first."""
    deaths = sorted(sandbox.records.deaths(species).items(), key=lambda pair: -pair[1])
    imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 3))
    for cause, count in (pair for pair in deaths if pair[1]):
        ui.meter(cause, count / deaths[0][1], tint_of(sandbox, species), width - 128, 82)
        imgui.same_line()
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 3)
        ui.text(f"{count:,}", size=theme.SMALL_SIZE - 1)
    imgui.pop_style_var()
    if not deaths[0][1]:
        ui.note("None has died yet.", theme.SMALL_SIZE)


def spread_over(counts: Table, trait: int, edges: Array) -> Array:
    """For each row of a census, the share of its species that was between each two of these values of a trait."""
    shares = np.zeros((len(counts), len(edges) - 1))
    for row, ((low, high), bins) in enumerate(
        zip(counts["ranges"][:, trait], counts["histograms"][:, trait], strict=True)
    ):
        below = np.cumsum([0, *bins.tolist()]) / max(bins.sum(), 1)
        shares[row] = np.diff(np.interp(edges, np.linspace(low, high + 1e-6 * abs(high) + 1e-9, BINS + 1), below))
    return shares


class Graphs:
    def __init__(self, ui: Ui, trait: str = "") -> None:
        """`trait` is the key of the one to open on."""
        self._ui, self.species, self.trait = ui, -1, TRAIT_KEYS.index(trait or "mass_kg")
        self.colouring = False  # Whether animals are coloured by the trait.
        self._history, self._painted = Texture(), tuple[object, ...]()

    def settle(self, sandbox: Sandbox) -> bool:
        """Keep the species and the trait to ones that the world has. Returns whether it has any."""
        if not (kinds := sandbox.registry.species):
            self.colouring = False
            return False
        if not 0 <= self.species < len(kinds):
            self.species = next((k for k, kind in enumerate(kinds) if not kind.founder.is_rooted), 0)
        if self.trait not in (traits := trait_choices(sandbox, self.species)):
            self.trait = next(iter(traits))
        self.colouring &= not kinds[self.species].founder.is_rooted
        return True

    def draw(self, sandbox: Sandbox) -> None:
        ui, kinds, width = self._ui, sandbox.registry.species, imgui.get_content_region_avail().x
        ui.heading("Population")
        draw_populations(ui, sandbox, POPULATION_HEIGHT, self.species)
        if not self.settle(sandbox):
            return
        ui.heading("Traits")
        self.species = pick(ui, "graphed species", dict(enumerate(k.name for k in kinds)), self.species, width / 2 - 3)
        self.settle(sandbox)
        imgui.same_line()
        self.trait = pick(ui, "graphed trait", trait_choices(sandbox, self.species), self.trait, width / 2 - 3)
        census = sandbox.records.census
        if len(counts := census[(census["species"] == self.species) & (census["alive"] > 0)]):
            self._trait(sandbox, counts)
        if not kinds[self.species].founder.is_rooted:
            label, about = f"{icons.ICON_FA_PALETTE}  Colour them by this", "Paint this species and its relatives"
            self.colouring ^= ui.button("Colour by trait", about, label, width, self.colouring)
            ui.heading("Deaths")
            draw_deaths(ui, sandbox, self.species, width)

    def _trait(self, sandbox: Sandbox, counts: Table) -> None:
        """The trait's histograms side by side over time, and under them one alone: the last, or the one pointed at."""
        ui, trait, kind = self._ui, self.trait, sandbox.registry.species[self.species]
        times, means, founder = counts["time"], counts["traits"][:, trait], kind.traits[trait]
        counted = counts["ranges"][:, trait][counts["histograms"][:, trait].any(1)]
        values = np.concatenate([counted.ravel(), means, [founder]])
        margin = max(0.04 * np.ptp(values), (LEAST_SPAN * (founder or 1) - np.ptp(values)) / 2)
        span, tint = (max(values.min() - margin, 0), values.max() + margin), tint_of(sandbox, self.species)
        across = times[0], max(times[-1], times[0] + 10)
        about = "Brighter is more of them, and the line is their mean. Point at a time to see its histogram."
        chart = _chart(ui, "trait", HISTORY_HEIGHT, across, span, about)
        pointed = chart.value_at(imgui.get_mouse_pos())[0] if imgui.is_item_hovered() else times[-1]
        shown = int(np.abs(times - pointed).argmin())
        if (key := (self.species, trait, len(counts), times[-1], means[-1], span)) != self._painted:
            self._painted = key
            self._paint(counts, across, span, tint)
        (left, bottom), (right, top) = chart.pixels(np.transpose([across, span])).tolist()
        imgui.get_window_draw_list().add_image(
            ui.backend.picture(self._history), (left, top), (right, bottom), *UPRIGHT
        )
        chart.level(founder, theme.TEXT, 0.35)
        chart.line(times, means, theme.TEXT)
        if shown < len(times) - 1:
            chart.line((times[shown],) * 2, span, theme.ACCENT, width=1)
        chart.caption(trait_text(ui, trait, span[1]))
        chart.caption(trait_text(ui, trait, span[0]), bottom=True)
        chart.caption(f"{clock_text(times[0])} to {clock_text(times[-1])}", right=True, bottom=True)
        self._histogram(counts[shown : shown + 1], span, founder, tint)

    def _paint(self, counts: Table, across: tuple[float, float], span: tuple[float, float], tint: theme.Tint) -> None:
        shares = spread_over(counts, self.trait, np.linspace(*span, HISTORY_CELLS[1] + 1))
        strengths = (shares / (shares.max(1, keepdims=True) + 1e-9)) ** 0.7
        times = np.linspace(*across, HISTORY_CELLS[0])
        pixels = np.ones((*HISTORY_CELLS[::-1], 4)) * (*tint, 0.8)
        pixels[..., 3] *= [np.interp(times, counts["time"], row) for row in strengths.T]
        make_texture((255 * pixels).astype(np.uint8), into=self._history)

    def _histogram(self, count: Table, span: tuple[float, float], founder: float, tint: theme.Tint) -> None:
        ui, edges, mean = self._ui, np.linspace(*span, 2 * BINS + 1), count["traits"][0, self.trait]
        shares = spread_over(count, self.trait, edges)[0]
        about = "How many have each value. The thin line is the founder's."
        chart = _chart(ui, "histogram", HISTOGRAM_HEIGHT, span, (0, top := 1.35 * (shares.max() or 1)), about)
        lows = chart.pixels(np.column_stack([edges[:-1], shares])).tolist()
        highs = (chart.pixels(np.column_stack([edges[1:], 0 * shares])) - (1, 0)).tolist()
        for low, high in zip(lows, highs, strict=True):
            imgui.get_window_draw_list().add_rect_filled(low, high, theme.packed(tint, 0.9))
        chart.line((founder, founder), (0, top), theme.TEXT, 0.6, 1)
        chart.caption(f"Founder {trait_text(ui, self.trait, founder)}")
        now = f"Mean {trait_text(ui, self.trait, mean)} at {clock_text(count['time'][0])}"
        chart.caption(now, theme.TEXT, right=True)


def _chart(ui: Ui, name: str, height: float, across: tuple[float, float], up: tuple[float, float], about: str) -> Chart:
    box = next_item_box(height)
    imgui.dummy(ImVec2(box.width, box.height))
    ui.name_last(f"{name} graph", about)
    return Chart(box, across, up)
