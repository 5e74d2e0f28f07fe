"""The parts panel: tabs of pictures to drag onto the body."""

from imgui_bundle import ImVec2, imgui

from oe.catalogue.mods import Catalogue
from oe.editor.panels.thumbnails import Thumbnails
from oe.editor.tools.hand import Hand
from oe.editor.tools.place import Placing
from oe.view import theme
from oe.view.ui import UPRIGHT, Ui

COLUMNS, TILE_HEIGHT = 2, 102


def parts_panel(ui: Ui, catalogue: Catalogue, thumbnails: Thumbnails, hand: Hand) -> None:
    carried = hand.state.item if isinstance(hand.state, Placing) else None
    ui.text("Parts", size=theme.TITLE_SIZE, bold=True)
    if imgui.begin_tab_bar("tabs", imgui.TabBarFlags_.draw_selected_overline):
        for tab in dict.fromkeys(item.tab for item in catalogue.items.values()):
            shown = imgui.begin_tab_item(tab)[0]
            ui.name_last(f"{tab} tab")
            if not shown:
                continue
            width = (imgui.get_content_region_avail().x - imgui.get_style().item_spacing.x) / COLUMNS
            for index, (name, item) in enumerate(pair for pair in catalogue.items.items() if pair[1].tab == tab):
                if index % COLUMNS:
                    imgui.same_line()
                ui.tile(
                    name, item.name, thumbnails.of_item(item), ImVec2(width, TILE_HEIGHT), item.about, item is carried
                )
                if imgui.is_item_activated():
                    hand.take(item)
            imgui.end_tab_item()
        imgui.end_tab_bar()
    imgui.spacing()
    _, hand.bench.mirror = imgui.checkbox("Mirror new parts", hand.bench.mirror)
    ui.name_last("Mirror", "A part dropped off the centre line grows on both sides.")

    # Until its ghost appears on the body, a carried part follows the pointer as a picture.
    if carried and not hand.bench.history.drafting and (texture := thumbnails.of_item(carried)):
        corner = imgui.get_mouse_pos() + ImVec2(12, 12)
        picture, tint = ui.backend.picture(texture), theme.packed((1, 1, 1), 0.85)
        imgui.get_foreground_draw_list().add_image_rounded(picture, corner, corner + ImVec2(66, 52), *UPRIGHT, tint, 6)
