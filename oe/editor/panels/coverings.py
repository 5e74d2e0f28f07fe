"""The parts panel's tabs for skin and for paint, the inspector's for fur and face, and the choice of a flap."""

import secrets

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import coat_edits, mark_edits
from oe.blueprint.marks import Brush, Effect
from oe.blueprint.parameters import parameters
from oe.body import flight
from oe.editor.model.wing_preview import WingPreview
from oe.editor.tools.dispatcher import ToolDispatcher
from oe.editor.tools.marking import MARKERS
from oe.editor.widgets.controls import ParameterControls
from oe.editor.widgets.fields import Fields
from oe.editor.widgets.thumbnails import Thumbnails
from oe.editor.widgets.tool_buttons import mirror_switch, tool_buttons
from oe.mods.catalogue import load_catalogue
from oe.render.layers import Layer
from oe.ui.widgets import Box, grid

COAT_COLUMNS, COAT_HEIGHT = 4, 42
SOFT = ("size", "softness", "opacity")
SETTINGS: dict[Effect, tuple[str, ...]] = {
    "paint": (*SOFT, "texture", "tint"),
    "bare": ("size", "bares"),
    "cover": ("size",),
    "fur": (*SOFT, "grows", "length", "density"),
}


class Coverings:
    def __init__(self, fields: Fields, thumbnails: Thumbnails, tools: ToolDispatcher) -> None:
        self._fields, self._ui, self._bench, self._tools = fields, fields.ui, fields.bench, tools
        self._thumbnails, self._brush = thumbnails, ParameterControls[Brush](fields.ui, fields.bench.brush)

    def skin_tab(self) -> None:
        ui, tools, bench = self._ui, self._tools, self._bench
        ui.heading("Skin")
        tool_buttons(ui, tools, "Tighten", "Loosen")
        tool_buttons(ui, tools, "Bare", "Cover")
        ui.heading("Fur and feathers")
        tool_buttons(ui, tools, "Fur", "Shave", "Comb")
        ui.heading("Wings and webs")
        tool_buttons(ui, tools, "Web", "Fledge", slots=3)
        imgui.same_line(0, 4)
        winged, label = bool(len(flight.shoulders(bench.rough_world))), f"{icons.ICON_FA_DOVE} Flaps"
        about = "Watch its wings try each flap, and pick one."
        if ui.button(
            "Flaps", about, label, -1, lit=bool(bench.wing_preview), enabled=winged, why_not="It has no wings."
        ):
            bench.layer, bench.wing_preview = Layer.SKIN, None if bench.wing_preview else WingPreview()
        if effect := MARKERS.get(tools.state.tool):
            ui.heading(f"{effect} brush")
            self._settings(effect)
        mirror_switch(ui, tools, "strokes")

    def paint_tab(self) -> None:
        ui, bench = self._ui, self._bench
        if not bench.blueprint.is_rooted:
            self._coat_tiles()
        ui.heading("Brush")
        tool_buttons(ui, self._tools, "Paint", "Erase", slots=3)
        imgui.same_line(0, 4)
        if ui.button("Wash", "Take all paint off.", f"{icons.ICON_FA_SHOWER} Wash", -1):
            bench.apply(lambda b: mark_edits.clear_marks(b, ("paint", "erase")))
        self._settings("erase" if self._tools.state.tool == "Erase" else "paint")
        if not bench.blueprint.is_rooted:
            mirror_switch(ui, self._tools, "strokes")

    def _coat_tiles(self) -> None:
        ui, bench = self._ui, self._bench
        ui.heading("Coats")
        size = ImVec2((imgui.get_content_region_avail().x + 4) / COAT_COLUMNS - 4, COAT_HEIGHT)
        for name, coat in grid(load_catalogue().coats.items(), COAT_COLUMNS, gap=4):
            if ui.tile(f"coat {name}", "", self._thumbnails.of_coat(coat), size, name, coat == bench.blueprint.coat):
                bench.apply(lambda b, coat=coat: b.changed(coat=coat))  # type: ignore[misc]
        if ui.button("Surprise me", "A new coat, by chance.", f"{icons.ICON_FA_DICE}  Surprise me", -1):
            bench.apply(lambda b: b.changed(coat=coat_edits.random_coat(secrets.randbelow(10**6))))

    def flap_card(self, view: Box) -> None:
        ui, bench = self._ui, self._bench
        if (wing_preview := bench.wing_preview) is None:
            return
        with ui.card("flaps", view.middle[0], view.y + 62, (0.5, 0)):
            imgui.align_text_to_frame_padding()
            ui.text("Pick a flap")
            trying, wing_preview.wanted = wing_preview.flap, None
            for flap, style in flight.FLAPS.items():
                imgui.same_line()
                label = f"{icons.ICON_FA_CHECK} " * (flap == bench.blueprint.flap) + flap.capitalize()
                if ui.button(f"{flap} flap", style.about, label, 84, flap == trying):
                    bench.apply(lambda b, flap=flap: b.changed(flap=flap))  # type: ignore[misc]
                    bench.wing_preview = None
                wing_preview.wanted = flap if imgui.is_item_hovered() else wing_preview.wanted

    def _settings(self, effect: Effect) -> None:
        brush, shown = self._bench.brush.value, SETTINGS.get(effect, SOFT)
        shown += ("second", "third", "scale") * (effect == "paint" and brush.texture != "plain")
        self._brush.all_of(brush, Brush.changed, shown.__contains__, "brush ")


def fur_and_face(fields: Fields) -> None:
    blueprint = fields.bench.blueprint
    fields.ui.heading("Face")
    fields.row("mood", parameters(Blueprint)["mood"], blueprint.mood, lambda b, mood: b.changed(mood=mood))
    fields.ui.heading("Fur by rule")
    fields.all_of(blueprint.pelt, edits.set_pelt, lambda name: name == "grows" or _has_fur(blueprint, name))
    fields.ui.note("The Skin tab's brushes plant, shave and comb it.")


def _has_fur(blueprint: Blueprint, setting: str) -> bool:
    """Whether the creature has fur that this setting would change."""
    brushed = any(mark.brush.effect == "fur" for part in blueprint.parts for mark in part.marks)
    return blueprint.pelt.grows != "nothing" or (brushed and setting in ("rise", "droop", "style"))
