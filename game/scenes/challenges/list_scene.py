"""The list of challenges, with the player's medals and the chosen one's details."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.challenges.cost import cost_of, objections
from game.challenges.definition import MEDALS, Medal
from game.challenges.loading import ChallengeFile, all_challenges
from game.challenges.records import RecordBook
from game.challenges.wording import GOALS, rules_in_words, score_text
from game.scenes.challenges.medals import TINTS, draw_targets
from oe.editor.scene import BOTTOM, TOP, EditorScene
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Box, grid

DETAILS, LEAST_TILE, TILE_HEIGHT, GAP = 380, 200, 104, 10  # points
ELEMENTS: dict[str, tuple[str, theme.Tint]] = {
    "land": (icons.ICON_FA_PAW, (0.55, 0.78, 0.4)),
    "water": (icons.ICON_FA_FISH, (0.35, 0.7, 0.95)),
    "air": (icons.ICON_FA_DOVE, (0.8, 0.72, 0.98)),
}


class ListRoutes(NamedTuple):
    design: Callable[[ChallengeFile], None]
    try_it: Callable[[ChallengeFile], None]
    share: Callable[[ChallengeFile], None]
    race_card: Callable[[], None]
    leave: Callable[[], None]


class ChallengeList:
    def __init__(self, editor: EditorScene, book: RecordBook, chosen: str | None, routes: ListRoutes) -> None:
        self._editor, self._ui, self._book, self._routes = editor, editor.ui, book, routes
        self.files, errors = all_challenges()
        self._ui.notify(errors[0]) if errors else None
        unwon = next((file for file in self.files if not self._medal(file)), self.files[0])
        self.chosen = next((file for file in self.files if file.id == chosen), unwon)
        self._card = editor.bench.card
        self._cost = cost_of(self._card).total
        self._wanted: list[Callable[[], object]] = []

    def frame(self, seconds: float) -> None:
        ui, screen = self._ui, self._ui.screen
        self._top(Box(0, 0, screen.width, TOP))
        with ui.panel("challenges", Box(0, TOP, screen.width - DETAILS, screen.height - TOP - BOTTOM), scrolls=True):
            room = imgui.get_content_region_avail().x + GAP
            columns = max(int(room // (LEAST_TILE + GAP)), 1)
            for file in grid(self.files, columns, GAP):
                self._tile(file, room / columns - GAP)
        with ui.panel("details", Box(screen.width - DETAILS, TOP, DETAILS, screen.height - TOP - BOTTOM), scrolls=True):
            self._details(self.chosen)
        ui.status_bar("Click: choose   Double-click: design for it   <Try it Tab>: try it   Esc: back")
        wanted, self._wanted = self._wanted[:1], []
        for run in wanted:
            run()

    def _medal(self, file: ChallengeFile) -> Medal | None:
        return file.challenge.medal_for(best.score) if (best := self._book.best(file.id)) else None

    def _offer(self, action: Action, width: float) -> None:
        if self._ui.action_button(action, width) | self._ui.keys.pressed(action) and action.enabled():
            self._wanted.append(action.run)

    def _top(self, box: Box) -> None:
        ui, won = self._ui, [self._medal(file) for file in self.files]
        with ui.panel("top", box):
            ui.title("Challenges", 140)
            for medal in MEDALS[::-1]:
                imgui.same_line(0, 18)
                ui.text(f"{icons.ICON_FA_MEDAL} {won.count(medal)}", TINTS[medal])
            imgui.same_line(box.width - 262)
            about = "Open a friend's card, and race the ghost of its record"
            self._offer(Action("Race a card", icons.ICON_FA_GHOST, about, self._routes.race_card), 140)
            imgui.same_line()
            self._offer(Action("Editor", icons.ICON_FA_PEN, "Back to the editor", self._routes.leave, ("Escape",)), 104)

    def _tile(self, file: ChallengeFile, width: float) -> None:
        ui, challenge, medal, best = self._ui, file.challenge, self._medal(file), self._book.best(file.id)
        if imgui.invisible_button(f"##{file.id}".replace("###", "#"), ImVec2(width, TILE_HEIGHT)):
            self.chosen = file
        ui.name_last(f"challenge {file.id}")
        if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
            self._wanted.append(partial(self._routes.design, file))
        low, high, draw = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
        (icon, tint), is_chosen = ELEMENTS[challenge.element], file is self.chosen
        draw.add_rect_filled(low, high, theme.packed(theme.HOVERED if imgui.is_item_hovered() else theme.CONTROL), 8)
        draw.add_rect_filled(
            low, ImVec2(low.x + 52, high.y), theme.packed(tint, 0.16), 8, imgui.ImDrawFlags_.round_left
        )
        draw.add_rect(low, high, theme.packed(theme.ACCENT, float(is_chosen)), 8, 2.0)

        def write(x: float, y: float, text: str, ink: theme.Tint, size: float, bold: bool = False) -> None:
            font = ui.bold_font if bold else imgui.get_font()
            draw.add_text(font, size, low + ImVec2(x, y), theme.packed(ink), text)

        write(14, 20, icon, tint, 24)
        write(17, 62, f"{self.files.index(file) + 1:2}", tint, 17, bold=True)
        write(62, 12, ui.shortened(challenge.name, width - 76, 17), theme.TEXT, 17, bold=True)
        write(62, 36, f"Budget {challenge.budget:,}", theme.QUIET, theme.SMALL_SIZE)
        write(62, 68, icons.ICON_FA_MEDAL, TINTS[medal] if medal else theme.PANEL, 22)
        write(92, 71, score_text(challenge, best.score, ui.imperial) if best else "", TINTS[medal], theme.BODY_SIZE)

    def _details(self, file: ChallengeFile) -> None:
        ui, challenge, best, routes = self._ui, file.challenge, self._book.best(file.id), self._routes
        body, reasons, half = self._editor.bench.blueprint, objections(challenge, self._card), (DETAILS - 39) / 2
        ui.text(challenge.name, theme.ACCENT, 26, bold=True, wrap=0)
        ui.text(challenge.about, wrap=0)
        ui.heading(GOALS[challenge.goal])
        draw_targets(ui, challenge, 17)
        ui.note(". ".join(rules_in_words(challenge, ui.imperial)) + ".")
        if challenge.tip:
            ui.heading("Tip")
            ui.note(challenge.tip)
        ui.heading("Your creature")
        ui.text(f"{ui.shortened(body.name, 180)} costs {self._cost:,} of {challenge.budget:,}.")
        if reasons:
            ui.text(ui.in_units(" ".join(reasons)), theme.WARNING, wrap=0)
        about = "Go to the editor, with the cost shown as you sculpt"
        design = Action("Design for it", icons.ICON_FA_PEN, about, partial(routes.design, file), ("Enter",))
        self._offer(design._replace(lit=lambda: True), half)
        imgui.same_line()
        try_it = Action("Try it", icons.ICON_FA_PLAY, "With the body as it is", partial(routes.try_it, file), ("Tab",))
        self._offer(try_it.only_if(lambda: not reasons, " ".join(reasons)), half)
        if best:
            ui.heading("Your record")
            portrait = self._editor.thumbnails.of_creature(best.creature)
            ui.tile("record holder", "", portrait, ImVec2(half, 0.66 * half), best.creature.name)
            imgui.same_line()
            imgui.begin_group()
            ui.text(score_text(challenge, best.score, ui.imperial), TINTS[self._medal(file)], 24, bold=True)
            ui.text(ui.shortened(best.creature.name, half))
            ui.text("on autopilot" if best.by_autopilot else "steered by you", theme.QUIET)
            about = "Save a card of this creature that carries the record, for a friend to race"
            self._offer(Action("Share", icons.ICON_FA_SHARE_NODES, about, partial(routes.share, file)), half)
            imgui.end_group()
