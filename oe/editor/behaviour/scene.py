"""The behaviour page: the list of castes, the map's canvas, and its palette and problems."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint.behaviour import FAMILIES, kinds, map_edits
from oe.blueprint.behaviour.map_order import Order
from oe.blueprint.blueprint import Blueprint
from oe.body.problems import Problem
from oe.editor.behaviour.canvas import MapCanvas, as_blueprint_edit
from oe.editor.behaviour.caste_list import CasteList
from oe.editor.behaviour.chart import TINTS
from oe.editor.scene import LEFT, RIGHT, TOP, EditorScene
from oe.physiology.faculties import lacks, runnable_map
from oe.physiology.species import caste_problems, map_of, systems_of
from oe.ui import theme
from oe.ui.widgets import Box

SHARED = ("Save", "Undo", "Redo")  # of the editor's actions
HEADINGS = {"sense": "Senses", "condition": "Conditions", "priority": "Priority and timers", "action": "Actions"}


class BehaviourScene:
    def __init__(self, editor: EditorScene, leave: Callable[[], None]) -> None:
        self._editor, self._ui, self._bench, self._leave = editor, editor.ui, editor.bench, leave
        self.canvas, self._caste_list = MapCanvas(editor.ui, editor.bench), CasteList(editor, self._refit)
        self._actions = [editor.actions[name] for name in SHARED]
        self._analysed = lru_cache(maxsize=1)(_analyse)

    def frame(self, seconds: float) -> None:
        ui, editor, view = self._ui, self._editor, self._editor.view
        busy = ui.is_busy
        order, problems, missing = self._analysed(self._bench.history.present)
        wanted = self._top(Box(0, 0, ui.screen.width, TOP))
        with ui.panel("roster", Box(0, TOP, LEFT, view.height), scrolls=True):
            self._caste_list.draw()
            self._problems(order, problems)
        with ui.panel("canvas", view):
            self.canvas.draw(view, {flaw.node for flaw in order.flaws})
        with ui.panel("palette", Box(view.x + view.width, TOP, RIGHT, view.height), scrolls=True):
            self._palette(missing)
            self._chosen()
        ui.status_bar(self.canvas.hint)
        if not busy:
            wanted += [action.run for action in self._actions if ui.keys.pressed(action) and action.enabled()]
            wanted += [self.canvas.delete] * any(map(imgui.is_key_pressed, (imgui.Key.delete, imgui.Key.backspace)))
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
            wanted += [self._leave] * (not busy)
        for run in wanted:
            run()
        editor.tick_autosave(seconds)

    def _refit(self) -> None:
        self.canvas.fitted, self.canvas.chosen = False, 0

    def _top(self, box: Box) -> list[Callable[[], object]]:
        ui, wanted = self._ui, list[Callable[[], object]]()
        with ui.panel("top", box):
            ui.title(f"Castes and behaviour: {self._bench.blueprint.name}", box.width / 2 - 180)
            for k, action in enumerate(self._actions):
                imgui.same_line(0 if k else box.width / 2 - 100)
                if ui.action_button(action, label="" if action.name == "Save" else action.icon):
                    wanted.append(action.run)
            imgui.same_line()
            wanted += [self._refit] * ui.button("Frame", "Fit the whole map in view", f"{icons.ICON_FA_EXPAND}  Frame")
            imgui.same_line(box.width - 124)
            if ui.button("Editor", "Back to the editor (Esc)", f"{icons.ICON_FA_PEN}  Editor", 112):
                wanted.append(self._leave)
        return wanted

    def _problems(self, order: Order, problems: list[Problem]) -> None:
        ui, room = self._ui, systems_of(self._bench.history.present).map_nodes
        usage = f"runs {len(order.nodes)} nodes, and holds {room}"
        self._editor.fields.fact("Brain", usage, "A larger brain holds more.")
        ui.heading("Problems")
        for k, (node, sentence) in enumerate([*((0, problem.sentence) for problem in problems), *order.flaws]):
            ui.text(sentence, theme.WARNING, theme.SMALL_SIZE + 1, wrap=0)
            ui.name_last(f"flaw {k}", "Click to select the node." * bool(node))
            if imgui.is_item_clicked():
                self.canvas.chosen = node
        if not (problems or order.flaws):
            ui.text(f"{icons.ICON_FA_CHECK}  None", theme.QUIET)

    def _palette(self, missing: dict[str, str]) -> None:
        ui, width, column = self._ui, (imgui.get_content_region_avail().x - 18) / 4, 0
        for family in FAMILIES:
            if family in HEADINGS:
                ui.heading(HEADINGS[family])
                column = 0
            for name, kind in ((name, kind) for name, kind in kinds().items() if kind.family == family):
                if column % 4:
                    imgui.same_line()
                imgui.push_style_color(imgui.Col_.text, theme.vec4(TINTS[family], 0.4 if name in missing else 1))
                about = kind.about + " This body lacks that." * (name in missing)
                label = ui.shortened(name.rpartition(":")[2].capitalize(), width - 8)
                pressed = ui.button(f"add {name}", about, label, width)
                imgui.pop_style_color()
                self.canvas.offer(name, pressed)
                column += 1

    def _chosen(self) -> None:
        ui, chosen = self._ui, self.canvas.chosen
        node = self.canvas.plan.find(chosen[1] if isinstance(chosen, tuple) else chosen)
        ui.heading("Selected")
        if node is None:
            about = "Click a node above to add it, or drag it in. Wire senses towards actions."
            ui.note(f"{about} The strongest action wins.")
            return
        ui.text(f"A wire into {node.title}" if isinstance(chosen, tuple) else node.title.capitalize(), bold=True)
        if node.kind in kinds() and not isinstance(chosen, tuple):
            ui.note(kinds()[node.kind].about)

            def set_node(blueprint: Blueprint, **values: Any) -> Blueprint:
                return as_blueprint_edit(partial(map_edits.set_node, node_id=node.id, **values))(blueprint)

            self._editor.fields.all_of(node, set_node, kinds()[node.kind].setting.__eq__)
        if ui.button("Delete", "It can be undone (Delete)", f"{icons.ICON_FA_TRASH}  Delete", -1):
            self.canvas.delete()


def _analyse(blueprint: Blueprint) -> tuple[Order, list[Problem], dict[str, str]]:
    systems = systems_of(blueprint)
    return runnable_map(systems, map_of(blueprint)), list(caste_problems(blueprint)), lacks(systems)
