"""Graphs of a world's populations, of one species' traits, and of what its animals died of."""

import colorsys

import numpy as np
from imgui_bundle import ImVec2, imgui

from game.ecosystem.genetics.traits import TRAIT_KEYS as TRAITS
from game.ecosystem.sandbox import Sandbox
from oe.editor.widgets.charts import Chart, next_item_box
from oe.ui import theme
from oe.ui.widgets import Ui

HEIGHT = 104
TRAIT_UNITS = {"mass": "kg", "top speed": "m/s", "generation": ""}


def tint_of(sandbox: Sandbox, species: int) -> theme.Tint:
    """A species' colour in graphs and on the map. Plants have greens."""
    rooted = [kind.founder.is_rooted for kind in sandbox.registry.species]
    place = rooted[:species].count(rooted[species])
    hue = 0.24 + 0.18 * (place * 0.618 % 1) if rooted[species] else (0.12 - 0.62 * (place * 0.25 % 1.07)) % 1
    return colorsys.hsv_to_rgb(hue, 0.6, 0.95)


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


class Graphs:
    def __init__(self, ui: Ui) -> None:
        self._ui, self.species, self.trait = ui, -1, TRAITS[1]

    def draw(self, sandbox: Sandbox) -> None:
        ui, census, kinds = self._ui, sandbox.records.census, sandbox.registry.species
        animals = [k for k, kind in enumerate(kinds) if not kind.founder.is_rooted]
        ui.heading("Population")
        most = max(int(census["alive"].max(initial=0)), 10)
        chart = self._chart("population", sandbox, (0, np.log10(most + 1)), "Each line up is ten times as many.")
        for level in range(1, int(np.log10(most)) + 1):
            chart.level(np.log10(10**level + 1))
        for species in range(len(kinds)):
            own = census[census["species"] == species]
            chart.line(own["time"], np.log10(own["alive"] + 1), tint_of(sandbox, species), width=2)
        chart.caption(f"{most:,}")
        chart.caption(clock_text(sandbox.time), right=True, bottom=True)
        if not animals:
            return
        self.species = self.species if self.species in animals else animals[0]
        ui.heading("Traits")
        self.species = self._pick("graphed species", {k: kinds[k].founder.name for k in animals}, self.species)
        imgui.same_line()
        labels = {k: name.capitalize() for k, name in enumerate(TRAITS)}
        self.trait = TRAITS[self._pick("graphed trait", labels, TRAITS.index(self.trait))]
        self._trait(sandbox)
        ui.heading("Deaths")
        deaths = sandbox.records.deaths(self.species)
        for cause, count in deaths.items():
            ui.meter(cause, count / max(*deaths.values(), 1), tint_of(sandbox, self.species), 130, 96)
            imgui.same_line()
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 3)
            ui.text(f"{count:,}", theme.TEXT if count else theme.QUIET, theme.SMALL_SIZE - 1)

    def _trait(self, sandbox: Sandbox) -> None:
        census, unit = sandbox.records.census, TRAIT_UNITS.get(self.trait, "%")
        own = census[(census["species"] == self.species) & (census["alive"] > 0)]
        values = own["traits"][:, TRAITS.index(self.trait)]
        low, high = (0.97 * values.min(), 1.03 * values.max()) if len(own) else (0, 1)
        about = "The mean of the living. Organs are against their size as drawn."
        chart = self._chart("trait", sandbox, (low, high), about)
        chart.line(own["time"], values, tint_of(sandbox, self.species), width=2)
        if len(own):
            chart.level(values[0])
            chart.caption(f"{self._ui.quantity(float(values[0]), unit)} at first", bottom=True)
            chart.caption(f"{self._ui.quantity(float(values[-1]), unit)} now", theme.TEXT, right=True)

    def _chart(self, name: str, sandbox: Sandbox, up: tuple[float, float], about: str) -> Chart:
        box = next_item_box(HEIGHT)
        imgui.dummy(ImVec2(box.width, box.height))
        self._ui.name_last(f"{name} graph", about)
        return Chart(box, (0, max(sandbox.time, 60)), up)

    def _pick(self, name: str, choices: dict[int, str], now: int) -> int:
        imgui.set_next_item_width(134)
        if not imgui.begin_combo(f"##{name}", choices[now]):
            self._ui.name_last(name)
            return now
        for key, label in choices.items():
            now = key if imgui.selectable(f"{label.replace('##', '#')}##{key}", key == now)[0] else now
            self._ui.name_last(f"{name} {label}")
        imgui.end_combo()
        return now
