import re
from pathlib import Path

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.coat import patterned_coat
from oe.body.components import BONES
from oe.body.grow import grow
from oe.geometry.frames import about_axis, dual_quaternions
from oe.mesh.skin import make_skin
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.layers import Layer
from oe.render.portraits import PortraitRenderer
from oe.render.quality import Quality
from oe.render.studio import Studio, outline_points
from scenarios.bodies import drop

SIZE = (320, 240)


def red(image):
    pixels = np.asarray(image).astype(int)
    return pixels[..., 0] > pixels[..., 1] + 60


def all_red(blueprint):
    return blueprint.changed(coat=patterned_coat("#ff0000", "#ff0000"))


@pytest.mark.parametrize("quality", Quality)
def test_a_portrait_shows_the_whole_creature_in_its_coat_or_as_bones(walker, quality):
    photographer = PortraitRenderer(offscreen_host(), quality)
    skin, bones = (photographer.portrait(all_red(walker), SIZE, layer, 8000) for layer in (Layer.SKIN, Layer.SKELETON))
    photographer.close()
    assert 0.08 < red(skin).mean() < 0.4
    assert not red(skin)[[0, -1]].any()
    assert not red(skin)[:, [0, -1]].any()
    assert red(bones).mean() < 0.002 < (np.asarray(bones).min(2) > 150).mean()


def test_the_gpu_moves_skin_with_its_bone_and_a_twisted_limb_keeps_its_thickness():
    blueprint, bone = drop(all_red(edits.new_creature()), "bone", offset=(0, 0, -1))
    world = grow(edits.set_values(blueprint, bone, length=0.7, swing=0, width=1))
    studio, camera = Studio(offscreen_host(), SIZE, Quality.LOW), Orbit(size=SIZE, yaw=np.pi / 2, pitch=0)
    studio.creature.show(blueprint, world, make_skin(world))
    studio.stand(world, -1)
    camera.fit(outline_points(world))
    studio.look(camera)
    limb = world[BONES][-1]

    def posed(axis, angle):
        rotations = np.array([np.eye(3)] * (len(world[BONES]) - 1) + [about_axis(limb["frame"][:, axis], angle)])
        studio.creature.pose(dual_quaternions(rotations, limb["start"] - rotations @ limb["start"]))
        return red(studio.canvas.snapshot())

    rest, twisted, swung = posed(1, 0), posed(1, 2.6), posed(2, 1.0)
    studio.canvas.close()
    assert (rest != twisted).sum() < 0.03 * rest.sum()
    x, y = camera.project(limb["start"] + about_axis(limb["frame"][:, 2], 1.0) @ limb["frame"][:, 1] * 0.6).astype(int)
    assert swung[y, x]
    assert not rest[y, x]


def test_no_shader_swaps_the_edges_of_smoothstep():
    """Mesa draws it as one would hope, so no picture here can show it. GLSL leaves it undefined."""
    shaders = [path for package in ("oe", "game") for path in (Path(__file__).parents[1] / package).glob("*/shaders/*")]
    edges = [
        (path.name, float(low), float(high))
        for path in shaders
        for low, high in re.findall(r"smoothstep\((-?[\d.]+), (-?[\d.]+),", path.read_text(encoding="utf-8"))
    ]
    assert len(edges) > 30
    assert [(name, low, high) for name, low, high in edges if low >= high] == []
