"""A creature's node in somebody else's scene, and the follow camera, judged by their pixels."""

import gc
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from panda3d.core import (
    AmbientLight,
    Camera,
    DirectionalLight,
    Fog,
    FrameBufferProperties,
    GraphicsOutput,
    GraphicsPipe,
    NodePath,
    Plane,
    PlaneNode,
    PointLight,
    RenderState,
    Spotlight,
    Texture,
    TransformState,
    WindowProperties,
)
from PIL import Image

import oe
from oe.body.components import LINKS
from oe.core.errors import InputError
from oe.geometry.frames import about_z
from oe.mesh.coverings.cloth import Weather
from oe.render.creature_node import CreatureNode
from oe.render.follow import FollowRenderer
from oe.render.quality import Quality
from oe.sim.simulation import rigged
from scenarios.bodies import CATALOGUE, drop

SIDE, BACKGROUND = 128, (0, 255, 0)


def poses_of(world, at=(0, 0, 0), heading=0.0):
    poses, turn = np.tile(np.eye(4), (len(world[LINKS]), 1, 1)), about_z(heading)
    poses[:, :3, :3], poses[:, 3, :3] = turn.T, world[LINKS]["centre"] @ turn.T + at
    return poses


class Scene:
    """A bare scene graph, with a camera that sees a strider from its right."""

    def __init__(self, host):
        self.root, self.texture, self.engine = NodePath("render"), Texture(), host.get_engine()
        wanted = FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 0)
        wanted.set_depth_bits(24)
        size, flags = WindowProperties(size=(SIDE, SIDE)), GraphicsPipe.BF_refuse_window
        buffer = self.engine.make_output(host.get_pipe(), "scene", 0, wanted, size, flags, host.get_gsg(), host)
        buffer.add_render_texture(self.texture, GraphicsOutput.RTM_copy_ram)
        buffer.set_clear_color((0, 1, 0, 1))
        self.camera = self.root.attach_new_node(Camera("camera"))
        self.camera.node().get_lens().set_fov(40, 40)
        self.camera.set_pos_hpr(4, -0.2, 0.8, 90, 0, 0)
        buffer.make_display_region().set_camera(self.camera)
        self.parent = self.root.attach_new_node("parent")
        self.node = self.add(CATALOGUE.creature("strider"))

    def add(self, blueprint, quality=Quality.MEDIUM):
        self.world = rigged(blueprint)
        node = CreatureNode(blueprint, self.world, quality)
        node.root.reparent_to(self.parent)
        return node

    def light(self, light, colour, position=(4, 0, 0.8)):
        light.color, path = (*colour, 1), self.root.attach_new_node(light)
        path.set_pos(position)
        path.look_at(0, 0, 0.8)
        self.root.set_light(path)
        return light

    def picture(self):
        self.engine.render_frame()
        self.engine.render_frame()
        return np.array(self.texture.get_ram_image_as("RGB")).reshape(SIDE, SIDE, 3)[::-1].astype(float)

    def body(self):
        return (self.picture() != BACKGROUND).any(2)

    def colour(self):
        """The body's mean."""
        picture = self.picture()
        return picture[(picture != BACKGROUND).any(2)].mean(0)


@pytest.fixture
def scene(host):
    return Scene(host)


def test_with_no_lights_it_has_its_own_colours_and_each_kind_of_light_tints_it(scene):
    unlit = scene.colour()
    assert unlit[0] > 120 and unlit[0] > unlit[2] + 40
    for kind in (AmbientLight, DirectionalLight, PointLight, Spotlight):
        scene.root.clear_light()
        scene.light(kind("light"), (0.5, 0, 0))
        red, green, blue = scene.colour()
        assert 0.15 * unlit[0] < red < 0.55 * unlit[0] and green == blue == 0, kind
    scene.node.root.set_light_off()
    assert scene.colour() == pytest.approx(unlit)


def test_a_host_can_ask_for_linear_output(scene):
    screen = scene.colour() / 255
    scene.root.set_shader_input("oe_linear_output", 1.0)
    assert (screen**2.2 < scene.colour() / 255).all() and (scene.colour() / 255 < screen**1.3).all()


def test_a_light_falls_from_its_own_side_fades_with_distance_and_keeps_to_its_cone(scene):
    def brightness(light, position=(4, 0, 0.8)):
        scene.root.clear_light()
        scene.light(light, (1, 1, 1), position)
        return scene.colour().mean()

    assert brightness(DirectionalLight("behind"), (-4, 0, 0.8)) < 0.15 * brightness(DirectionalLight("before"))
    fading, narrow = PointLight("fading"), Spotlight("narrow")
    fading.attenuation = (0, 0, 0.25)
    assert brightness(fading) == pytest.approx(brightness(PointLight("even")) / 4, rel=0.2)
    narrow.get_lens().set_fov(6)
    assert 0 < brightness(narrow) < 0.4 * brightness(Spotlight("wide"))


@pytest.mark.long
def test_one_creature_shades_another_and_a_point_lights_shadow_does_no_harm(scene, capfd):
    sun = scene.light(DirectionalLight("sun"), (1, 1, 1), (7, 0, 0.8))
    sun.get_lens().set_film_size(4)
    sun.get_lens().set_near_far(0.1, 10)
    sun.set_shadow_caster(True, 512, 512)
    scene.node.read_scene()
    alone = scene.colour().mean()
    scene.add(CATALOGUE.creature("strider")).update(poses_of(scene.world, (5.5, 0, 0)), 0)  # Behind the camera.
    assert scene.colour().mean() < 0.3 * alone and alone > 50
    scene.light(PointLight("lamp"), (1, 1, 1)).set_shadow_caster(True, 32, 32)
    scene.parent.get_child(1).remove_node()
    scene.node.read_scene()
    assert scene.colour().mean() > alone and "error" not in capfd.readouterr().err


@pytest.mark.parametrize("updated", [False, True])
def test_fog_hides_it_by_panda3ds_own_laws(scene, updated):
    clear, cases = scene.colour()[0], [(Fog.M_linear, 0.5), (Fog.M_exponential, np.exp(-0.6))]
    for mode, kept in cases + [(Fog.M_exponential_squared, np.exp(-0.36))] * updated:
        fog = Fog("fog")
        fog.set_color(0, 0, 1)
        fog.set_linear_range(2, 6) if mode == Fog.M_linear else fog.set_exp_density(0.15)
        fog.set_mode(mode)
        scene.root.set_fog(fog)
        if updated:
            scene.node.update(poses_of(scene.world), 0)
        assert scene.colour()[0] == pytest.approx(kept * clear, rel=0.06)


def test_it_obeys_colour_scale_alpha_clip_planes_hiding_and_removal(scene):
    plain, body = scene.colour(), scene.body()
    scene.parent.set_color_scale(0.5, 1, 0, 1)
    assert scene.colour() == pytest.approx(plain * (0.5, 1, 0), abs=1)
    scene.parent.set_transparency(True)
    scene.parent.set_color_scale(0, 0, 0, 0.5)
    assert np.median(scene.picture()[body][:, 1]) == pytest.approx(127, abs=2)
    scene.parent.set_clip_plane(scene.root.attach_new_node(PlaneNode("water", Plane((0, 0, 1), (0, 0, 0.8)))))
    assert scene.body()[: SIDE // 2].any() and not scene.body()[SIDE // 2 + 1 :].any()
    scene.node.root.hide()
    assert not scene.body().any()
    scene.node.root.show()
    scene.node.root.remove_node()
    scene.node.update(poses_of(scene.world), 0.1)
    assert not scene.body().any() and not scene.node.is_attached
    scene.node.destroy()
    scene.node.destroy()


def test_it_looks_the_same_under_a_moved_turned_and_scaled_parent_and_after_flattening(scene):
    scene.light(DirectionalLight("sun"), (1, 1, 1), (3, 2, 3))
    before = scene.picture()
    for path in (scene.camera, scene.root.find("sun")):
        path.reparent_to(scene.parent)
    scene.parent.set_pos_hpr_scale((30, -20, 5), (70, 0, 0), (3, 3, 3))
    assert np.abs(scene.picture() - before).mean() < 0.5
    scene.root.flatten_strong()
    assert np.abs(scene.picture() - before).mean() < 0.5


@pytest.mark.parametrize("name", ["strider", "bird", "walking-garden"])
def test_its_bounds_are_those_of_its_picture_and_follow_it_far_from_the_origin(scene, name):
    scene.node.destroy()
    node, far = scene.add(CATALOGUE.creature(name)), np.array((3000.0, -2000, 100))
    node.update(poses_of(scene.world, far, heading=0.9), 0.1)
    low, high = map(np.array, node.root.get_tight_bounds(scene.root))
    size = (high - low).max()
    scene.camera.node().get_lens().set_fov(np.degrees(1.3 / 40), np.degrees(1.3 / 40))
    scene.camera.set_pos(*(low + high) / 2 + (40 * size, 0, 0))
    drawn = (np.argwhere(scene.body())[:, ::-1] + 0.5 - SIDE / 2) * (1, -1) * 1.3 * size / SIDE
    assert np.ptp(drawn, axis=0) == pytest.approx((high - low)[1:], abs=0.05 * size)
    assert drawn.min(0) + drawn.max(0) == pytest.approx(0, abs=0.06 * size)
    assert np.linalg.norm(node.root.get_pos() - far) < size


def test_copies_share_their_meshes_but_not_their_pose_or_hair(scene):
    before, other = scene.picture(), scene.add(CATALOGUE.creature("strider"))
    assert other.root.find("**/skin").node().get_geom(0) == scene.node.root.find("**/skin").node().get_geom(0)
    for _ in range(5):
        other.update(poses_of(scene.world, (0, 50, 0), heading=2), 0.05, weather=Weather(wind=(0, 20, 0)))
    assert (scene.picture() == before).all()
    for _ in range(5):
        scene.node.update(poses_of(scene.world), 0.05, weather=Weather(wind=(0, 20, 0)))
    assert (scene.picture() != before).any(2).sum() > 20
    with pytest.raises(InputError, match="shape"):
        other.update(np.eye(4)[None], 0.1)


def test_fifty_at_low_quality_each_stand_in_their_own_place_and_look_like_the_rest(scene):
    detailed, blueprint = scene.picture(), CATALOGUE.creature("strider")
    scene.node.destroy()
    herd = [scene.add(blueprint, Quality.LOW)]
    assert np.abs(scene.picture() - detailed).mean() < 0.5
    herd += [CreatureNode(blueprint, scene.world, Quality.LOW) for _ in range(49)]
    for place, node in enumerate(herd):
        node.root.reparent_to(scene.parent)
        node.update(poses_of(scene.world, (0, 4 * (place % 10) - 18, 8 * (place // 10) - 16)), 0.1)
    scene.camera.set_x(40 / 2 / np.tan(np.radians(20)))
    cells = np.asarray(Image.fromarray(scene.body().astype(np.float32)).resize((10, 5), Image.Resampling.BOX))
    assert (cells > 0.01).all()


def test_a_simulated_creatures_node_follows_it_until_it_is_despawned(scene):
    scene.node.destroy()
    simulation = oe.Simulation()
    pet = simulation.spawn(CATALOGUE.creature("strider"))
    with pytest.raises(InputError, match="low, medium or high"):
        pet.attach_to(scene.parent, quality="best")
    path, pet.controls.forward = pet.attach_to(scene.parent, quality="low"), 1
    for _ in range(120):
        simulation.update(1 / 30)
    assert pet.position[1] > 3 and not scene.body().any()
    scene.camera.look_at(path)
    assert scene.body().mean() > 0.01
    simulation.despawn(pet)
    assert not scene.body().any()


def test_it_draws_a_mods_mesh(scene, walker, modded):
    scene.node.destroy()
    node = scene.add(drop(walker, "example:kudu-horn", offset=(0, 0, 1))[0])
    horned = scene.body().sum()
    node.root.find("**/models").hide()
    assert 0 < scene.body().sum() < horned


@pytest.mark.long
def test_attaching_and_removing_leaves_nothing_behind(scene, host):
    blueprint, prepared = CATALOGUE.creature("bird"), host.get_gsg().get_prepared_objects()
    world, counts = rigged(blueprint), []
    for turn in range(12):
        node = CreatureNode(blueprint, world, Quality.MEDIUM)
        node.root.reparent_to(scene.parent)
        node.update(poses_of(world, (0, 0.01 * turn, 0)), 0.1)
        scene.picture()
        node.destroy()
        del node
        gc.collect()
        scene.picture()
        states = RenderState.get_num_states() + TransformState.get_num_states()
        counts.append((prepared.get_num_prepared(), states))
    assert (np.array(counts[-1]) <= counts[2]).all()


HOST = """
import json, sys
import numpy as np
from panda3d.core import ClockObject, ConfigVariableManager, DirectionalLight, load_prc_file_data
load_prc_file_data("", "audio-library-name null\\nwin-size 150 110\\n" + sys.argv[1].replace(";", "\\n"))
from direct.showbase.ShowBase import ShowBase
base, found = ShowBase(), {}
exec(sys.argv[2])

def settings():
    manager = ConfigVariableManager.get_global_ptr()
    variables = (manager.get_variable(k) for k in range(manager.get_num_variables()))
    return {(v.name, str(v.get_declaration(0))) for v in variables if v.has_value()}

def colour():
    base.task_mgr.step()
    base.task_mgr.step()
    picture = np.array(base.win.get_screenshot().get_ram_image_as("RGB")).reshape(-1, 3)
    body = (picture != picture[0]).any(1)
    return [body.mean(), *picture[body].mean(0)]

before = settings()
from PIL import Image

import oe
from oe.body.components import LINKS
from oe.mods.catalogue import load_catalogue
from oe.render.creature_node import CreatureNode
from oe.render.follow import FollowRenderer
from oe.sim.simulation import rigged
blueprint = load_catalogue().creature("strider")
world = rigged(blueprint)
poses = np.tile(np.eye(4), (len(world[LINKS]), 1, 1))
poses[:, 3, :3] = world[LINKS]["centre"]
node = CreatureNode(blueprint, world)
node.root.reparent_to(base.render)
node.update(poses, 0.1)
if base.win:
    base.cam.set_pos_hpr(5, 0, 0.8, 90, 0, 0)
    found["unlit"] = colour()
    sun = base.cam.attach_new_node(DirectionalLight("sun"))
    sun.node().color = (0, 0, 1, 1)
    base.render.set_light(sun)
    found["blue"] = colour()
time = ClockObject.get_global_clock().get_frame_time()
followers = [FollowRenderer(blueprint, world, (90, 70)) for _ in "ab"]
frames = [follower.render(poses, 0) for follower in followers]
found["ticked"] = ClockObject.get_global_clock().get_frame_time() != time
found["after"] = colour() if base.win else None
base.destroy()
frames.append(followers[0].render(poses, 0))
found["frames"] = [[*frame.shape, int((frame[..., 0] > frame[..., 2] + 40.0).sum())] for frame in frames]
found["changed"] = sorted(settings() ^ before)
print(json.dumps(found))
"""
SIMPLEPBR = "import simplepbr; simplepbr.init(msaa_samples=0)"


@pytest.mark.parametrize(
    ("config", "setup", "on_screen"),
    [
        ("window-type offscreen", "", False),
        ("window-type none", "", False),
        ("window-type offscreen;gl-version 3 2", SIMPLEPBR, False),
        pytest.param("window-type offscreen", "base.render.set_shader_auto()", False, marks=pytest.mark.long),
        pytest.param("", "", True, marks=pytest.mark.long),
    ],
)
def test_the_node_and_the_follow_camera_work_in_a_host_and_leave_it_as_it_was(config, setup, on_screen, request):
    environment = os.environ | ({"DISPLAY": request.getfixturevalue("screen")} if on_screen else {})
    done = subprocess.run([sys.executable, "-c", HOST, config, setup], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not [line for line in done.stderr.splitlines() if "gsg" in line or "egldisplay(error)" in line]
    found = json.loads(done.stdout.splitlines()[-1])
    assert found["changed"] == [] and not found["ticked"]
    assert all(shape == [70, 90, 3] and orange > 100 for *shape, orange in found["frames"])
    if "none" not in config:
        share, red, _, blue = found["unlit"]
        assert 0.03 < share < 0.3 and red > blue + 40
        assert found["blue"][3] > found["blue"][1] + 20 and found["after"] == found["blue"]


@pytest.mark.parametrize(("element", "height"), [("land", 0), ("water", -30), ("air", 80)])
def test_the_follow_camera_keeps_the_creature_in_place_while_the_floor_moves(host, element, height):
    blueprint = CATALOGUE.creature("strider")
    world = rigged(blueprint)
    follower = FollowRenderer(blueprint, world, (160, 120), element)
    first, second = (follower.render(poses_of(world, (9000, y, height)), 0) for y in (0, 0.6))
    assert first.shape == (120, 160, 3) and first.dtype == np.uint8
    coats = [frame[..., 0] > frame[..., 2] + 70.0 for frame in (first, second)]
    assert coats[0].sum() > 300 and (coats[0] != coats[1]).sum() < 0.1 * coats[0].sum()
    assert (np.abs(first - second.astype(int)).max(2) > 5).mean() > 0.05
    follower.close()
    follower.close()
    with pytest.raises(InputError, match="closed"):
        follower.render(poses_of(world), 0)
