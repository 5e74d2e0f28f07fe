"""The brood in hand, over the editor's inspector: what its changes cost in mutation points."""

from collections.abc import Callable

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.lineage.designs import cost_of_design, design_objections
from game.lineage.line_file import Line
from game.lineage.mutation import POINTS, MutationCost
from game.scenes.budget import draw_budget
from oe.analysis.card import Card
from oe.editor.scene import EditorScene
from oe.ui import theme

ABOUT = "Each change costs by how far it goes from the parents' body. Undo gives the points back. Colour is free."


class BroodBanner:
    height = 176.0

    def __init__(self, editor: EditorScene, line: Line, be_born: Callable[[], None], leave: Callable[[], None]) -> None:
        self._editor, self._line, self._be_born, self._leave = editor, line, be_born, leave
        self._card: Card | None = None
        self.cost, self.objections = MutationCost(0, 0, 0, 0), list[str]()

    def draw(self) -> Callable[[], None] | None:
        ui, parents, wanted = self._editor.ui, self._line.body, None
        if (card := self._editor.bench.latest_card).body is not (self._card and self._card.body):
            self._card, self.cost = card, cost_of_design(parents, card.systems.blueprint, card)
            self.objections = design_objections(parents, card, self.cost)
        width = imgui.get_content_region_avail().x
        imgui.align_text_to_frame_padding()
        ui.text(f"{icons.ICON_FA_EGG}  Generation {len(self._line.generations) + 1}", theme.ACCENT, 17, bold=True)
        imgui.same_line(width - 14)
        if ui.button("Free play", "Go back to free play. The brood waits, as it is", icons.ICON_FA_XMARK, 26):
            wanted = self._leave
        draw_budget(ui, "Mutation points", self.cost._asdict(), POINTS, self.objections, ABOUT)
        imgui.set_cursor_pos_y(self.height - 32)
        about, why_not = "The next generation has this body, and you are one of it", " ".join(self.objections)
        if ui.button("Be born", about, None, width, not why_not, not why_not, why_not):
            wanted = self._be_born
        return wanted
