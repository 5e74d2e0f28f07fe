"""A creature's coat and paint, as textures and shader inputs."""

import numpy as np
from panda3d.core import LVecBase3f, LVecBase4f, NodePath, PTA_LVecBase4f, SamplerState, Texture

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import FEATURES, MAX_LAYERS, Coat, CoatLayer
from oe.body.components import BODIES, CONES
from oe.core.arrays import Array, shared_view
from oe.core.world import World
from oe.geometry.frames import length
from oe.mesh.coverings import patterns
from oe.mesh.coverings.paint import Paint, Painter
from oe.render.uploads import make_texture_array

MAPPINGS, MASKS = ("triplanar", "spherical", "along the body"), ("soft", "cut", "underneath")  # as in coat.glsl


class CoatTextures:
    def __init__(self, root: NodePath, one_shader: bool = False) -> None:
        """With `one_shader`, all coats share a shader. It is slower to run, but a new coat compiles nothing."""
        self._root, self._painter, self._one_shader = root, Painter(), one_shader
        self._tiles, self._cells = Texture("coat"), Texture("paint")
        self._tiled: tuple[CoatLayer, ...] = ()
        self._layers, self._is_painted = "LAYERS", False

    @property
    def defines(self) -> tuple[str, ...]:
        """The #defines that shaders need: the coat's layers, then PAINTED."""
        return (self._layers, "PAINTED") if self._is_painted else (self._layers,)

    def show(self, blueprint: Blueprint, world: World) -> None:
        body = world[BODIES][0]
        if (layers := patterns.tiled_layers(blueprint.coat)) != self._tiled:
            self.show_tiles(patterns.tiles_of(layers))
            self._tiled = layers
        self.show_coat(blueprint.coat, world)
        self.show_paint(self._painter.paint(blueprint, length(body["high"] - body["low"])))

    def show_tiles(self, tiles: Array) -> None:
        self._tiled = ()
        make_texture_array(tiles, self._tiles)

    def show_coat(self, coat: Coat, world: World) -> None:
        """Lay the coat's tiles on this body."""
        body, flesh = world[BODIES][0], world[CONES]
        trunk_length = flesh["length"][flesh["lobe"] == 0].sum() + flesh["radii"].max()
        extent = max(trunk_length, 0.6 * (body["high"] - body["low"])[1])
        numbers, calls = PTA_LVecBase4f.empty_array(MAX_LAYERS), []
        for k, layer in enumerate(coat.layers):
            tiles = layer.scale / FEATURES.get(layer.pattern, 1) / extent
            mask = "underneath" if layer.pattern == "countershading" else "soft"
            if layer.pattern in patterns.HARD_EDGED:
                mask = "cut"
            calls.append(f"LAYER({k}, {layer.mapping.replace(' ', '_')}, {mask})")
            method = 1 + MAPPINGS.index(layer.mapping) + len(MAPPINGS) * MASKS.index(mask)
            numbers[k] = LVecBase4f(tiles, layer.reach, layer.opacity, method)
        self._layers = "LAYERS " + ("coat = any_layers(spot, coat);" if self._one_shader else " ".join(calls))
        ball = (*body["centre"].tolist(), float(flesh["radii"].max()))
        self._root.set_shader_inputs(coat_tiles=self._tiles, coat_layers=numbers, coat_ball=ball, coat_gloss=coat.gloss)

    def show_paint(self, paint: Paint | None) -> None:
        self._is_painted = paint is not None
        if paint is None:
            return
        (depth, height, width, _), cells = paint.cells.shape, self._cells
        if (cells.get_x_size(), cells.get_y_size(), cells.get_z_size()) != (width, height, depth):
            cells.setup_3d_texture(width, height, depth, Texture.T_unsigned_byte, Texture.F_rgba8)
            for wrap in (cells.set_wrap_u, cells.set_wrap_v, cells.set_wrap_w):
                wrap(SamplerState.WM_clamp)
            cells.set_minfilter(SamplerState.FT_linear)
            cells.set_magfilter(SamplerState.FT_linear)
        shared_view(cells.modify_ram_image())[:] = paint.cells.ravel()
        low, scale = LVecBase3f(*paint.block.low), 1 / (np.array((width, height, depth)) * paint.block.cell)
        self._root.set_shader_inputs(paint_cells=cells, paint_low=low, paint_scale=LVecBase3f(*scale))
