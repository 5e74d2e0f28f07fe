"""Meshes as modders export them. OE_GLTF_SAMPLES names a folder of Khronos's samples, with their figures."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from oe.body.components import BODIES
from oe.body.grow import grow
from oe.core.errors import InputError
from oe.mods.authoring import install
from oe.mods.catalogue import reload_catalogue
from oe.mods.gltf import read_model
from scenarios.bodies import drop

FOLDER = Path(os.environ.get("OE_GLTF_SAMPLES", "missing"))
SAMPLES = json.loads((FOLDER / "manifest.json").read_bytes())["models"] if FOLDER.is_dir() else []
pytestmark = pytest.mark.skipif(not SAMPLES, reason="OE_GLTF_SAMPLES is not set")


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["name"])
def test_a_sample_becomes_a_part_with_its_own_figures_or_is_refused_by_name(sample, run, walker):
    sample = sample | sample.get("with_instancing", {})
    path, lacking = FOLDER / sample["entry"], set(sample["extensions_required"]) - {"KHR_mesh_quantization"}
    status, _, errors = run("mod", "new", "m", "--mesh", path)
    if lacking or not sample["triangles"]:
        assert status == 1 and next(iter(lacking), "lines") in errors and "xport" in errors
        assert not Path("m").exists()
        return
    (part,), (x, y, z) = json.loads(run("mod", "check", "m", "--json")[1])["parts"], sample["bbox_size"]
    assert (part["triangles"], part["size_m"]) == (sample["triangles"], pytest.approx([x, z, y], abs=1e-4))
    model = read_model(path)
    assert model.volume == pytest.approx(sample["signed_volume"], rel=1e-3, abs=1e-4)
    assert np.linalg.norm(model.faces, axis=1).sum() == pytest.approx(sample["area"], rel=1e-3)
    install(Path("m"))
    reload_catalogue()
    before, after = (grow(body)[BODIES]["mass"][0] for body in (walker, drop(walker, part["id"], offset=(0, 0, 1))[0]))
    assert 0 < after - before < before


def test_textures_and_colours_come_through():
    assert np.ptp(read_model(FOLDER / "BoxVertexColors/BoxVertexColors.gltf").colours[:, :3], axis=0).min() > 0.9
    assert read_model(FOLDER / "Box/Box.glb").colours[0, :3] == pytest.approx((0.9, 0, 0), abs=0.03)
    for entry in ("Fox/Fox.glb", "Box With Spaces/Box With Spaces.gltf", "Unicode❤♻Test/Unicode❤♻Test.gltf"):
        model = read_model(FOLDER / entry)
        assert np.asarray(model.materials[0].maps.colour.picture)[..., :3].std() > 10 and (model.uvs[:, 2] == 0).all()


@pytest.mark.parametrize("uri", ["../Box0.bin", "/Box0.bin", "https://example.invalid/Box0.bin", "..%2FBox0.bin"])
def test_a_buffer_outside_the_mod_is_refused(uri, tmp_path):
    document = json.loads((FOLDER / "BoxExternalBin/Box.gltf").read_bytes())
    (tmp_path / "Box0.bin").write_bytes((FOLDER / "BoxExternalBin" / document["buffers"][0]["uri"]).read_bytes())
    document["buffers"][0]["uri"] = uri
    (tmp_path / "mod").mkdir()
    (path := tmp_path / "mod" / "a.gltf").write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"outside the mod|is an address"):
        read_model(path)
