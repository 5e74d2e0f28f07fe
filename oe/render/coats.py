"""A creature's coat and paint, as textures and shader inputs."""

import numpy as np
from panda3d.core import LVecBase3f, LVecBase4f, NodePath, PTA_LVecBase4f, SamplerState, Texture

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import FEATURES, MAX_LAYERS, Coat
from oe.body.components import BODIES, CONES
from oe.core.world import World
from oe.geometry.frames import length
from oe.mesh.coverings import patterns
from oe.mesh.coverings.paint import Painter
from oe.render.uploads import make_texture_array


class CoatTextures:
    def __init__(self, root: NodePath) -> None:
        self._root, self._painter = root, Painter()
        self._tiles, self._cells = Texture("coat"), Texture("paint")
        self._shown: list[object] = []
        self.defines: tuple[str, ...] = ()  # The #defines that shaders need: the coat's layers, then PAINTED.

    def show(self, blueprint: Blueprint, world: World) -> None:
        coat, body, flesh = blueprint.coat, world[BODIES][0], world[CONES]
        trunk_length = flesh["length"][flesh["lobe"] == 0].sum() + flesh["radii"].max()
        extent = max(trunk_length, 0.6 * (body["high"] - body["low"])[1])
        self._upload(coat)
        numbers, calls = PTA_LVecBase4f.empty_array(MAX_LAYERS), []
        for k, layer in enumerate(coat.layers):
            tiles = layer.scale / FEATURES.get(layer.pattern, 1) / extent
            numbers[k] = LVecBase4f(tiles, layer.reach, layer.opacity, 0)
            mask = "underneath" if layer.pattern == "countershading" else "soft"
            if layer.pattern in patterns.HARD_EDGED:
                mask = "cut"
            calls.append(f"LAYER({k}, {layer.mapping.replace(' ', '_')}, {mask})")
        self.defines = ("LAYERS " + " ".join(calls),)
        ball = (*body["centre"].tolist(), float(flesh["radii"].max()))
        self._root.set_shader_inputs(coat_tiles=self._tiles, coat_layers=numbers, coat_ball=ball, coat_gloss=coat.gloss)
        if paint := self._painter.paint(blueprint, length(body["high"] - body["low"])):
            depth, height, width, _ = paint.cells.shape
            self._cells.setup_3d_texture(width, height, depth, Texture.T_unsigned_byte, Texture.F_rgba8)
            self._cells.set_ram_image(paint.cells.take((2, 1, 0, 3), axis=3).data)
            for wrap in (self._cells.set_wrap_u, self._cells.set_wrap_v, self._cells.set_wrap_w):
                wrap(SamplerState.WM_clamp)
            self._cells.set_minfilter(SamplerState.FT_linear)
            self._cells.set_magfilter(SamplerState.FT_linear)
            scale = 1 / (np.array((width, height, depth)) * paint.cell)
            self._root.set_shader_inputs(
                paint_cells=self._cells, paint_low=LVecBase3f(*paint.low), paint_scale=LVecBase3f(*scale)
            )
            self.defines += ("PAINTED",)

    def _upload(self, coat: Coat) -> None:
        looks: list[object] = [layer.changed(scale=1, reach=1, opacity=1, mapping="triplanar") for layer in coat.layers]
        if looks != self._shown:
            self._shown, pixels = looks, np.stack([patterns.layer_pixels(layer)[::-1] for layer in coat.layers])
            make_texture_array(pixels, self._tiles)
