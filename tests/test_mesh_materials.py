"""A modder's mesh is drawn as its glTF says, or `oe mod check` names what is ignored."""

import json
from pathlib import Path

import numpy as np
import pytest

from oe.core.errors import InputError
from oe.export.glb_materials import mesh_as_glb
from oe.mods.gltf import read_model
from scenarios.meshes import RED, Document, ball, checks, features, matte, mesh_picture

FAULTS, SIDE = Path(__file__).with_name("faults"), 96


@pytest.fixture
def drawn(host, tmp_path):
    """The pixels of a feature by its name, or of a document."""

    def draw(what):
        document = features()[what] if isinstance(what, str) else what
        return np.asarray(mesh_picture(host, read_model(document.save(tmp_path / "a.gltf")), SIDE), int)

    return draw


def middle(pixels, reach=12):
    return pixels[SIDE // 2 - reach : SIDE // 2 + reach, SIDE // 2 - reach : SIDE // 2 + reach]


def sharpest_step(pixels):
    return np.abs(np.diff(middle(pixels, 28), axis=1)).max()


@pytest.mark.parametrize("feature", ["base colour", "specular and glossiness", "unlit"])
def test_red_is_red(drawn, feature):
    red, green, blue = middle(drawn(feature)).mean((0, 1))
    assert red > 150 and max(green, blue) < 0.55 * red


def test_an_unlit_surface_has_no_shading_and_an_emitting_one_shines(drawn):
    assert np.ptp(middle(drawn("unlit"), 24), axis=(0, 1)).max() <= 1 < np.ptp(middle(drawn("base colour"), 24)[..., 0])
    assert middle(drawn("emission"))[..., 1].max() > 200


def test_what_is_behind_shows_through_a_blended_surface_and_through_a_cut_out(drawn):
    backdrop = drawn("base colour")[0, 0]
    solid = middle(drawn(Document().place(material=matte((0.05, 0.15, 0.7, 0.35)), **ball()))).mean((0, 1))
    for feature in ("blend", "transmission"):
        assert 8 < np.abs(middle(drawn(feature)).mean((0, 1)) - backdrop).max() < 0.8 * np.abs(solid - backdrop).max()
    assert (np.abs(middle(drawn("cut out"), 28) - backdrop).max(2) <= 1).any()


def test_a_sampler_sets_sharp_texels_and_how_a_texture_wraps(drawn):
    smooth = features()["sharp texels"]
    smooth.lists["samplers"][0].clear()
    assert sharpest_step(drawn("sharp texels")) > 3 * sharpest_step(drawn(smooth))
    repeat, clamp, mirror = map(drawn, ("repeat", "clamp", "mirror"))
    assert sharpest_step(repeat) > 3 * max(sharpest_step(clamp), sharpest_step(mirror))
    assert np.abs(clamp - mirror).max() > 80


@pytest.mark.parametrize(
    ("feature", "key"),
    [
        ("normal texture", "normalTexture"),
        ("occlusion", "occlusionTexture"),
        ("metal texture", "metallicRoughnessTexture"),
    ],
)
def test_each_texture_changes_the_picture(drawn, feature, key):
    plain = features()[feature]
    for owner in (material := plain.lists["materials"][0], material["pbrMetallicRoughness"]):
        owner.pop(key, None)
    assert np.abs(drawn(feature) - drawn(plain)).max() > 30


def test_a_bump_is_lit_on_the_side_that_faces_the_light(drawn):
    def tilted(colour):
        document = Document()
        material = matte() | {"normalTexture": document.texture(np.full((2, 2, 3), colour))}
        return middle(drawn(document.place(material=material, **ball())), 4).mean()

    assert tilted((128, 218, 218)) > tilted((128, 38, 218)) + 20  # The light is above,
    assert tilted((38, 128, 218)) > tilted((218, 128, 218)) + 20  # and to the left.


def test_a_nodes_weights_instances_visibility_and_a_transforms_own_uv_map_are_followed(tmp_path):
    def read(document):
        return read_model(document.save(tmp_path / "a.gltf"))

    morphed, whole = read(features()["morph weights"]), read(features()["base colour"])
    assert morphed.volume < 0.5 * whole.volume
    assert len(read(features()["instances"]).triangles) == 3 * len(whole.triangles)
    assert len(read_model(FAULTS / "three-instances.gltf").triangles) == 72
    hidden = features()["base colour"].place(node={"extensions": {"KHR_node_visibility": {"visible": False}}}, **ball())
    assert len(read(hidden).triangles) == len(whole.triangles)
    second, first = read(features()["second UV map"]).uvs, read(features()["colour texture"]).uvs
    turn = np.array([(np.cos(0.4), -np.sin(0.4)), (np.sin(0.4), np.cos(0.4))])
    assert second[:, :2] == pytest.approx(2 * first[:, 1::-1] @ turn, abs=1e-5)


@pytest.mark.parametrize("feature", features())
def test_a_feature_is_sound_and_survives_being_written_back(feature, run, tmp_path):
    model = read_model(path := features()[feature].save(tmp_path / "a.gltf"))
    run("mod", "new", "m", "--mesh", path)
    assert "is sound" in run("mod", "check", "m")[1]
    (copy := tmp_path / "b.glb").write_bytes(mesh_as_glb(model))
    assert read_model(copy).materials == model.materials
    assert read_model(copy).colours == pytest.approx(model.colours, abs=1e-4)


def test_what_is_not_drawn_is_named_and_the_mod_is_not_called_sound(run, tmp_path):
    document, shape = Document(), ball()
    bumps = document.texture(checks((255, 128, 255), (0, 128, 255)), texCoord=1)
    coated = {"extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}, "normalTexture": bumps}
    material = matte(RED, baseColorTexture=document.texture(checks((9, 9, 9), (99, 99, 99)))) | coated
    document.place(material=material, TEXCOORD_1=shape["TEXCOORD_0"], **shape)
    run("mod", "new", "m", "--mesh", document.save(tmp_path / "a.gltf"))
    status, said, _ = run("mod", "check", "m")
    assert status == 0 and "is sound" not in said and "KHR_materials_clearcoat" in said and "normal texture" in said
    assert len(json.loads(run("mod", "check", "m", "--json")[1])["parts"][0]["ignored"]) == 2

    document.save(Path("m/meshes/a.gltf"), extensionsRequired=["KHR_materials_clearcoat"])
    status, _, errors = run("mod", "check", "m")
    assert status == 1 and "needs the extension" in errors and "clearcoat" in errors
    status, _, errors = run("mod", "install", "m")  # It did with the first release.
    assert status == 0 and "clearcoat" in errors


def test_a_damaged_normal_texture_is_named_but_a_damaged_colour_texture_is_refused(tmp_path):
    for feature in ("normal texture", "colour texture"):
        (document := features()[feature]).lists["images"][0]["uri"] = "data:image/png;base64,AAAA"
        document.save(tmp_path / f"{feature}.gltf")
    assert "image 0 is damaged" in read_model(tmp_path / "normal texture.gltf").ignored[0]
    with pytest.raises(InputError, match="image 0 is damaged"):
        read_model(tmp_path / "colour texture.gltf")
