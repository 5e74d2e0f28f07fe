"""The crater as nodes: ground, grass, water and sky."""

from pathlib import Path

import numpy as np
from panda3d.core import Geom, LODNode, NodePath, Shader, TransparencyAttrib

from game.crater.maps import crater_maps
from game.crater.terrain import WATER_LEVEL
from oe.arrays import Array
from oe.geometry.heightfield import Heightfield
from oe.geometry.lathe import grid_triangles
from oe.view.canvas import Canvas
from oe.view.programs import program
from oe.view.uploads import attach, make_geom, make_texture, screen_triangle, vertex_table

SHADERS = Path(__file__).with_name("shaders")
TILE_CELLS = 64
DETAIL_STEPS = ((1, 135.0), (2, 290.0), (4, 1e5))  # cells to a square, and the distance in metres that it serves to
SKIRT_DEPTH = 6.0  # metres. A skirt round each tile hides the cracks between levels of detail.
GRASS_REACH, GRASS_TUFTS, BLADES = 9.0, 1400, 5  # at the lowest quality


def add_scenery(canvas: Canvas, ground: Heightfield) -> None:
    root, maps, detail = canvas.scene.attach_new_node("scenery"), crater_maps(), canvas.quality.preset.detail

    def shader(vertex: str, fragment: str) -> Shader:
        return program(vertex, fragment, canvas.quality, folder=SHADERS)

    root.set_shader_inputs(
        height_map=make_texture(maps.heights),
        relief_map=make_texture(maps.relief),
        noise_map=make_texture(maps.noise, repeat=True, mipmaps=True),
        grid=(ground.cell, float(len(ground.heights))),
        water_level=WATER_LEVEL,
    )
    sky = screen_triangle(root, "sky")
    sky.set_shader(shader("screen", "sky"))
    sky.set_bin("fixed", 0)  # Last, so that it is shaded only where it shows.
    _add_tiles(root, ground, detail).set_shader(shader("ground", "ground"))

    grass = attach(root, "grass", _grass(round(GRASS_TUFTS * detail**2.6)), unbounded=True)
    grass.set_shader(shader("grass", "grass"))
    grass.set_shader_input("grass_reach", GRASS_REACH * detail)
    grass.set_two_sided(True)

    corners = np.array([(x, y, 0) for x in (-6, 6) for y in (-6, 6)]) * ground.half_width + (0, 0, WATER_LEVEL)
    water = attach(root, "water", make_geom(grid_triangles(2, 2), vertex_table(vertex=corners)))
    water.set_shader(shader("ground", "water"))
    water.set_transparency(TransparencyAttrib.M_alpha)
    water.set_two_sided(True)


def _add_tiles(parent: NodePath, ground: Heightfield, detail: float) -> NodePath:
    tiles = parent.attach_new_node("ground")
    starts = range(0, len(ground.heights) - 1, TILE_CELLS)
    for i, j in ((i, j) for i in starts for j in starts):
        levels, near = LODNode("tile"), 0.0
        tile = tiles.attach_new_node(levels)
        for step, far in DETAIL_STEPS:
            points = _tile_points(ground, i, j, step)
            attach(
                tile, "level", make_geom(grid_triangles(*points.shape[:2]), vertex_table(vertex=points.reshape(-1, 3)))
            )
            levels.add_switch(far * detail, near)
            near = far * detail
        levels.set_center(tuple(points.mean((0, 1))))
    return tiles


def _tile_points(ground: Heightfield, i: int, j: int, step: int) -> Array:
    offsets = np.pad(np.arange(0, TILE_CELLS + 1, step), 1, mode="edge")
    x, y = np.meshgrid(i + offsets, j + offsets, indexing="ij")
    drop = np.pad(np.zeros((len(offsets) - 2,) * 2), 1, constant_values=SKIRT_DEPTH)
    return np.dstack(
        [x * ground.cell - ground.half_width, y * ground.cell - ground.half_width, ground.heights[x, y] - drop]
    )


def _grass(tufts: int) -> Geom:
    """Tufts scattered over a unit square, which the shader wraps round the camera. A blade is one triangle."""
    chance, count = np.random.default_rng(0), tufts * BLADES
    homes = np.repeat(chance.random((tufts, 3)), BLADES * 3, axis=0)
    turn = chance.uniform(0, 2 * np.pi, count)
    out = np.column_stack([np.cos(turn), np.sin(turn), np.zeros(count)])
    across = out[:, (1, 0, 2)] * (-0.1, 0.1, 0)
    tips = out * chance.uniform(0.25, 0.8, (count, 1)) + chance.uniform(0.55, 1, (count, 1)) * (0, 0, 1)
    blades = np.stack([0.12 * out - across, 0.12 * out + across, tips], axis=1).reshape(-1, 3)
    return make_geom(np.arange(3 * count).reshape(-1, 3), vertex_table(vertex=blades, home=homes))
