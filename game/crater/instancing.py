"""All the plants or rocks of one kind, as one draw call for each level of detail."""

import numpy as np
from panda3d.core import NodePath, SamplerState, Shader, Texture

from game.crater.models import SceneryModel
from oe.blueprint.parts.foliage import OVAL
from oe.core.arrays import Array
from oe.geometry.frames import lengths
from oe.mesh.coverings.plants import leaf_picture
from oe.render.uploads import attach, make_geom, make_texture, make_texture_array

NEAR, NEAREST, MOST_NEAR = 3.2, 5.0, 10  # Full detail is for 3.2 heights plus 5 m, and 10 plants, at low quality.


class InstancedModel:
    def __init__(self, parent: NodePath, model: SceneryModel, shaders: tuple[Shader, Shader], aquatic: bool) -> None:
        self.model, self.root, pictures = model, parent.attach_new_node("stand"), Texture("leaves")
        make_texture_array(np.stack([leaf_picture(outline) for outline in model.outlines or [OVAL]]), pictures)
        pictures.set_wrap_u(SamplerState.WM_clamp)
        pictures.set_wrap_v(SamplerState.WM_clamp)
        self.root.set_shader_inputs(leaf_pictures=pictures, aquatic=float(aquatic))
        self.root.set_two_sided(True)
        self._levels = []
        for (vertices, triangles), shader in zip(model.levels, shaders, strict=False):
            path, places = attach(self.root, "level", make_geom(triangles, vertices), unbounded=True), Texture()
            path.set_shader(shader)
            path.set_shader_input("places", places)
            path.hide()
            self._levels.append((path, places))
        self.shown = [np.zeros((0, 5)) for _ in self._levels]

    def show(self, rows: Array, eye: Array, ahead: Array, cosine: float, reach: float, detail: float) -> None:
        """Draw the instances that are in view. A row is x, y, z, size, turn, and perhaps more that its shader reads."""
        offsets = rows[:, :3] - eye
        away = lengths(offsets)[:, 0]
        seen = np.flatnonzero((offsets @ ahead + 1.5 * rows[:, 3] > away * cosine) & (away < reach * detail))
        nearest = np.argsort(away[seen])[: round(MOST_NEAR * detail**2) * (len(self._levels) - 1)]
        near = np.zeros(len(seen), bool)
        near[nearest] = away[seen[nearest]] < (NEAR * rows[seen[nearest], 3] + NEAREST) * detail
        far_and_near = rows[seen[~near]], rows[seen[near]]
        for k, ((path, texture), own) in enumerate(zip(self._levels, far_and_near, strict=False)):
            if own.size != self.shown[k].size or own.tobytes() != self.shown[k].tobytes():
                self.shown[k], places = own, np.zeros((1 << len(rows).bit_length(), 16), np.float32)
                places[: len(own), : own.shape[1]] = own
                make_texture(places.reshape(-1, 4, 4), into=texture)
                path.set_instance_count(len(own))
                path.show() if len(own) else path.hide()
