"""The palette of tools at the foot of the sandbox: their settings, and what the pointer does with each."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.ecosystem import interventions
from game.ecosystem.sandbox import Sandbox
from game.scenes.ground_camera import pointed_ground
from game.scenes.refusals import NO_GROUND
from game.scenes.sandbox.camera import SandboxCamera
from game.scenes.sandbox.document import WorldDocument
from game.scenes.sandbox.graphs import clock_text, pick, trait_choices
from game.scenes.sandbox.tools import markers
from oe.core.arrays import Array
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Ui, grid

BUTTON, GAP, LABEL = ImVec2(48, 42), 2, 76  # points
CLIMATES = {"Ice age": -10.0, "Cool": 5.0, "Mild": 15.0, "Hot": 30.0}  # C
SHARES = {share: f"{share:.0%}" for share in (0.05, 0.1, 0.25, 0.5, 0.75, 0.9)}
WATER_STEP, CLIMATE_STEP = 1.0, 5.0  # metres, and degrees
RINGS, LAVA_RINGS = (0.5, 200.0), (20.0, 120.0)  # The least and the greatest radius, in metres.


class Tool(NamedTuple):
    icon: str
    tint: theme.Tint
    about: str
    hint: str
    is_brush: bool = False  # Whether it acts on the animals that its ring is dragged over.


TOOLS = {
    "Inspect": Tool(icons.ICON_FA_ARROW_POINTER, theme.TEXT, "Click an animal to see how it is", ""),
    "Feed": Tool(icons.ICON_FA_APPLE_WHOLE, (0.6, 0.9, 0.45), "Fatten animals, so that they breed", "feed them", True),
    "Cull": Tool(icons.ICON_FA_SKULL, theme.WARNING, "Kill by place, or by a trait", "cull them", True),
    "Protect": Tool(
        icons.ICON_FA_SHIELD_HALVED, markers.PROTECTED, "Keep animals from hunters, hunger and weather", "protect", True
    ),
    "Carry": Tool(icons.ICON_FA_HAND, theme.ACCENT, "Move animals somewhere else", "pick them up", True),
    "Irradiate": Tool(
        icons.ICON_FA_RADIATION, markers.IRRADIATED, "Make every gene of a mother's young mutate", "irradiate", True
    ),
    "Water": Tool(icons.ICON_FA_WATER, (0.4, 0.7, 1.0), "Raise or lower the water", "Click: bring the shore there"),
    "Climate": Tool(icons.ICON_FA_TEMPERATURE_HALF, (1.0, 0.8, 0.55), "Make the world colder or warmer", ""),
    "Volcano": Tool(icons.ICON_FA_VOLCANO, (1.0, 0.45, 0.25), "Set off a vent", "Click: set off the nearest vent"),
}
WIDTH = len(TOOLS) * (BUTTON.x + GAP) - GAP


class ToolPalette:
    def __init__(self, ui: Ui, document: WorldDocument, sandbox: Sandbox, view: SandboxCamera) -> None:
        self._ui, self._change, self._sandbox, self._view = ui, document.change, sandbox, view
        self.tool, self.radius, self._lava_radius = "Inspect", max(round(2 * view.size), 1.0), 60.0
        self._species: int | None = None  # The only one that brushes act on, if any.
        self._takes_off, self._highest, self._share, self._trait = False, False, 0.25, 0
        self._path, self._gathered = list[Array](), np.zeros(0, int)  # The centres of a stroke, and the ids under it.
        self._carried = np.zeros(0, int)
        self.actions = [
            Action(name, tool.icon, tool.about, partial(self.choose, name), lit=partial(self._is_chosen, name))
            for name, tool in TOOLS.items()
        ]

    @property
    def hint(self) -> str:
        """What the pointer does, or nothing if it inspects."""
        tool = TOOLS[self.tool]
        if len(self._carried):
            return f"Click: put down {len(self._carried):,}"
        return f"Click or drag: {'take it off' if self._takes_off else tool.hint}" if tool.is_brush else tool.hint

    def choose(self, tool: str) -> None:
        self.tool, self._takes_off, self._path, self._carried = tool, False, [], np.zeros(0, int)

    def escape(self) -> bool:
        """Drop the stroke or the load, or else the tool. Returns whether there was any."""
        if self._path or len(self._carried):
            self._path, self._carried = [], np.zeros(0, int)
        elif self.tool != "Inspect":
            self.choose("Inspect")
        else:
            return False
        return True

    def point(self) -> None:
        """Draw the ring under the pointer, and act on clicks and drags."""
        sandbox, camera, ground = self._sandbox, self._view.camera, self._sandbox.crater.land.ground
        place, tool = pointed_ground(camera, ground), TOOLS[self.tool]
        clicked = imgui.is_mouse_clicked(0) and not imgui.get_io().want_capture_mouse
        if clicked and place is None:
            self._ui.notify(NO_GROUND)
        if tool.is_brush:
            self._brush(place, clicked)
        elif place is not None and self.tool == "Water":
            markers.draw_ring(camera, ground, place, 0.04 * camera.distance, tool.tint)
            rise = place[2] - sandbox.setup.conditions.water_level
            self._caption(f"{'Raise' if rise > 0 else 'Lower'} it by {self._ui.quantity(round(abs(rise), 1), 'm')}")
            if clicked:
                self._change(partial(interventions.set_water_level, sandbox, round(float(place[2]), 1), place))
        elif self.tool == "Volcano":
            vent = interventions.nearest_vent(sandbox, self._view.orbit.target if place is None else place)
            markers.draw_ring(camera, ground, vent, self._lava_radius, tool.tint)
            if clicked and place is not None:
                self._erupt(vent)

    def draw(self, bottom: float) -> None:
        ui = self._ui
        self._species = self._species if self._species in self._targets() else None
        imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(7, 6))
        with ui.card("tools", ui.screen.width / 2, bottom, (0.5, 1)):
            if self.tool != "Inspect":
                options = {"Water": self._water, "Climate": self._climate, "Volcano": self._volcano}
                options.get(self.tool, self._brush_options)()
            for action in grid(self.actions, gap=GAP):
                if self._button(action):
                    action.run()
        imgui.pop_style_var()

    def _is_chosen(self, tool: str) -> bool:
        return self.tool == tool

    def _brush(self, place: Array | None, clicked: bool) -> None:
        """A stroke gathers animals while the button is down, and acts on them when it comes up."""
        sandbox, view, tool = self._sandbox, self._view, TOOLS[self.tool]
        under = np.zeros(0, int)
        if place is not None:
            markers.draw_ring(view.camera, sandbox.crater.land.ground, place, self.radius, tool.tint)
            under = interventions.animals_within(sandbox, place, self.radius, self._species)
        if len(self._carried):
            self._mark(self._carried)
            if clicked and place is not None:
                self._change(partial(interventions.carry, sandbox, self._carried, place[0], place[1], self.radius))
                self._carried = np.zeros(0, int)
            return
        if place is not None and (clicked or self._path):
            self._gathered = np.union1d(self._gathered, under) if self._path else under
            self._path.append(place)
        self._mark(self._gathered if self._path else under)
        if self._path and not imgui.is_mouse_down(0):
            self._finish_stroke(np.unique(self._path, axis=0))
            self._path = []

    def _finish_stroke(self, path: Array) -> None:
        sandbox, ids = self._sandbox, self._gathered
        effects: dict[str, Callable[[], None]] = {
            "Feed": partial(interventions.feed, sandbox, ids),
            "Cull": partial(interventions.cull, sandbox, ids),
            "Protect": partial(interventions.protect, sandbox, ids, not self._takes_off),
            "Irradiate": partial(interventions.irradiate, sandbox, ids, not self._takes_off),
        }
        if self._is_for_plants:
            plants = interventions.within(sandbox.plants, path, self.radius, self._species)
            self._change(partial(interventions.uproot, sandbox, plants))
        elif self.tool != "Carry":
            self._change(effects[self.tool])
        elif len(ids):
            self._carried = ids
        else:
            self._ui.notify(interventions.NO_ANIMALS)

    @property
    def _is_for_plants(self) -> bool:
        return self._species is not None and self._sandbox.registry.species[self._species].founder.is_rooted

    def _mark(self, ids: Array) -> None:
        rows, tool = np.flatnonzero(np.isin(self._sandbox.animals["id"], ids)), TOOLS[self.tool]
        markers.draw_badges(self._view.camera, self._view.tops(rows), tool.icon, tool.tint)

    def _caption(self, text: str) -> None:
        if imgui.begin_tooltip():
            self._ui.text(text)
            imgui.end_tooltip()

    def _erupt(self, vent: Array) -> None:
        self._change(partial(interventions.erupt, self._sandbox, vent, self._lava_radius))
        self._view.survey(vent, 2.2 * self._lava_radius)

    def _targets(self) -> dict[int | None, str]:
        """The living species that this tool can be kept to."""
        kinds, alive = self._sandbox.registry.species, np.flatnonzero(self._sandbox.records.tallies["alive"]).tolist()
        suits = [k for k in alive if self.tool == "Cull" or not kinds[k].founder.is_rooted]
        return {None: "All animals", **{k: kinds[k].name for k in suits}}

    def _brush_options(self) -> None:
        ui, has_switch = self._ui, self.tool in ("Protect", "Irradiate")
        self.radius = self._ring_slider("ring", self.radius, RINGS, WIDTH - 166 - 132 * has_switch)
        imgui.same_line()
        self._species = pick(ui, "tool species", self._targets(), self._species, 160, "Which of them it acts on")
        if has_switch:
            for takes_off, name in enumerate(("Put on", "Take off")):
                imgui.same_line(0, 2 if takes_off else 6)
                if ui.button(name, "", width=58 + 8 * takes_off, lit=takes_off == self._takes_off):
                    self._takes_off = bool(takes_off)
        if self.tool == "Cull" and self._species is None:
            ui.text("Pick one species to cull a share of it by a trait, as a breeder would.", theme.QUIET, 14)
        elif self.tool == "Cull" and self._species is not None:
            self._breeder(self._species)

    def _breeder(self, species: int) -> None:
        ui, sandbox, traits = self._ui, self._sandbox, trait_choices(self._sandbox, species)
        self._highest = pick(ui, "cull end", {False: "Bottom", True: "Top"}, self._highest, 86)
        imgui.same_line()
        self._share = pick(ui, "cull share", SHARES, self._share, 74, "The share of the living that is culled")
        imgui.same_line()
        self._trait = self._trait if self._trait and self._trait in traits else next(iter(traits))
        by = {k: f"by {label.lower()}" for k, label in traits.items() if k}
        self._trait = pick(ui, "cull trait", by, self._trait, 190)
        imgui.same_line()
        choice = sandbox, species, self._trait, self._share, self._highest
        if ui.button("Cull share", "Wherever they are. The protected are spared", "Cull them", WIDTH - 368, lit=True):
            self._change(partial(interventions.cull_share, *choice))
        elif imgui.is_item_hovered() and not self._is_for_plants:
            self._mark(sandbox.animals["id"][interventions.extremes(*choice)])

    def _water(self) -> None:
        ui, level = self._ui, self._sandbox.setup.conditions.water_level
        self._reading(f"Level {ui.quantity(round(level, 1), 'm')}")
        step = ui.quantity(WATER_STEP, "m")
        choices = {"Lower": level - WATER_STEP, "Raise": level + WATER_STEP, "Usual level": 0.0}
        for name, wanted in choices.items():
            imgui.same_line()
            if ui.button(name, "", f"{name} by {step}" if name != "Usual level" else name, 110):
                self._change(partial(interventions.set_water_level, self._sandbox, wanted))

    def _climate(self) -> None:
        ui, sandbox, mean = self._ui, self._sandbox, self._sandbox.setup.conditions.air.temperature
        self._reading(f"Mean {mean:.0f} °C")
        for name, celsius in {"Colder": mean - CLIMATE_STEP, "Warmer": mean + CLIMATE_STEP, **CLIMATES}.items():
            imgui.same_line(0, 3 if name not in ("Colder", "Ice age") else 8)
            if ui.button(name, f"A mean of {celsius:.0f} °C", lit=celsius == mean):
                self._change(partial(interventions.set_temperature, sandbox, celsius))
        if sandbox.forecast:
            change = sandbox.forecast[0]
            ui.text(
                f"At {clock_text(change.at)} it will turn to {change.temperature:.0f} °C by itself.", theme.QUIET, 14
            )

    def _volcano(self) -> None:
        self._lava_radius = self._ring_slider("lava", self._lava_radius, LAVA_RINGS, WIDTH - 126)
        imgui.same_line()
        if self._ui.button("Set it off", "The nearest vent. All in the ring will burn", width=120, lit=True):
            self._erupt(interventions.nearest_vent(self._sandbox, self._view.orbit.target))

    def _reading(self, text: str) -> None:
        imgui.align_text_to_frame_padding()
        self._ui.text(text, bold=True)
        imgui.same_line(96)
        imgui.dummy((0, 0))

    def _ring_slider(self, name: str, radius: float, ends: tuple[float, float], width: float) -> float:
        imgui.align_text_to_frame_padding()
        self._ui.text(f"{name.capitalize()} {self._ui.quantity(round(radius, int(radius < 10)), 'm')}")
        imgui.same_line(7 + LABEL)
        imgui.set_next_item_width(width - LABEL)
        flags = imgui.SliderFlags_.no_input | imgui.SliderFlags_.no_round_to_format
        slid = imgui.slider_float(f"##{name}", np.log(radius), np.log(ends[0]), np.log(ends[1]), "", flags)[1]
        self._ui.name_last(f"{name} slider", "How far it reaches from the middle")
        return float(np.exp(slid))

    def _button(self, action: Action) -> bool:
        """An icon over its name."""
        clicked, draw, is_lit = imgui.invisible_button(action.name, BUTTON), imgui.get_window_draw_list(), action.lit()
        low = imgui.get_item_rect_min()
        if is_lit or imgui.is_item_hovered():
            draw.add_rect_filled(low, low + BUTTON, theme.packed(theme.ACCENT if is_lit else theme.HOVERED, 0.92), 5)
        for text, size, down, tint in (
            (action.icon, 19, 5, TOOLS[action.name].tint),
            (action.name, 12, 26, theme.TEXT),
        ):
            imgui.push_font(None, size)
            corner = low + ImVec2((BUTTON.x - imgui.calc_text_size(text).x) / 2, down)
            draw.add_text(corner, theme.packed(theme.INK if is_lit else tint), text)
            imgui.pop_font()
        self._ui.name_last(action.name, action.about)
        return clicked
