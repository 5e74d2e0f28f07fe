import json
import shutil
import tomllib
import zipfile
from pathlib import Path

import jsonschema
import pytest

import oe
from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.blueprint.formats import creature_file
from oe.blueprint.parts import Fin
from oe.blueprint.parts.organs import Lung
from oe.blueprint.sketch import Shape
from oe.body.components import BODIES, COLLIDERS, FITTINGS, LEGS
from oe.body.grow import grow
from oe.core import folders
from oe.mesh.models import make_models
from oe.mods import authoring
from oe.mods import catalogue as mods
from oe.mods.catalogue import reload_catalogue
from oe.search.mutation.breeding import breed
from oe.search.mutation.swaps import with_tier_of
from oe.sim.simulation import rigged
from scenarios.bodies import CATALOGUE, EXAMPLE_MOD, drop, of_kind
from scenarios.trials import straight_run
from scripts import reference

HORN = '[[items]]\nid = "a"\nname = "A"\nlike = "base:horn"\n'


def write_mod(name, text, folder=None):
    (folder := folder or folders.mods() / name).mkdir(parents=True, exist_ok=True)
    (folder / "mod.toml").write_text(f'id = "{name}"\n{text}', encoding="utf-8")
    return folder


def errors():
    return {mod.id: mod.error for mod in reload_catalogue().mods.values() if mod.error}


def test_a_new_mod_checks_installs_and_is_listed(run):
    assert run("mod", "new", "Рога и копыта")[0] == 0
    (part,) = json.loads(run("mod", "check", "Рога и копыта", "--json")[1])["parts"]
    assert part["triangles"] > 1000 and part["size_m"][2] == pytest.approx(0.4)
    assert run("mod", "install", "Рога и копыта")[0] == 0
    assert part["id"] in json.loads(run("list", "--json")[1])["parts"]
    assert "there already" in run("mod", "new", "Рога и копыта")[2]


def test_the_example_adds_one_of_everything_from_a_zip(run, walker):
    shutil.make_archive("example", "zip", EXAMPLE_MOD.parent, EXAMPLE_MOD.name)
    found = json.loads(run("mod", "check", "example.zip", "--json")[1])
    assert found["coats"] and found["behaviours"] and found["creatures"] == ["example:kudu"]
    assert run("mod", "install", "example.zip")[0] == 0
    assert json.loads(run("info", "example:kudu", "--json")[1])["problems"] == []
    for part in found["parts"]:
        blueprint, _ = drop(walker, part["id"])
        assert grow(blueprint)[BODIES]["mass"][0] != grow(walker)[BODIES]["mass"][0] or "bellows" in part["id"]
        assert creature_file.from_text(creature_file.to_text(blueprint)) == blueprint
    assert len(grow(drop(walker, "example:stilt")[0])[LEGS]) == 6


def test_a_modded_fin_swims(modded):
    fish = CATALOGUE.creature("fish")
    tail = min(of_kind(fish, Fin), key=lambda fin: fin.at)
    bare = edits.delete(fish, tail.id)
    finned, fin = drop(bare, "example:sail-fin", at=0, offset=(0, 0, 0))
    finned = edits.replace(finned, finned.part(fin).scaled(scale := tail.length / finned.part(fin).length, scale))
    assert straight_run(finned, "water", 1, 18).speed > 1.15 * straight_run(bare, "water", 1, 18).speed


def test_a_modded_lung_breathes(modded, strider):
    (lung,) = of_kind(strider, Lung)
    strider = edits.replace(strider, lung := lung.changed(size=0.5))
    better = edits.replace(strider, with_tier_of(lung, modded.items["example:bellows"].pieces[0]))
    assert report_card(better).physique.sustained_power_w > 1.3 * report_card(strider).physique.sustained_power_w


def test_density_collider_and_adjustable_parameters_count(walker):
    measured = []
    for density, collider in ((500, "none"), (5000, "capsule")):
        use = f'meshes = [{{ file = "h.glb", density = {density}, collider = "{collider}" }}]\nadjustable = ["length"]'
        shutil.copy(EXAMPLE_MOD / "meshes/horn.glb", write_mod("m", HORN + use) / "h.glb")
        assert not errors()
        blueprint, horn = drop(walker, "m:a", at=1, offset=(0, 0, 1))
        measured.append(
            (grow(blueprint)[BODIES]["mass"][0] - grow(walker)[BODIES]["mass"][0], len(rigged(blueprint)[COLLIDERS]))
        )
    assert measured[1][0] > 4 * measured[0][0] > 0 and measured[1][1] > measured[0][1]
    assert "girth" in blueprint.part(horn).fixed and "length" not in blueprint.part(horn).fixed


@pytest.mark.long
def test_evolution_picks_modded_parts(modded, strider):
    children = (breed([strider], (seed, 0), "land", mutation_rate=2).blueprint for seed in range(150))
    assert len({part.origin.item for child in children for part in child.parts if part.origin}) > 1


def test_without_its_mod_a_creature_has_placeholders_names_it_and_saves_whole(modded, walker, tmp_path):
    oe.save(horned := drop(walker, "example:kudu-horn", offset=(0, 0, 1))[0], first := tmp_path / "a.creature")
    mass = grow(horned)[BODIES]["mass"][0]
    assert make_models(horned, grow(horned)).drawn.any()
    mods.switch("example", False)
    assert "example:kudu-horn" not in reload_catalogue().items
    world = grow(opened := oe.load(first))
    assert not make_models(opened, world).drawn.any() and Shape.MODEL in world[FITTINGS]["shape"]
    assert any("the mod 'example'" in problem.sentence for problem in report_card(opened).problems)
    oe.save(opened, second := tmp_path / "b.creature")
    assert second.read_bytes() == first.read_bytes() and world[BODIES]["mass"][0] == mass


def test_a_renamed_part_is_found_by_its_alias(modded, walker):
    horned, horn = drop(walker, "example:kudu-horn")
    old = edits.set_values(horned, horn, origin=horned.part(horn).origin.changed(item="example:horn"))
    assert make_models(old, grow(old)).drawn.any()
    assert authoring.refreshed(old, modded) == horned


def test_broken_mods_are_named_and_stop_no_others():
    write_mod("a-needs-z", 'depends = { z = "1.2" }\n' + HORN.replace("base:horn", "z:a"))
    write_mod("z", 'version = "1.10"\n' + HORN)
    write_mod("needs-newer", 'depends = { z = "2" }')
    write_mod("loop-1", 'depends = { loop-2 = "1" }'), write_mod("loop-2", 'depends = { loop-1 = "1" }')
    write_mod("typo", HORN.replace("like", "lkie")), write_mod("torn", "[[items")
    write_mod("meshless", HORN + 'meshes = [{ file = "gone.glb" }]')
    write_mod("z", HORN, folders.mods() / "zz")
    found = errors()
    assert {"a-needs-z:a", "z:a", "base:leg"} <= set(reload_catalogue().items)
    assert set(found) == {"needs-newer", "loop-1", "loop-2", "typo", "torn", "meshless", "z"}
    assert "'like'" in found["typo"] and "1.10" in found["needs-newer"] and "gone.glb" in found["meshless"]


@pytest.mark.parametrize(
    "file", ["../horn.glb", "/horn.glb", "C:/horn.glb", "http://example.invalid/a.glb", "link.glb"]
)
def test_a_mesh_outside_the_mod_is_refused(file, run, tmp_path):
    shutil.copy(EXAMPLE_MOD / "meshes/horn.glb", tmp_path)
    (write_mod("m", HORN + f'meshes = [{{ file = "{file}" }}]', tmp_path / "m") / "link.glb").symlink_to("../horn.glb")
    status, _, said = run("mod", "install", "m")
    assert status == 1 and ("outside the mod" in said or "is an address" in said)
    assert not folders.mods().exists()


def test_a_zip_that_is_a_bomb_or_climbs_out_is_refused(run, tmp_path):
    with (
        zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a", "w") as file,
    ):
        for _ in range(31):
            file.write(bytes(10**7))
    with zipfile.ZipFile("climber.zip", "w") as archive:
        archive.writestr("mod.toml", 'id = "m"')
        archive.writestr("../out.txt", "x")
    assert "over the limit" in run("mod", "install", "bomb.zip")[2]
    assert "outside the mod" in run("mod", "install", "climber.zip")[2]
    assert not list(tmp_path.rglob("out.txt"))


def test_the_reference_is_up_to_date_and_its_schema_judges_manifests():
    for path, text in reference.documents().items():
        assert path.read_text(encoding="utf-8") == text, "run: python -m scripts.reference"
    judge = jsonschema.Draft202012Validator(reference.schema())
    judge.validate(manifest := tomllib.loads(Path(EXAMPLE_MOD, "mod.toml").read_text(encoding="utf-8")))
    manifest["items"][0]["pieces"][0]["length"] = -1
    assert not judge.is_valid(manifest)
