"""The editor's screen: it draws the 3D view and the panels, and passes input to the tools."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from imgui_bundle import imgui
from panda3d.core import GraphicsOutput

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.core.collector import collector_paused
from oe.core.errors import InputError
from oe.editor.dialogs.mods import PartNamer
from oe.editor.files.document import Document
from oe.editor.files.file_actions import FileActions
from oe.editor.model.mod_watcher import ModWatcher
from oe.editor.model.workbench import Workbench
from oe.editor.panels.bars import EditorBars
from oe.editor.panels.coat import CoatPanel
from oe.editor.panels.inspector import inspector
from oe.editor.panels.parts import PartsPanel
from oe.editor.panels.plants import Plants
from oe.editor.panels.report import ReportCard
from oe.editor.panels.symmetry import SymmetryKey
from oe.editor.tools.dispatcher import ToolDispatcher
from oe.editor.tools.state import Button, Pointer
from oe.editor.view.balance import BalanceOverlay
from oe.editor.view.missed_clicks import MissedClicks
from oe.editor.view.overlay import Overlay
from oe.editor.view.pointer import is_over_panel, read_pointer
from oe.editor.view.viewport import Viewport
from oe.editor.widgets.fields import Fields
from oe.editor.widgets.thumbnails import Thumbnails
from oe.mods.catalogue import load_catalogue
from oe.render.quality import Quality
from oe.ui.actions import Action
from oe.ui.dialogs import Answer, Dialogs, Question
from oe.ui.widgets import STATUS_HEIGHT, Box, Ui

TOP, BOTTOM, LEFT, RIGHT = 44, STATUS_HEIGHT, 278, 300  # The panels' sizes, in points.
BUBBLE_TAB = "Hands"


class Banner(Protocol):
    """A host's own panel, above the inspector."""

    @property
    def height(self) -> float: ...

    def draw(self) -> Callable[[], object] | None:
        """Returns what to do at the end of the frame, if anything was clicked."""


class EditorScene:
    def __init__(
        self, output: GraphicsOutput, ui: Ui, quality: Quality, blueprint: Blueprint, path: Path | None
    ) -> None:
        self.output, self.ui, self.catalogue = output, ui, load_catalogue()
        self.bench = Workbench(blueprint, ui.notify)
        self.tools, self.document, self.dialogs = ToolDispatcher(self.bench), Document(self.bench, path), Dialogs()
        self.file_actions, self.mod_watcher = FileActions(ui, self.document, self.dialogs), ModWatcher(self.bench)
        self.thumbnails, self.viewport = Thumbnails(output, self.bench), Viewport(output, ui, self.bench, quality)
        self.fields = Fields(ui, self.bench)
        self.actions, self.symmetry = dict[str, Action](), SymmetryKey(self.fields)
        self._plants = Plants(self.fields, self.file_actions, self.tools)
        self._parts, self._bubble = PartsPanel(self.fields, self.thumbnails, self.tools, self._plants), False
        self.bars = EditorBars(self.fields, self.actions)
        self._report, self._coat = ReportCard(self.fields), CoatPanel(self.fields, self.file_actions)
        self._framed = self._autosaves = self._was_catching_up = False
        self._pointer = Pointer(0, 0, inside=False)
        self._waiting: list[Action] = []
        self._misses = MissedClicks(ui, self.tools)
        self.banner: Banner | None = None

    def add_actions(self, actions: Iterable[Action]) -> None:
        self.actions |= {action.name: action for action in actions}

    def add_menu(self, title: str, *sections: Sequence[Action]) -> None:
        """Add actions at the end of a menu, making the menu if it is new."""
        for section in sections:
            self.add_actions(section)
            self.bars.menus.setdefault(title, []).append([action.name for action in section])

    def start_autosave(self) -> None:
        """Keep unsaved work on the disk from now on, and offer back any that a crash left there."""
        self._autosaves = True
        self.file_actions.offer_recovery()

    @property
    def view(self) -> Box:
        screen = self.ui.screen
        return Box(LEFT, TOP, max(screen.width - LEFT - RIGHT, 1), max(screen.height - TOP - BOTTOM, 1))

    @collector_paused()
    def frame(self, seconds: float) -> None:
        ui, bench, view, screen = self.ui, self.bench, self.view, self.ui.screen
        bench.resize_view(view.width, view.height)
        if first := not self._framed:
            bench.frame_all()  # Only now is the view's shape known.
            self._framed = True
        self.mod_watcher.tick(seconds)
        if self.catalogue is not (catalogue := load_catalogue()):
            self.catalogue = catalogue
            self._parts.load_items(catalogue)
        bench.tick(seconds)
        if bench.bubble and not self._bubble:
            self._parts.tab = BUBBLE_TAB
        self._bubble = bench.bubble is not None
        busy = ui.is_busy
        typing, modal = imgui.get_io().want_text_input, bool(self.dialogs.stack)

        self.bars.top(Box(0, 0, screen.width, TOP), self.document.unsaved)
        with ui.panel("parts", Box(0, TOP, LEFT, view.height), scrolls=True):
            self._parts.draw()
        taken = self._draw_banner(view.x + view.width)
        with ui.panel("inspector", Box(view.x + view.width, TOP + taken, RIGHT, view.height - taken), scrolls=True):
            inspector(self.fields, self._report, self._coat, self._plants, self._parts.inspected)
        self.symmetry.frame(view, seconds, not (typing or modal) and self.tools.is_idle)
        self._run_actions(typing)
        if not (modal or first):  # Picking before the first draw would build the creature's meshes twice.
            self._route_input(view, busy)
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()

        self.bars.over_view(view, self._report, self.tools.is_idle or bool(self.tools.state.tool))
        self.bars.status(self.tools.state.hint)
        self._parts.coverings.flap_card(view)
        dragging = bench.history.drafting and imgui.is_mouse_down(Button.LEFT)
        self.viewport.draw(view, seconds, self._pointer, self.tools.state.glows, dragging, self.tools.is_idle)
        if bench.shows_balance and not (bench.blueprint.is_rooted or bench.bubble or bench.wing_preview):
            BalanceOverlay(ui, bench, view).draw()
        Overlay(bench, self.tools.state, view).draw(self._pointer.inside or bench.selection is not None)
        self.tick_autosave(seconds)

    def reframe(self) -> None:
        self._framed = False

    def tool_actions(self) -> list[Action]:
        """An action for picking up each tool and each part, for the search dialog."""
        return self._parts.actions()

    def tick_autosave(self, seconds: float) -> None:
        """Autosave when it is due. Every scene that can edit the creature calls this once a frame."""
        if self.document.autosave_is_due(seconds):
            self._autosave(waits=False)

    def open_blueprint(self, blueprint: Blueprint, then: Callable[[], None]) -> None:
        """Open a creature from another page, after asking about any unsaved work."""

        def take() -> None:
            self.document.start(blueprint, unsaved=True)
            then()

        self.file_actions.confirm_discard(take)

    def leave(self) -> None:
        """Autosave, and stop drawing and free the worker's memory until the next `frame`."""
        self.viewport.pause()
        self.bench.worker.close()
        self._autosave()

    def ask_for_use(self) -> None:
        """Leave the close-up of a hand or foot, after asking which of those it is."""

        def leave_as(use: str) -> None:
            if palm := self.bench.bubble:
                self.bench.apply(lambda b: edits.set_values(b, palm.id, use=use))
            self.bench.leave_bubble()

        uses = {"Foot": "foot", "Hand": "hand", "Walking grasper": "grasper"}
        now = self.bench.bubble.use if self.bench.bubble else ""
        uses = dict(sorted(uses.items(), key=lambda pair: pair[1] != now))  # Enter keeps it as it is.
        text = "A foot bears weight. A hand grips and bears none. A walking grasper does both."
        answers = (Answer(name, partial(leave_as, use)) for name, use in uses.items())
        self.dialogs.show(Question("What is it?", text, *answers))

    def save_as_part(self) -> None:
        def save(name: str) -> None:
            self._parts.tab = self.mod_watcher.save_selection(name)

        self.dialogs.show(PartNamer(getattr(self.bench.selected_part, "label", "Part"), save))

    def close(self) -> None:
        self.document.recovery.close()
        self.bench.trials.close()
        self.bench.worker.close()
        self.thumbnails.close()
        self.viewport.close()

    def _draw_banner(self, x: float) -> float:
        """Returns the height that it takes."""
        if not (banner := self.banner):
            return 0
        with self.ui.panel("banner", Box(x, TOP, RIGHT, banner.height)):
            if run := banner.draw():
                self.bars.chosen.append(Action("", "", "", run))
        return banner.height + 2

    def _autosave(self, waits: bool = True) -> None:
        try:
            if self._autosaves:
                self.document.autosave(waits)
        except InputError as error:
            self.ui.notify(f"Autosave failed. {error}")

    def _run_actions(self, typing: bool) -> None:
        """A key that is pressed in a text box acts one frame later, once the box has handed over its text."""
        ready, self._waiting = [*self._waiting, *self.bars.chosen], []
        self.bars.chosen.clear()
        pressed = [action for action in self.actions.values() if self.ui.keys.pressed(action, typing)]
        if pressed:
            imgui.internal.clear_active_id()
        (self._waiting if typing else ready).extend(pressed)
        for action in ready:
            mid_drag = self.bench.history.drafting and imgui.is_mouse_down(Button.LEFT)
            if action.keeps_tool and mid_drag:
                self.tools.cancel()  # Undo, say, first takes back the drag itself.
            elif action.enabled():
                self.tools.pause() if action.keeps_tool else self.tools.cancel()
                action.run()

    def _route_input(self, view: Box, busy: bool) -> None:
        io, tools = imgui.get_io(), self.tools
        over_panel = is_over_panel()
        blocked = busy and tools.is_idle and not io.want_text_input
        pointer = read_pointer(view, self._pointer, blocked)
        inside = pointer.inside
        has_caught_up = self._was_catching_up and not self.bench.is_catching_up and not self.bench.history.drafting
        self._was_catching_up = self.bench.is_catching_up
        if pointer != self._pointer or has_caught_up:
            self._pointer = pointer
            tools.move(pointer)
        for button in Button:
            if inside and button == Button.LEFT and imgui.is_mouse_double_clicked(button):
                tools.double_click(pointer)
            elif inside and imgui.is_mouse_clicked(button):
                self._misses.press(pointer, button)
                tools.press(pointer, button)
            if imgui.is_mouse_released(button):
                tools.release(pointer, button)
                self._misses.release(pointer, button)
                tools.move(pointer)
        if io.mouse_wheel and (inside or not tools.is_idle):
            tools.wheel(pointer, io.mouse_wheel)
        if imgui.is_key_pressed(imgui.Key.escape, False) and not (busy and tools.is_idle):
            if tools.is_idle and self.bench.bubble and not any(self.bench.chosen):
                self.ask_for_use()
            tools.escape()
            self.bench.wing_preview = None
        if imgui.is_mouse_clicked(Button.LEFT) and over_panel and not imgui.is_any_item_active():
            tools.cancel()
