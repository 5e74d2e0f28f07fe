"""The challenge in hand, over the editor's inspector: what the body costs as it is sculpted."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.challenges.cost import Cost, cost_of, objections
from game.challenges.definition import Challenge
from game.scenes.budget import draw_budget
from oe.analysis.card import Card
from oe.editor.scene import RIGHT, EditorScene
from oe.ui import theme
from oe.ui.widgets import grid

HEIGHT = 176.0  # points, with no advice
ABOUT = "A body costs for its mass, for its muscle, fat and tendons, for each part, and for its organs' size and grade."


class BannerRoutes(NamedTuple):
    train: Callable[[], None]
    evolve: Callable[[], None]
    show_list: Callable[[], None]
    put_down: Callable[[], None]


class ChallengeBanner:
    def __init__(self, editor: EditorScene, challenge: Challenge, routes: BannerRoutes) -> None:
        self._editor, self._challenge, self._routes = editor, challenge, routes
        self._card: Card | None = None
        self.cost, self.objections = Cost(0, 0, 0, 0), list[str]()
        self.advice = ""  # What went wrong in the last try.

    @property
    def height(self) -> float:
        lines = imgui.calc_text_size(self.advice, wrap_width=RIGHT - 24).y if self.advice else 0
        return HEIGHT + lines

    def draw(self) -> Callable[[], None] | None:
        ui, challenge, routes, wanted = self._editor.ui, self._challenge, self._routes, None
        if (card := self._editor.bench.latest_card).body is not (self._card and self._card.body):
            self._card, self.cost, self.objections = card, cost_of(card), objections(challenge, card)
        width = imgui.get_content_region_avail().x
        imgui.align_text_to_frame_padding()
        ui.text(f"{icons.ICON_FA_TROPHY}  {ui.shortened(challenge.name, width - 90)}", theme.ACCENT, 17, bold=True)
        ui.name_last("challenge", f"{challenge.about}\n\n{challenge.tip}".strip())
        imgui.same_line(width - 14)
        if ui.button("Free play", "Put the challenge down, and go back to free play", icons.ICON_FA_XMARK, 26):
            wanted = routes.put_down
        draw_budget(ui, "Cost", self.cost._asdict(), challenge.budget, [*map(ui.in_units, self.objections)], ABOUT)
        if self.advice:
            ui.text(ui.in_units(self.advice), size=theme.SMALL_SIZE, wrap=0)
            ui.name_last("advice")
        imgui.set_cursor_pos_y(self.height - 32)
        buttons = (
            ("Train for it", "Train", "Let it learn to move for this challenge", routes.train),
            ("Evolve for it", "Evolve", "Let its body evolve for this challenge", routes.evolve),
            ("All challenges", "All", "The list of challenges", routes.show_list),
        )
        for name, label, about, run in grid(buttons):
            wanted = run if ui.button(name, about, label, (width - 12) / 3) else wanted
        return wanted
