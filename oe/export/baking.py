"""Baking a coat's colours into a texture or into vertex colours, with the shaders that draw it in the game."""

import math

import numpy as np
from panda3d.core import GraphicsOutput
from PIL import Image

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import patterned_coat
from oe.blueprint.edits import mark_edits
from oe.core.arrays import Array
from oe.core.world import World
from oe.export.atlas import PADDING, SIDE
from oe.geometry.lathe import grid_triangles
from oe.geometry.mesh import VERTEX, Mesh
from oe.mesh.coverings.outfit import NO_MOTION
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas, Light
from oe.render.coats import CoatTextures
from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.uploads import attach, make_geom, make_texture, screen_triangle

TUFT_SIDE, TUFT_KINDS = 256, 3


class TextureBaker:
    def __init__(self, host: GraphicsOutput, blueprint: Blueprint, world: World) -> None:
        self._host, self._blueprint, self._world = host, blueprint, world

    def coat(self, skin: Mesh, uvs: Array) -> Image.Image:
        """The skin's texture. Each patch is spread a little past its edge, so that no seam shows."""
        pixels, known = self._draw(self._blueprint, skin, uvs, SIDE, "skin")
        pixels[~known] = pixels[known].mean(0)
        for _ in range(PADDING):
            for shift, axis in ((1, 0), (-1, 0), (1, 1), (-1, 1)):
                reached = np.roll(known, shift, axis) & ~known
                pixels[reached], known = np.roll(pixels, shift, axis)[reached], known | reached
        return Image.fromarray(pixels)

    def at_vertices(self, mesh: Mesh, coated: bool) -> Array:
        """Each vertex's sRGB colour from 0 to 1, with any paint. Each vertex is drawn as one pixel."""
        count, vertices = len(mesh.vertices), mesh.vertices.repeat(3)
        side = max(math.isqrt(count) + 1, 8)
        if coated:
            vertices["mark"] = vertices["trim"] = 0
        cells = np.column_stack(np.divmod(np.arange(count), side)[::-1])
        corners = cells[:, None] + ((0.1, 0.1), (1.2, 0.1), (0.1, 1.2))
        dots = Mesh(vertices, np.arange(3 * count).reshape(-1, 3))
        pixels, _ = self._draw(
            self._blueprint, dots, corners.reshape(-1, 2) / side, side, "skin" if coated else "fitting"
        )
        return pixels.reshape(-1, 3)[:count] / 255

    def tufts(self) -> Image.Image:
        """A white texture of hair, a feather and a quill, side by side, each with its root at the top."""
        white = mark_edits.clear_marks(self._blueprint, ("paint",)).changed(coat=patterned_coat("#f4f4f4", "#f4f4f4"))
        block, (kind, along, across) = np.zeros((TUFT_KINDS, 2, 2), VERTEX), np.indices((TUFT_KINDS, 2, 2))
        block["normal"], block["weights"][..., 0], block["paint"][..., 3] = (0, 0, 1), 1, along
        block["mark"][..., 1], block["trim"][..., 0], block["trim"][..., 1] = 2 * across - 1, 0.5, kind + 1
        mesh = Mesh(block.ravel(), (grid_triangles(2, 2) + 4 * np.arange(TUFT_KINDS)[:, None, None]).reshape(-1, 3))
        pixels, known = self._draw(white, mesh, tuft_uvs(mesh), TUFT_SIDE, "skin", "FUR")
        pixels[~known] = pixels[known].mean(0)
        return Image.fromarray(np.dstack([pixels, known.astype(np.uint8) * 255]))

    def _draw(
        self, blueprint: Blueprint, mesh: Mesh, uvs: Array, side: int, shader: str, *defines: str
    ) -> tuple[Array, Array]:
        """The pixels, and which of them the mesh covers: those that are the same over black and over white."""
        canvas, vertices = Canvas(self._host, (side, side), Quality.LOW), mesh.vertices.copy()
        inputs = np.zeros(len(uvs), [("baked_at", np.float32, 2), ("glow", np.float32, (1,))])
        vertices["bones"], inputs["baked_at"] = 0, uvs
        path = attach(canvas.scene, "baked", make_geom(mesh.triangles, vertices, inputs), True)
        (coat_textures := CoatTextures(path)).show(blueprint, self._world)
        path.set_shader(program("creature", shader, Quality.MEDIUM, "BAKE", *defines, *coat_textures.defines))
        path.set_shader_input("bone_motions", make_texture(NO_MOTION.astype(np.float32)))
        path.set_two_sided(True)
        backdrop = screen_triangle(canvas.scene, "backdrop")
        backdrop.set_shader(program("screen", "backdrop", Quality.LOW))
        canvas.look(Orbit(), 0.1, 10)
        canvas.light(Light(np.ones(3), *[(1.0, 1.0, 1.0)] * 4), np.zeros(3), 1.0)
        shots = []
        for level in (0, 1):
            backdrop.set_shader_input("backdrop_tint", (level, level, level, 1))
            shots.append(np.array(canvas.snapshot())[::-1])
        canvas.close()
        return shots[0].copy(), (shots[0] == shots[1]).all(2)


def tuft_uvs(fur: Mesh) -> Array:
    """The fur's texture coordinates in the texture of `TextureBaker.tufts`."""
    vertices = fur.vertices
    kind = (vertices["trim"][:, 1].round() - 1).clip(0, TUFT_KINDS - 1)
    return np.column_stack(
        [(kind + 0.5 + 0.49 * vertices["mark"][:, 1].clip(-1, 1)) / TUFT_KINDS, vertices["paint"][:, 3]]
    )
