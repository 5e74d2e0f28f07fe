"""The parts panel: tabs of pictures to drag onto the body."""

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.catalogue.mods import Catalogue, Item
from oe.editor.panels.thumbnails import Thumbnails
from oe.editor.tools.brushes import Brush
from oe.editor.tools.hand import Hand
from oe.editor.tools.place import Placing
from oe.view import theme
from oe.view.ui import UPRIGHT, Ui

COLUMNS, TILE_HEIGHT, PALETTE_COLUMNS = 3, 84, 6  # A tab of more than MOST_TILES is a palette, with no captions.
MOST_TILES = 18
BRUSHES: dict[Brush, tuple[str, str]] = {
    "Stiffen": (icons.ICON_FA_LOCK, "Brush a stretch of bones or tentacle stiffer."),
    "Soften": (icons.ICON_FA_WATER, "Brush a stretch of bones or tentacle softer."),
    "Tail": (icons.ICON_FA_WORM, "Mark vertebrae as a tail, then choose its motion in the inspector."),
}


class PartsPanel:
    def __init__(self, ui: Ui, catalogue: Catalogue, thumbnails: Thumbnails, hand: Hand) -> None:
        self._ui, self._items, self._thumbnails, self._hand = ui, catalogue.items, thumbnails, hand
        self._tabs = list(dict.fromkeys(item.tab for item in catalogue.items.values()))
        self.tab = self._tabs[0]

    def draw(self) -> None:
        ui, hand = self._ui, self._hand
        carried = hand.state.item if isinstance(hand.state, Placing) else None
        for index, tab in enumerate(self._tabs):
            if index % 4:
                imgui.same_line(0, 4)
            if ui.button(f"{tab} tab", "", tab, (imgui.get_window_width() - 36) / 4, lit=tab == self.tab):
                self.tab = tab
        imgui.separator()
        self._tiles(carried)
        imgui.set_cursor_pos_y(max(imgui.get_cursor_pos_y(), imgui.get_window_height() - 92))
        ui.heading("Tools")
        for index, (brush, (icon, about)) in enumerate(BRUSHES.items()):
            if index:
                imgui.same_line(0, 4)
            if ui.button(brush, about, f"{icon} {brush}", (imgui.get_window_width() - 32) / 3, lit=hand.brush == brush):
                hand.let_go() if hand.brush == brush else hand.take_brush(brush)
        _, hand.bench.mirror = imgui.checkbox("Mirror new parts", hand.bench.mirror)
        ui.name_last("Mirror", "A part dropped off the centre line grows on both sides.")
        if carried and carried in self._items.values():
            _follow_pointer(ui, self._thumbnails, hand, carried)

    def _tiles(self, carried: Item | None) -> None:
        items = {name: item for name, item in self._items.items() if item.tab == self.tab}
        palette = len(items) > MOST_TILES
        columns = PALETTE_COLUMNS if palette else COLUMNS
        width = (imgui.get_window_width() - 24 - 4 * (columns - 1)) / columns
        for index, (name, item) in enumerate(items.items()):
            if index % columns:
                imgui.same_line(0, 4)
            size, texture = ImVec2(width, width if palette else TILE_HEIGHT), self._thumbnails.of_item(item)
            self._ui.tile(name, "" if palette else item.name, texture, size, item.about, item is carried)
            if imgui.is_item_activated():
                self._hand.take(item)


def _follow_pointer(ui: Ui, thumbnails: Thumbnails, hand: Hand, carried: Item) -> None:
    """Until its ghost appears on the body, a carried part follows the pointer as a picture."""
    if not hand.bench.history.drafting and (texture := thumbnails.of_item(carried)):
        corner = imgui.get_mouse_pos() + ImVec2(12, 12)
        picture, tint = ui.backend.picture(texture), theme.packed((1, 1, 1), 0.85)
        imgui.get_foreground_draw_list().add_image_rounded(picture, corner, corner + ImVec2(66, 52), *UPRIGHT, tint, 6)
