"""The sizing board: the creature's silhouette beside a mouse, a human and an elephant."""

from functools import partial
from typing import NamedTuple

import numpy as np
from imgui_bundle import ImVec2, imgui
from panda3d.core import Texture
from PIL import Image, ImageDraw

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.body import sizing
from oe.body.components import FITTINGS
from oe.body.grow import grow
from oe.core.errors import InputError
from oe.core.quantities import format_quantity, parse_quantity
from oe.core.world import World
from oe.editor.widgets.fields import Fields
from oe.mesh.coverings.plants import make_plant_meshes
from oe.mesh.fittings import make_fittings
from oe.mesh.skin import DRAFT_TRIANGLES, make_skin
from oe.mods.catalogue import Catalogue
from oe.render.uploads import make_texture
from oe.ui import theme
from oe.ui.dialogs import Dialog
from oe.ui.widgets import UPRIGHT, Ui

REFERENCES = ("mouse", "human", "elephant")
WHEEL_STEP = 1.12
BOARD_HEIGHT, MASK_SIZE, GAP = 380, 768, 26  # points, pixels, points
SMALLEST_SHARE = 0.2  # The board zooms in rather than show the creature smaller than this against the elephant.


class Silhouette(NamedTuple):
    mask: Texture
    across: sizing.Measure

    @staticmethod
    def of(blueprint: Blueprint, world: World) -> "Silhouette":
        """From the side, or from the front of something wider than it is long."""
        size = sizing.measures(world)
        across: sizing.Measure = "width" if size["width"] > 1.3 * size["length"] else "length"
        meshes = make_skin(world, DRAFT_TRIANGLES), make_fittings(world[FITTINGS][~world[FITTINGS]["inner"]])
        plants = make_plant_meshes(blueprint, world)[:2] if blueprint.is_rooted else ()
        corners = np.concatenate([mesh.vertices["vertex"][mesh.triangles] for mesh in (*meshes, *plants)])
        corners = corners[..., (int(across == "length"), 2)]
        if len(corners):
            corners = (corners - corners.min((0, 1))) / np.ptp(corners, axis=(0, 1)) * (MASK_SIZE - 1)
        image = Image.new("RGBA", (MASK_SIZE, MASK_SIZE), (255, 255, 255, 0))
        draw = ImageDraw.Draw(image)
        for triangle in corners.reshape(-1, 6).tolist():
            draw.polygon(triangle, fill="white")
        return Silhouette(make_texture(np.asarray(image), mipmaps=True), across)


class SizingBoard(Dialog):
    title = "Sizing board"
    width = 1000.0

    def __init__(self, fields: Fields, catalogue: Catalogue) -> None:
        self._fields, self._bench, self.imperial = fields, fields.bench, fields.ui.imperial
        self._own = Silhouette.of(self._bench.blueprint, self._bench.world)
        worlds = {name: grow(catalogue.creature(name)) for name in REFERENCES}
        self._references = [
            (name.capitalize(), Silhouette.of(catalogue.creature(name), w), sizing.measures(w))
            for name, w in worlds.items()
        ]

    def contents(self, ui: Ui) -> bool:
        bench = self._bench
        imgui.invisible_button("board", ImVec2(imgui.get_content_region_avail().x, BOARD_HEIGHT))
        ui.name_last("board")
        if imgui.is_item_hovered() and (notches := imgui.get_io().mouse_wheel):
            factor = float(np.clip(WHEEL_STEP**notches, *sizing.factor_range(bench.world)))
            bench.apply(lambda b: edits.scale(b, factor), run=self)
        size = sizing.measures(bench.world)
        self._draw(ui, size)
        for measure, unit in sizing.UNITS.items():
            imgui.begin_group()
            imgui.align_text_to_frame_padding()
            ui.text(measure.upper(), theme.QUIET, theme.SMALL_SIZE - 1)
            imgui.set_next_item_width(150)
            about = "Type any one, in metric or imperial, and the rest follow."
            shown = format_quantity(size[measure], unit, self.imperial)
            if (typed := self._fields.text(f"board {measure}", shown, about)) is not None:
                try:
                    wanted = parse_quantity(typed, unit, self.imperial)
                    bench.apply(partial(sizing.resize, measure=measure, wanted=wanted))
                except InputError as error:
                    ui.notify(str(error))
            imgui.end_group()
            imgui.same_line()
        imgui.begin_group()
        ui.text("Wheel: from 5 mm to 300 ft", theme.QUIET, theme.SMALL_SIZE - 1)
        _, self.imperial = imgui.checkbox("Feet and pounds", self.imperial)
        ui.name_last("imperial")
        imgui.same_line(0, 70)
        done = ui.button("Done sizing", "", "Done", 110, lit=True)
        imgui.end_group()
        return done

    def _draw(self, ui: Ui, size: dict[sizing.Measure, float]) -> None:
        low, high, draw = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
        figures = [(self._bench.blueprint.name, self._own, size), *self._references]
        boxes = np.array([(measured[shape.across], measured["height"]) for _, shape, measured in figures])
        room = np.array((high.x - low.x - 6 * GAP - 60, high.y - low.y - 50))
        fitting_all = min(room[0] / boxes[:, 0].sum(), room[1] / boxes[:, 1].max())
        scale = max(fitting_all, SMALLEST_SHARE * (room / boxes[0]).min())
        ground, x = high.y - 32, low.x + GAP
        draw.add_rect_filled(low, high, theme.packed(theme.INK), 6)
        draw.push_clip_rect(low, high, True)
        draw.add_line(ImVec2(low.x, ground), ImVec2(high.x, ground), theme.packed(theme.HOVERED), 1.5)
        for (name, shape, _), (width, height) in zip(figures, (boxes * scale).clip(1, 1e5).tolist(), strict=True):
            tint, name = theme.packed(theme.ACCENT if shape is self._own else theme.QUIET), ui.shortened(name, 130)
            label = imgui.calc_text_size(name).x
            left = x + max(label - width, 0) / 2
            corners = ImVec2(left, ground - height), ImVec2(left + width, ground)
            draw.add_image(ui.backend.picture(shape.mask), *corners, *UPRIGHT, tint)
            draw.add_text(ImVec2(min(left + (width - label) / 2, x + 200), ground + 8), tint, name)
            x += max(width, label) + GAP / 2
        draw.pop_clip_rect()
