"""Modders' meshes as parts: how they are seated, what can take one, the usual slips, and cards that carry them."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import trimesh

import oe
from oe.blueprint.formats import card_file
from oe.body.components import BONES, SURFACES
from oe.body.grow import grow
from oe.body.pose import wing_motions
from oe.botany.growth import grow_plants
from oe.core import folders
from oe.geometry.frames import rigid_motions
from oe.mesh.coverings.plants import make_plant_meshes
from oe.mesh.models import make_models, missing_mods, model_of, modelled_pieces
from oe.mods.authoring import install
from oe.mods.catalogue import reload_catalogue
from oe.mods.items import on_test_body
from oe.mods.seating import root_of
from oe.sim import rigged
from scenarios.bodies import drop
from scenarios.meshes import RED, Document, ball, blade, features, horn, matte

FAULTS = Path(__file__).with_name("faults")


def modded_item(folder, document, piece):
    """Install a mod of one item, whose one piece is written as TOML and takes this mesh."""
    (mod := folder / "m").mkdir()
    document.save(mod / "a.gltf")
    item = f'id = "a"\nname = "A"\npieces = [{{ id = 1, {piece} }}]\nmeshes = [{{ file = "a.gltf" }}]'
    (mod / "mod.toml").write_text(f'id = "m"\n[[items]]\n{item}')
    install(mod)
    return reload_catalogue().items["m:a"]


@pytest.mark.parametrize("capped", [True, False])
@pytest.mark.parametrize("turn", [0.1, 1.5, 3.0, 4.6])
def test_the_root_of_a_horn_is_found_however_far_it_curls(turn, capped):
    shape = horn(turn, capped, shift=(3, -2, 1))
    assert root_of(shape["POSITION"], shape["triangles"]) == pytest.approx((3, -2, 1), abs=0.005)


def test_a_ball_a_sheet_and_a_table_stand_on_their_lowest_parts():
    for shape in (ball(), blade()):
        assert root_of(shape["POSITION"], shape["triangles"]) == pytest.approx((0, 0, 0), abs=0.01)
    legs = [trimesh.creation.box(bounds=[(x, 0, -0.1), (x + 0.2, 1, 0.1)]) for x in (-1, 0.8)]
    table = trimesh.util.concatenate([*legs, trimesh.creation.box(bounds=[(-1, 1.01, -1), (3, 1.2, 1)])])
    assert root_of(np.array(table.vertices), np.array(table.faces)) == pytest.approx((0, 0, 0), abs=1e-6)


def test_a_swept_horn_stands_on_its_body_and_is_in_the_solid(run):
    creature = FAULTS / "swept-horn-large.creature"
    for arguments in (("export", creature, "-o", "a.stl"), ("render", creature, "-o", "a.png", "--size", "32x32")):
        status, _, errors = run(*arguments)
        assert status == 0 and "needs the mod 'swept-horn'" in errors
    run("mod", "install", FAULTS / "swept-horn")
    status, _, errors = run("export", creature, "-o", "a.stl")
    assert status == 0 and "strut" not in errors and "placeholder" not in errors
    assert trimesh.load("a.stl").extents[2] == pytest.approx(1610, rel=0.05)


def test_a_wing_lifts_by_its_meshs_area_and_the_mesh_folds_with_it(tmp_path, walker):
    shape = blade(0.2)
    modded_item(tmp_path, Document().place(material=matte(RED), **shape), 'kind = "wing"')
    winged = drop(walker, "m:a", at=0.7, offset=(0.7, 0, 0.7))[0]
    mesh, world = make_models(winged, grow(winged)).mesh, rigged(winged)
    a, b, c = mesh.vertices["vertex"][mesh.triangles.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2, world[SURFACES]["area"].sum()
    assert areas[0] == pytest.approx(areas[1], rel=0.2)
    turns, shifts = (
        own[mesh.vertices["bones"][:, 0].astype(int)] for own in rigid_motions(wing_motions(world, 1, 0, 0))
    )
    folded = (turns @ mesh.vertices["vertex"][..., None])[..., 0] + shifts
    assert np.ptp(folded[:, 0]) < 0.5 * np.ptp(mesh.vertices["vertex"][:, 0])
    assert set(world[BONES]["side"][mesh.vertices["bones"][:, 0].astype(int)]) == {-1, 1}


@pytest.mark.parametrize(("kind", "shape"), [("leaves", blade(0.15)), ("flowers", ball())])
def test_leaves_and_flowers_are_drawn_as_a_mesh(kind, shape, tmp_path):
    item = modded_item(tmp_path, Document().place(material=matte(RED), **shape), f'kind = "{kind}"')
    plant = on_test_body(item)
    mesh, plain = make_models(plant, grow(plant)).mesh, make_plant_meshes(plant, grow(plant))
    assert len(mesh.triangles) >= len(shape["triangles"]) and not len(plain.leaves.triangles)
    seats = np.vstack([pieces.points for growth in grow_plants(plant) for pieces in modelled_pieces(plant, growth)])
    assert np.linalg.norm(mesh.vertices["vertex"] - seats[0], axis=1).min() < 0.01
    if kind == "leaves":
        leaf = item.pieces[0].leaf
        assert leaf.area == pytest.approx(0.2, rel=0.2) and leaf.tint == "#d93b34"


@pytest.mark.parametrize("name", ["a.obj", "a.STL", "a.fbx", "renamed.glb"])
def test_a_mesh_in_another_format_is_told_how_to_be_exported(name, run):
    Path(name).write_bytes(b"\x80\x81 solid" if "obj" not in name else (FAULTS / "triangle.obj").read_bytes())
    status, _, errors = run("mod", "new", "m", "--mesh", name)
    assert status == 1 and "Export it as .glb" in errors


def test_a_texture_a_folder_up_is_copied_in(run):
    assert run("mod", "new", "m", "--mesh", FAULTS / "kit" / "models" / "m.gltf")[0] == 0
    assert Path("m/meshes/textures/t.png").exists() and "is sound" in run("mod", "check", "m")[1]


@pytest.mark.parametrize("name", ["wrong-case", "folder-and-readme.zip"])
def test_a_mod_loads_in_spite_of_letter_case_or_a_readme_beside_it(name, run):
    assert "is sound" in run("mod", "check", FAULTS / name)[1]
    assert run("mod", "install", FAULTS / name)[0] == 0


def test_a_zip_of_two_mods_names_them(run):
    with zipfile.ZipFile("two.zip", "w") as archive:
        for name in ("one", "other"):
            archive.writestr(f"{name}/mod.toml", f'id = "{name}"')
    assert "several mods: one, other" in run("mod", "check", "two.zip")[2]


def test_a_card_carries_its_meshes_to_someone_without_the_mod(run, tmp_path, walker, monkeypatch):
    modded_item(tmp_path, features()["metal texture"], 'kind = "horn"')
    horned, number = drop(walker, "m:a", offset=(0, 0, 1))
    original = model_of(horned.part(number))
    oe.save(horned, "a.creature")
    assert run("export", "a.creature", "-o", "card.png")[0] == 0
    with monkeypatch.context() as patch:
        patch.setattr(card_file, "MOST_MESH_BYTES", 1000)
        assert "mesh of 'm:a' is left out" in run("export", "a.creature", "-o", "bare.png")[2]
    shutil.rmtree(folders.mods())
    reload_catalogue()
    assert list(missing_mods(oe.load("bare.png")))

    oe.save(oe.load("card.png"), "b.creature")
    carried = model_of(oe.load("b.creature").part(number))
    assert carried.points == pytest.approx(original.points, abs=1e-6) and carried.materials == original.materials
    assert "placeholder" not in run("render", "b.creature", "-o", "b.png", "--size", "32x32")[2]
