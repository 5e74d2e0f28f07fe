"""Every starter goes out in each format, and other people's programs read it."""

import io
import json
import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import gltf
import mujoco
import numpy as np
import pytest
import trimesh
from direct.actor.Actor import Actor
from panda3d.core import BamFile, Filename, NodePath, StringStream
from PIL import Image

import oe
from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.blueprint.coat import patterned_coat
from oe.body import sizing
from oe.body.grow import grow
from oe.core.elements import LAND
from oe.export.atlas import SIDE, unwrapped
from oe.export.clips import record_clips
from oe.export.exports import EXPORTS, Request
from oe.export.model import make_model
from oe.export.names import bone_names
from oe.export.stl import make_stl
from oe.habitat.conditions import DRY
from oe.mesh.coverings.simplified import make_lod_model
from oe.mesh.skin import make_skin
from oe.mods.gltf import read_model
from oe.render.studio import bounds
from oe.sim import rigged
from oe.tasks.locomotion import GaitRecorder
from scenarios.bodies import CATALOGUE, STARTER_WALKERS, animal, drop

VALIDATOR = os.environ.get("OE_GLTF_VALIDATOR")  # The folder that has it in its node_modules.
VALIDATE = """
require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))
    .then(report => console.log(JSON.stringify(report.issues.messages.filter(message => message.severity < 2))))
"""


QUICK = ("bird", "mushroom", "windup")
STARTERS = [pytest.param(name, marks=() if name in QUICK else pytest.mark.long) for name in CATALOGUE.starters]


def exported(blueprint, extension, host=None, warn=print, bones=None):
    return next(way for way in EXPORTS if way.extension == extension).prepare(
        blueprint, Request(lambda *_: None, warn, bones)
    )(lambda: host)


def complaints(path):
    if not VALIDATOR:
        pytest.skip("./check installs the Khronos validator")
    return json.loads(subprocess.check_output(["node", "-e", VALIDATE, path], cwd=VALIDATOR))


@pytest.mark.parametrize("name", STARTERS)
def test_a_starters_model_is_valid_and_its_clips_play_in_a_loop(name, host, tmp_path):
    blueprint, path = CATALOGUE.creature(name), tmp_path / "a.glb"
    path.write_bytes(exported(blueprint, ".glb", host))
    model, (low, high) = NodePath(gltf.load_model(Filename.from_os_specific(str(path)))), bounds(grow(blueprint))
    size = np.linalg.norm(high - low)
    assert np.linalg.norm(np.subtract(*model.get_tight_bounds())) == pytest.approx(size, rel=0.3)
    if not blueprint.is_rooted:
        actor = Actor(model)
        assert np.linalg.norm(np.subtract(*actor.get_tight_bounds())) == pytest.approx(size, rel=0.3)
        clips = set(actor.get_anim_names())
        assert "idle" in clips and clips & {"walk", "crawl", "swim", "fly"}
        assert len({joint.name for joint in actor.get_joints()}) == len(actor.get_joints()) > 3
        for clip in clips - {"idle"}:
            places = []
            for frame in np.linspace(0, actor.get_num_frames(clip) - 1, 4):
                actor.pose(clip, frame)
                actor.update(force=True)
                places.append([tuple(joint.get_transform().get_row3(1)) for joint in actor.get_joints()])
            assert np.isfinite(places).all()
            assert actor.get_num_frames(clip) < 3 or np.ptp(places, axis=0).max() > 0.02
        document = json.JSONDecoder().raw_decode(path.read_bytes()[20:].decode("latin-1"))[0]
        for sampler in (sampler for clip in document["animations"] for sampler in clip["samplers"][:12]):
            track = values_of(path, document, sampler["output"])
            assert np.abs(track[0]) == pytest.approx(np.abs(track[-1]), abs=1e-5 * max(size, 1))
    assert complaints(path) == []


PLAY_AN_ACTOR = """
import json, sys
sys.modules.update(dict.fromkeys(["oe", "game"] + ["gltf"] * sys.argv[1].endswith(".bam")))  # As if not installed.
from panda3d.core import DirectionalLight, load_prc_file_data
load_prc_file_data("", "window-type offscreen\\nwin-size 160 120\\naudio-library-name null\\nmodel-cache-dir")
from direct.actor.Actor import Actor
from direct.showbase.ShowBase import ShowBase
base, actor = ShowBase(), Actor(sys.argv[1])
actor.reparent_to(base.render)
base.set_background_color(0, 1, 0)
base.cam.set_pos_hpr(5, 0, 0.8, 90, 0, 0)
base.render.set_light(base.cam.attach_new_node(DirectionalLight("headlight")))
for quarter in (0, 1):
    actor.pose("walk", quarter * actor.get_num_frames("walk") // 4)
    base.graphics_engine.render_frame()
    base.win.save_screenshot(f"{quarter}.png")
print(json.dumps({clip: actor.get_duration(clip) for clip in actor.get_anim_names()}))
"""


@pytest.mark.parametrize("extension", [".bam", pytest.param(".glb", marks=pytest.mark.long)])
def test_a_model_walks_as_an_actor_in_a_game_without_oe(run, extension):
    assert run("export", "strider", "-o", f"my strider{extension}")[0] == 0
    durations = json.loads(subprocess.check_output([sys.executable, "-c", PLAY_AN_ACTOR, f"my strider{extension}"]))
    first, second = (np.asarray(Image.open(f"{quarter}.png").convert("RGB")).astype(int) for quarter in (0, 1))
    body, later = ((picture != (0, 255, 0)).any(2) for picture in (first, second))
    assert 0.03 < body.mean() < 0.3 and (body != later).sum() > 0.1 * body.sum()
    red, _, blue = first[body].T
    assert (red > blue + 40).mean() > 0.3  # Its coat is orange.
    if extension == ".bam":
        assert durations == pytest.approx(
            {c.name: c.seconds for c in record_clips(CATALOGUE.creature("strider"), print)}
        )
        horns = np.argwhere(body)[0]
        assert horns[1] > 80 and first[: horns[0] + 6][body[: horns[0] + 6]].mean() < 120  # Towards +Y, and dark.


@pytest.mark.long
def test_a_recorded_sprint_is_one_whole_stride_and_a_galloper_has_a_jog_too(strider):
    recorder = GaitRecorder(rigged(strider), DRY, LAND)
    speed, _, seconds = recorder.measure(1.0)
    frames = recorder.film(seconds, 24)
    phases = np.array([frame.mover.status["phase"] for frame in frames])
    assert phases[-1] - phases[0] == pytest.approx(1, abs=0.08)
    assert any(frame.steps["swinging"].all() for frame in frames) and speed > 4
    moves = [np.abs(later.poses - earlier.poses).mean() for earlier, later in pairwise(frames)]
    assert min(moves) > 0.3 * max(moves)
    lengths = {clip.name: clip.seconds for clip in record_clips(strider, print)}
    assert lengths["walk"] > lengths["jog"] > lengths["run"]
    assert "jog" not in {clip.name for clip in record_clips(CATALOGUE.creature("human"), print)}


def test_the_file_menu_exports_a_rooted_plant_as_a_plain_bam_model(start_app, tmp_path):
    plant = CATALOGUE.creature("mushroom")
    start_app(plant).export("Panda3D actor", tmp_path / "a.bam")
    bam, stream = BamFile(), StringStream((tmp_path / "a.bam").read_bytes())
    assert bam.open_read(stream)
    model, (low, high) = NodePath(bam.read_node()), bounds(grow(plant))
    assert model.get_tight_bounds()[1].z == pytest.approx(high[2], abs=0.1 * (high - low)[2])


def values_of(path, document, index):
    accessor, content = document["accessors"][index], path.read_bytes()
    view, start = document["bufferViews"][accessor["bufferView"]], 28 + int.from_bytes(content[12:16], "little")
    return np.frombuffer(content, "<f4", view["byteLength"] // 4, start + view["byteOffset"]).reshape(
        accessor["count"], -1
    )


def test_a_model_has_its_coat_in_its_texture_and_its_mods_meshes(walker, modded, host, tmp_path):
    blueprint = drop(walker, "example:kudu-horn", offset=(0, 0, 1))[0].changed(
        coat=patterned_coat("#c02020", "#20c020")
    )
    (path := tmp_path / "a.glb").write_bytes(exported(blueprint, ".glb", host))
    model = read_model(path)
    coat, horn = (model.uvs[:, 2] == number for number in (0, len(model.materials) - 1))
    x, y = (model.uvs[coat, :2] * 511).astype(int).T
    red, green, _ = np.asarray(model.materials[0].maps.colour.picture)[y, x, :3].astype(int).T
    heights = model.points[coat, 2]
    assert (red > green)[heights > np.quantile(heights, 0.9)].all() and (green > red).mean() > 0.05
    assert model.points[horn, 2].max() > heights.max()
    assert complaints(path) == []


def test_no_two_places_on_a_skin_share_a_place_in_its_texture(strider):
    mesh, places = unwrapped(make_skin(grow(strider), 12_000))
    middles, cells = (
        mesh.vertices["vertex"][mesh.triangles].mean(1),
        (places[mesh.triangles].mean(1) * SIDE / 3).astype(int),
    )
    order = np.lexsort(cells.T)
    together = (np.diff(cells[order], axis=0) == 0).all(1)
    assert places.min() > 0 and places.max() < 1
    assert (np.linalg.norm(np.diff(middles[order], axis=0), axis=1)[together] > 0.05).sum() < 10


@pytest.mark.parametrize("name", STARTERS)
def test_a_starters_solid_is_one_watertight_piece_of_its_own_size(name):
    blueprint = CATALOGUE.creature(name)
    solid, (low, high) = trimesh.load(io.BytesIO(exported(blueprint, ".stl")), "stl"), bounds(grow(blueprint))
    assert solid.is_watertight and solid.is_winding_consistent and solid.volume > 0
    assert solid.extents.max() == pytest.approx(1000 * (high - low).max(), rel=0.2)


@pytest.mark.parametrize("name", CATALOGUE.starters)
def test_mujoco_loads_a_starters_rig_agrees_on_its_mass_and_steps_it(name):
    blueprint = CATALOGUE.creature(name)
    model = mujoco.MjModel.from_xml_string(exported(blueprint, ".xml").decode())
    assert model.body_mass.sum() == pytest.approx(report_card(blueprint).body.mass_kg, rel=0.01)
    assert model.nu == model.jnt_limited.sum() and (model.nu > 0) != blueprint.is_rooted
    data, chance = mujoco.MjData(model), np.random.default_rng(0)
    for _ in range(6):
        mujoco.mj_step(model, data, 200)
        data.ctrl = 0.5 * chance.uniform(*model.actuator_ctrlrange.T)
    assert not data.warning.number.any() and np.isfinite(data.qpos).all()
    assert np.abs(data.subtree_com[0]).max() < 3 * np.linalg.norm(np.subtract(*bounds(grow(blueprint))))


@pytest.mark.parametrize(
    "name", [*STARTER_WALKERS, "bird", "trex", "kangaroo", "ostrich", "penguin", "sauropod", "crab"]
)
def test_a_walker_stands_in_mujoco_when_left_alone(name):
    model = mujoco.MjModel.from_xml_string(exported(animal(name), ".xml").decode())
    mujoco.mj_forward(model, data := mujoco.MjData(model))
    height, attitude = data.subtree_com[0, 2], data.xmat[1].reshape(3, 3).copy()
    mujoco.mj_step(model, data, round(5 / model.opt.timestep))
    assert data.subtree_com[0, 2] > 0.85 * height and (data.xmat[1].reshape(3, 3) @ attitude.T)[2, 2] > 0.95


@pytest.mark.parametrize("name", ["fly", "strider", "serpent", "kangaroo"])
def test_a_rig_is_stable_in_mujoco_at_any_size_under_random_controls(name):
    for factor in sizing.factor_range(grow(animal(name))):
        model = mujoco.MjModel.from_xml_string(exported(edits.scale(animal(name), factor), ".xml").decode())
        data, chance = mujoco.MjData(model), np.random.default_rng(0)
        for _ in range(40):
            data.ctrl = chance.uniform(*model.actuator_ctrlrange.T)
            mujoco.mj_step(model, data, 50)
        assert not data.warning.number.any()


def test_bones_have_names_that_an_animator_can_read():
    for name in (*CATALOGUE.starters, "centipede", "crab"):
        names = bone_names(animal(name), grow(animal(name)))
        assert len(set(names)) == len(names)
        assert {own[:-1] for own in names if own.endswith(".L")} == {own[:-1] for own in names if own.endswith(".R")}
    for name, wanted in (
        ("strider", {"thigh.L", "shin.R", "upper_arm.L", "foot.L", "hips", "tail.03", "neck.01"}),
        ("human", {"thigh.L", "forearm.R", "hand.L", "finger.01.L"}),
        ("bird", {"wing_shoulder.L", "wing_hand.R"}),
        ("ant", {"leg3_thigh.L"}),
    ):
        assert wanted <= set(bone_names(animal(name), grow(animal(name))))


@pytest.mark.parametrize("name", ["octopus", pytest.param("human", marks=pytest.mark.long)])
def test_a_smaller_skeleton_moves_the_skin_much_as_the_whole_one_and_both_keep_above_the_floor(name):
    blueprint = animal(name)
    lod_model, clips = make_lod_model(blueprint, grow(blueprint), 6000), list(record_clips(blueprint, pytest.fail))
    vertices = lod_model.levels[0]["skin"].vertices

    def skin_in_clips(model):
        motions = np.concatenate([clip.poses for clip in model.clips]) @ np.linalg.inv(model.skeleton.rests)
        bones, points = (
            model.bone_rows[vertices["bones"].astype(int)],
            np.c_[vertices["vertex"], np.ones(len(vertices))],
        )
        return np.array([np.einsum("nk,nkij,nj->ni", vertices["weights"], own[bones], points) for own in motions[::4]])

    whole, small = (make_model(lod_model, clips, most) for most in (None, 50))
    assert len(whole.skeleton.names) > 80 and len(small.skeleton.names) == 49
    whole, small, size = skin_in_clips(whole), skin_in_clips(small), np.ptp(vertices["vertex"], axis=0).max()
    assert min(whole[..., 2].min(), small[..., 2].min()) > -1e-6 and whole[..., 2].min() < 0.01 * size
    assert np.linalg.norm(whole - small, axis=2).mean() < 0.015 * size


@pytest.mark.long
def test_a_model_with_few_bones_is_valid(run):
    assert run("export", "bird", "-o", "a.glb", "--bones", 12)[0] == 0
    content = Path("a.glb").read_bytes()
    assert len(json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])["skins"][0]["joints"]) == 12
    assert "--bones is for" in run("export", "bird", "-o", "a.stl", "--bones", 12)[2]
    assert complaints(Path("a.glb").resolve()) == []


def test_a_solid_joins_what_does_not_touch_it_and_says_what_it_lacks(walker):
    lod_model, warnings = make_lod_model(walker, grow(walker), 4000), []
    (afloat := lod_model.levels[0]["skin"].vertices.copy())["vertex"] += (0, 0, 2)
    lod_model.levels[0]["models"] = lod_model.levels[0]["fur"] = lod_model.levels[0]["skin"]._replace(vertices=afloat)
    solid = trimesh.load(io.BytesIO(make_stl(lod_model, warnings.append)), "stl")
    assert solid.is_watertight and solid.body_count == 1 and solid.extents[2] > 2000
    assert "fur" in warnings[0] and "1 in all, are joined" in warnings[1]


def test_a_name_stays_text_in_a_rig(walker):
    name = '<a href="x">&Жук'
    assert ElementTree.fromstring(exported(edits.rename(walker, name), ".xml")).get("model") == name


def test_a_card_restores_its_creature_whole_and_a_plain_picture_is_refused(run):
    assert run("export", "ant", "-o", "my ant.PNG")[0] == 0
    assert oe.load("my ant.PNG") == CATALOGUE.creature("ant")
    assert json.loads(run("info", "my ant.PNG", "--json")[1])["castes"][1:]
    with Image.open("my ant.PNG") as card:
        assert np.asarray(card)[100:700].std() > 15
        card.save("shrunk.png")
    Path("cut.png").write_bytes(Path("my ant.PNG").read_bytes()[:-900])
    assert "no creature in it" in run("info", "shrunk.png")[2]
    assert "cut short" in run("info", "cut.png")[2]
    assert "must end in .glb" in run("export", "ant", "-o", "ant.obj")[2]
