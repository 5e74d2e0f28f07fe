"""The page that has the tree of life, and beside it all that is known of one species."""

from collections.abc import Callable

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.ecosystem.interventions import recount
from game.ecosystem.reports import body_between, changes_in_words, shifts_in_words, trait_statistics
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.tables import lifetime
from game.scenes.sandbox.graphs import clock_text, draw_deaths, tint_of
from game.scenes.sandbox.history.comparison import Comparison
from game.scenes.sandbox.history.exports import export_menu
from game.scenes.sandbox.history.tree import Tree
from oe.editor.scene import BOTTOM, TOP, EditorScene
from oe.ui import theme
from oe.ui.widgets import Box

SPECIES_SHARE = 0.45  # of the window's width
MOST_CHANGES, MOST_DIFFERENCES = 5, 3  # of traits
HINT = "Click: pick a species   Wheel: scroll   Esc: back to the world   Time waits while you look"


class TreePage:
    def __init__(
        self, editor: EditorScene, sandbox: Sandbox, find: Callable[[int], None], leave: Callable[[], None]
    ) -> None:
        """`find` goes to a member of a species, and `leave` goes to the editor."""
        self._editor, self._ui, self._sandbox, self._find, self._leave = editor, editor.ui, sandbox, find, leave
        self._tree = Tree(editor.ui, editor.thumbnails, sandbox)
        self.comparison = Comparison(editor.ui, editor.output, editor.bench.worker, sandbox)
        self.shown, self.species, self._reveal = False, 0, 0
        self.changes, self._from_parent, self._generation = list[str](), list[str](), 0

    def open(self, species: int) -> None:
        recount(self._sandbox)
        self.shown, self._reveal = True, 2  # A list can scroll only once it has been laid out.
        self._select(species)

    def draw(self) -> None:
        ui, screen, kinds = self._ui, self._ui.screen, self._sandbox.registry.species
        split, height = round(screen.width * (1 - SPECIES_SHARE)), screen.height - TOP - BOTTOM
        with ui.panel("species page", Box(split, TOP, screen.width - split, height), scrolls=True):
            self._species()
        imgui.push_style_color(imgui.Col_.window_bg, theme.vec4(theme.INK))
        with ui.panel("tree page", Box(0, TOP, split, height)):
            ui.text("Tree of life", size=theme.TITLE_SIZE, bold=True)
            imgui.same_line(0, 14)
            imgui.align_text_to_frame_padding()
            alive = int((self._sandbox.records.tallies["alive"] > 0).sum())
            ui.text(f"{alive} species alive, and {len(kinds) - alive or 'none'} extinct", theme.QUIET)
            imgui.same_line(split - 124)
            export_menu(self._editor, self._sandbox, 112)
            if (species := self._tree.draw(self.species, self._reveal > 0)) != self.species:
                self._select(species)
        imgui.pop_style_color()
        self._reveal = max(self._reveal - 1, 0)
        ui.status_bar(HINT)

    def close(self) -> None:
        self.comparison.close()

    def _select(self, species: int) -> None:
        self.species, self.changes = species, changes_in_words(self._sandbox, species, MOST_CHANGES)
        self._generation = round(trait_statistics(self._sandbox, species)[0][0])
        parent = self._sandbox.registry.species[species].parent
        if parent is not None:
            means = trait_statistics(self._sandbox, parent)[0]
            self._from_parent = shifts_in_words(self._sandbox, species, means, MOST_DIFFERENCES)
        self.comparison.show(species)

    def _species(self) -> None:
        ui, sandbox, kinds = self._ui, self._sandbox, self._sandbox.registry.species
        kind, alive = kinds[self.species], int(sandbox.records.tallies["alive"][self.species])
        width, (began, ended) = imgui.get_content_region_avail().x, lifetime(sandbox, self.species)
        ui.text(ui.shortened(kind.name, width - 260, 21), tint_of(sandbox, self.species), theme.TITLE_SIZE, bold=True)
        imgui.same_line(width - 224)
        label, why_not = f"{icons.ICON_FA_LOCATION_DOT}  Go to one", "None of them is left alive."
        if ui.button("Go to one", "Back to the world", label, 100, enabled=alive > 0, why_not=why_not):
            self.shown = False
            self._find(self.species)
        imgui.same_line()
        if ui.button("Open in editor", "The body on the right", f"{icons.ICON_FA_PEN}  Open in editor", 130):
            self._editor.open_blueprint(body_between(sandbox, self.species, self.comparison.share), self._leave)
        origin = "Released" if kind.parent is None else f"Split from {kinds[kind.parent].name}"
        state = f"{alive:,} alive" if alive else f"Died out at {clock_text(ended)}"
        ui.note(f"{origin} at {clock_text(began)}. {state}, in about generation {self._generation}.")
        self.comparison.draw("Today" if alive else "At the end")
        imgui.spacing()
        if not imgui.begin_table("story", 1 if kind.founder.is_rooted else 2):
            return
        imgui.table_next_column()
        self._list("What changed", self.changes, "It is much like its founder.")
        if kind.parent is not None:
            self._list("Against its parent species", self._from_parent, "The two are much alike.")
        if not kind.founder.is_rooted:
            imgui.table_next_column()
            ui.heading("What its dead died of")
            imgui.begin_group()
            draw_deaths(ui, sandbox, self.species, imgui.get_content_region_avail().x)
            imgui.end_group()
        imgui.end_table()

    def _list(self, heading: str, phrases: list[str], otherwise: str) -> None:
        self._ui.heading(heading)
        for phrase in phrases:
            self._ui.text("•", tint_of(self._sandbox, self.species))
            imgui.same_line()
            self._ui.text(phrase[:1].upper() + phrase[1:], wrap=0)
        if not phrases:
            self._ui.note(otherwise)
