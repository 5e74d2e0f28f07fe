"""The species' castes: their names, their shares of births, and which map each has."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint import behaviour, castes
from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.blueprint import without_identity
from oe.blueprint.caste import MOST_CASTES
from oe.core import folders
from oe.core.errors import InputError
from oe.editor.behaviour.canvas import as_blueprint_edit
from oe.editor.scene import EditorScene
from oe.mods.catalogue import files_in
from oe.physiology.species import map_of
from oe.ui import theme
from oe.ui.widgets import grid

INSTINCT = "Instinct"
MAP_BUTTONS = {
    "New map": "Start from nothing.",
    "Open map": "Use a map from a file.",
    "Save map": "Save it as a file, for other creatures.",
}


class CasteList:
    def __init__(self, editor: EditorScene, changed: Callable[[], None]) -> None:
        """`changed` is called when another map comes on show."""
        self._editor = editor
        self._ui = editor.ui
        self._fields = editor.fields
        self._bench = editor.bench
        self._changed = changed

    def draw(self) -> None:
        self._castes()
        self._map()

    def _castes(self) -> None:
        ui, fields, bench = self._ui, self._fields, self._bench
        bodies, caste = castes.castes_of(bench.blueprint), bench.blueprint.caste
        total, width = sum(body.caste.share for body in bodies), (imgui.get_content_region_avail().x - 12) / 3
        ui.heading("Castes")
        for body in grid(bodies, 3):
            picture, own = self._editor.thumbnails.of_creature(without_identity(body)), body.caste
            about = f"{own.share / (total or 1):.0%} of births." + " It is needed to reproduce." * own.needed
            if ui.tile(f"caste {own.id}", own.name, picture, ImVec2(width, 76), about, own.id == caste.id):
                bench.show_caste(own.id)
                self._changed()
        label = f"{icons.ICON_FA_PLUS}  Add caste"
        about = "A copy of this one, to be edited freely."
        if ui.button(
            "Add caste",
            about,
            label,
            1.5 * width + 3,
            enabled=len(bodies) < MOST_CASTES,
            why_not=f"A species has at most {MOST_CASTES} castes.",
        ):
            bench.apply(castes.add_caste)
        imgui.same_line()
        label = f"{icons.ICON_FA_TRASH}  Remove"
        if ui.button(
            "Remove caste",
            "It can be undone.",
            label,
            -1,
            enabled=len(bodies) > 1,
            why_not="A species needs one caste.",
        ):
            bench.apply(castes.remove_caste)
            self._changed()
        if len(bodies) == 1:
            ui.note("With one caste of one sex, the sandbox gives it the other sex too.", theme.SMALL_SIZE)
            return
        imgui.push_id(caste.id)
        fields.label("Name", "Of this caste.")
        imgui.set_next_item_width(-1)
        if (typed := fields.text("caste name", caste.name, "Of this caste.")) is not None:
            bench.apply(lambda b: castes.rename_caste(b, typed))
        fields.all_of(caste, castes.set_caste)
        share = f"{caste.share / (total or 1):.0%} of births"
        fields.fact("Share", share, "Its number, against all the castes' numbers.")
        imgui.pop_id()

    def _map(self) -> None:
        ui, fields, bench, file_actions = self._ui, self._fields, self._bench, self._editor.file_actions
        own, plan = bench.blueprint.caste.behaviour, map_of(bench.blueprint)
        ui.heading("Behaviour map")
        shown = own.name if own else f"{INSTINCT} ({plan.name.lower()})"
        about = "Instinct is the stock map that suits its body."
        if ui.begin_combo("maps", shown, about, flags=imgui.ComboFlags_.height_large):
            self._choices()
            imgui.end_combo()
        if own:
            fields.label("Called", "The map's name.")
            imgui.set_next_item_width(-1)
            if (typed := fields.text("map name", own.name, "The map's name.")) is not None:
                bench.apply(as_blueprint_edit(lambda old: old.changed(name=castes.tidy_name(typed))))
        pressed = fields.buttons(MAP_BUTTONS)
        if pressed == "New map":
            self._use(BehaviourMap(name="New map"))
        elif pressed == "Open map":
            file_actions.pick_to_open(
                behaviour.EXTENSION, folders.behaviours(), lambda path: self._use(behaviour.FORMAT.load(path))
            )
        elif pressed:
            file_actions.pick_to_save(behaviour.EXTENSION, folders.behaviours(), plan.name, partial(self._save, plan))
        if sharers := [body.caste.name for body in bench.blueprint.other_castes if own and body.caste.behaviour == own]:
            ui.note(f"Shared with {', '.join(sharers)}. An edit changes it for all.", theme.SMALL_SIZE)
            if ui.button("Own copy", "Give this caste a copy, to edit by itself.", "Make it this caste's own", -1):
                self._use(plan.changed(name=f"{bench.blueprint.caste.name}'s map"))

    def _choices(self) -> None:
        others = [body.caste.behaviour for body in self._bench.blueprint.other_castes if body.caste.behaviour]
        plans = dict.fromkeys([None, *self._editor.catalogue.behaviours.values(), *others])
        for k, choice in enumerate([*plans, *files_in(folders.behaviours(), behaviour.EXTENSION)]):
            name = f"{choice.stem} (yours)" if isinstance(choice, Path) else choice.name if choice else INSTINCT
            if imgui.selectable(f"##{k}", choice == self._bench.blueprint.caste.behaviour)[0]:
                try:
                    self._use(behaviour.FORMAT.load(choice) if isinstance(choice, Path) else choice)
                except InputError as error:
                    self._ui.notify(str(error))
            self._ui.name_last(f"map {name}")
            imgui.same_line(12)
            self._ui.text(name)

    def _use(self, plan: BehaviourMap | None) -> None:
        self._bench.apply(lambda b: castes.set_caste(b, behaviour=plan))
        self._changed()

    def _save(self, plan: BehaviourMap, path: Path) -> None:
        behaviour.FORMAT.save(plan, path)
        self._ui.notify(f"Saved {path.name}", good_news=True)
