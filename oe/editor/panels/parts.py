"""The parts panel: tabs of pictures to drag onto the body."""

from collections.abc import Mapping
from functools import partial

from imgui_bundle import ImVec2, imgui

from oe.blueprint.edits.movement_edits import set_movement
from oe.blueprint.movement import Movement
from oe.blueprint.parameters import parameters
from oe.editor.model.workbench import SIDE_VIEW
from oe.editor.panels.anatomy import muscle_tab, organs_tab
from oe.editor.panels.coverings import Coverings
from oe.editor.panels.plants import Plants
from oe.editor.tools.brushes import JOINT_BRUSHES
from oe.editor.tools.dispatcher import ToolDispatcher
from oe.editor.tools.organs import JoiningOrgans
from oe.editor.tools.place import Placing
from oe.editor.widgets.fields import Fields
from oe.editor.widgets.thumbnails import Thumbnails
from oe.editor.widgets.tool_buttons import TOOLS, mirror_switch, tool_buttons
from oe.mods.catalogue import BASE, Catalogue, load_catalogue
from oe.mods.manifest import Item
from oe.render.layers import Layer
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import UPRIGHT, Ui, grid

COLUMNS, TILE_HEIGHT, PALETTE_COLUMNS = 3, 84, 6  # A tab of more than MOST_TILES is a palette, with no captions.
MOST_TILES, FIRST_ROW, TAB_COLUMNS = 18, 6, 5
INSPECTED = {"Skin": "Fur and face", "Paint": "Coat"}
FOR_PLANTS = ("Plant", "Paint", "Details", "Cloth")
TAB_TOOLS = {"Wings": ("Web", "Fledge"), "Cloth": ("Wrap",)}
LAYERS = {"Muscle": Layer.MUSCLE, "Organs": Layer.ORGANS}  # These tabs and their views go together.


class PartsPanel:
    def __init__(self, fields: Fields, thumbnails: Thumbnails, tools: ToolDispatcher, plants: Plants) -> None:
        self._fields, self._ui = fields, fields.ui
        self._thumbnails, self._tools, self._plants = thumbnails, tools, plants
        self.coverings = Coverings(fields, thumbnails, tools)
        self._tabs: list[str] = []
        self.tab, self._layer = "", tools.bench.layer
        self.load_items(load_catalogue())
        self._rooted = self._of_blocks = False
        self.inspected = ""  # The inspector's tab that goes with one which was opened in this frame.

    def load_items(self, catalogue: Catalogue) -> None:
        """Load the catalogue's parts. Tabs from mods come last, and a new tab is opened."""
        self._items, before = catalogue.items, self._tabs
        base_tabs = (item.tab for name, item in self._items.items() if name.startswith(f"{BASE}:"))
        stock = (tab for tab in base_tabs if tab not in LAYERS)
        self._tabs = list(dict.fromkeys([*stock, *LAYERS, *INSPECTED, *(item.tab for item in self._items.values())]))
        new_tabs = (tab for tab in self._tabs if tab not in before)
        self.tab = next(new_tabs, self.tab if self.tab in self._tabs else self._tabs[0])

    def actions(self) -> list[Action]:
        def take(item: Item) -> None:
            bench.layer = LAYERS.get(item.tab, Layer.SKIN if bench.layer in LAYERS.values() else bench.layer)
            self.tab = item.tab
            self._tools.start_placing(item)

        bench = self._tools.bench
        items = (item for item in self._items.values() if item.tab in FOR_PLANTS or not bench.blueprint.is_rooted)
        select = self._tools.select_tool
        tools = [Action(name, "", f"Tool. {about}", partial(select, name)) for name, (_, about) in TOOLS.items()]
        parts = [Action(item.name, "", f"{item.tab} tab. {item.about}", partial(take, item)) for item in items]
        return tools * (not bench.blueprint.is_rooted) + parts

    def draw(self) -> None:
        ui, tools, bench = self._ui, self._tools, self._tools.bench
        carried = tools.state.taken if isinstance(tools.state, Placing) else None
        self._tab_buttons()
        if bench.blueprint.is_rooted != self._rooted:
            self._rooted, self.tab = not self._rooted, self.tab if self._rooted else "Plant"
        if bench.blueprint.root.is_block != self._of_blocks:
            self._of_blocks, self.tab = not self._of_blocks, self.tab if self._of_blocks else "Blocks"
        if bench.layer != self._layer:
            self._layer = bench.layer
            if not self._rooted:
                self.tab = next((tab for tab, layer in LAYERS.items() if layer == bench.layer), self.tab)
            if tools.state.tool and (tools.state.tool == JoiningOrgans.tool) != (bench.layer == Layer.ORGANS):
                tools.cancel()
        imgui.separator()
        items = {name: item for name, item in self._items.items() if item.tab == self.tab}
        if self.tab == "Plant":
            self._plants.tab(items, partial(self._tiles, carried))
        elif self.tab == "Muscle":
            muscle_tab(self._fields, tools)
        elif self.tab == "Organs":
            organs_tab(self._fields, tools, items, partial(self._tiles, carried))
        elif self.tab in INSPECTED:
            self.coverings.skin_tab() if self.tab == "Skin" else self.coverings.paint_tab()
        else:
            self._tiles(carried, items)
            imgui.set_cursor_pos_y(max(imgui.get_cursor_pos_y(), imgui.get_window_height() - 92))
            ui.heading("Tools")
            names = TAB_TOOLS.get(self.tab, JOINT_BRUSHES)
            self._planar_switch() if self.tab == "Blocks" else tool_buttons(ui, tools, *names)
            mirror_switch(ui, tools)
        if carried and carried.tab in self._tabs:
            _follow_pointer(ui, self._thumbnails, tools, carried)

    def _planar_switch(self) -> None:
        bench = self._tools.bench
        changed, planar = imgui.checkbox("Planar, seen from the side", bench.blueprint.movement.planar)
        self._ui.name_last("Planar", parameters(Movement)["planar"].about)
        if changed and bench.apply(lambda b: set_movement(b, planar=planar)) and planar:
            bench.look_from(*SIDE_VIEW)

    def _tab_buttons(self) -> None:
        bench, room = self._tools.bench, imgui.get_content_region_avail().x + 3
        self.inspected = ""
        imgui.push_font(None, theme.SMALL_SIZE + 1)
        imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 0)
        for index, tab in enumerate(self._tabs):
            width = room / (FIRST_ROW if index < FIRST_ROW else TAB_COLUMNS) - 3
            if index if index < FIRST_ROW else (index - FIRST_ROW) % TAB_COLUMNS:
                imgui.same_line(0, 3)
            usable = tab in FOR_PLANTS or not bench.blueprint.is_rooted
            about = "" if usable else "This is for animals."
            if self._ui.button(f"{tab} tab", about, tab, width, lit=tab == self.tab, enabled=usable, why_not=about):
                outside = bench.layer in LAYERS.values() or tab in INSPECTED
                self.tab, bench.layer = tab, LAYERS.get(tab, Layer.SKIN if outside else bench.layer)
                if tab in INSPECTED:
                    self.inspected, bench.selection = INSPECTED[tab], None
        imgui.pop_style_var()
        imgui.pop_font()

    def _tiles(self, carried: Item | None, items: Mapping[str, Item]) -> None:
        palette = len(items) > MOST_TILES
        columns = PALETTE_COLUMNS if palette else COLUMNS + (self.tab == "Plant" and len(items) > 9)
        width = (imgui.get_content_region_avail().x - 4 * (columns - 1)) / columns
        for name, item in grid(items.items(), columns, gap=4):
            size = ImVec2(width, width if palette else min(TILE_HEIGHT, width + 12))
            texture = self._thumbnails.of_item(item)
            self._ui.tile(name, "" if palette else item.name, texture, size, item.about, item == carried)
            if imgui.is_item_activated():
                self._tools.start_placing(item)


def _follow_pointer(ui: Ui, thumbnails: Thumbnails, tools: ToolDispatcher, carried: Item) -> None:
    """Until its ghost appears on the body, a carried part follows the pointer as a picture."""
    if not tools.bench.history.drafting and (texture := thumbnails.of_item(carried)):
        corner = imgui.get_mouse_pos() + ImVec2(12, 12)
        picture, tint = ui.backend.picture(texture), theme.packed((1, 1, 1), 0.85)
        imgui.get_foreground_draw_list().add_image_rounded(picture, corner, corner + ImVec2(66, 52), *UPRIGHT, tint, 6)
