import os
import sys

import numpy as np
import pytest
from PIL import Image

import oe
from game.ecosystem.components import NODE_KINDS
from oe import plugins
from oe.blueprint import behaviour
from oe.blueprint.parts import Horn
from oe.core import folders
from oe.mods.catalogue import load_catalogue
from scenarios import worlds
from scenarios.bodies import EXAMPLE_MOD, drop, of_kind

PLUGIN = '''
import oe

def rename(creature):
    """Call it Rex."""
    return creature | {"name": "Rex"}

def spoil(creature):
    return creature | {"parts": []}

def plague(animals, seconds):
    animals["health"] -= 0.3 * seconds * (animals["id"] % 2)

plugin = oe.Plugin(tools={"Rename": rename, "Spoil": spoil}, senses={"odd": lambda a: a["id"] % 2})
deadly = oe.Plugin(systems=[plague])
broken = oe.Plugin(systems=[lambda animals, seconds: 1 / 0])
'''


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """Lays a package out as pip would, with these entry points."""

    def install(*names):
        (tmp_path / "pets.py").write_text(PLUGIN)
        (record := tmp_path / "pets-1.dist-info").mkdir()
        (record / "METADATA").write_text("Name: pets\nVersion: 1\n")
        (record / "entry_points.txt").write_text("[oe.plugins]\n" + "".join(f"{n} = pets:{n}\n" for n in names))
        monkeypatch.syspath_prepend(tmp_path)
        plugins.load_plugins.cache_clear()
        behaviour.kinds.cache_clear()

    yield install
    sys.modules.pop("pets", None)
    plugins.load_plugins.cache_clear()
    behaviour.kinds.cache_clear()


@pytest.mark.long
def test_mods_are_installed_switched_and_reloaded_in_the_editor(start_app, walker):
    player = start_app(walker)
    player.menu("File", "Mods")
    player.click("Install a mod")
    player.answer("file name", str(EXAMPLE_MOD / "mod.toml"))
    player.click("Close")
    player.drag("example:kudu-horn", player.on_part(1, 0.6, (0, 0, 0.8)))
    (horn,) = of_kind(player.bench.blueprint, Horn)
    player.press("escape")
    with_mod = player.settled_view()

    player.menu("File", "Mods")
    player.click("mod example")
    player.click("Close")
    assert "Mods tab" not in player.app.ui.controls and player.bench.blueprint.part(horn.id) == horn
    assert np.abs(player.settled_view() - with_mod).max() > 100
    player.menu("File", "Mods")
    player.click("mod example")
    player.click("Close")

    manifest = folders.mods() / "example" / "mod.toml"
    manifest.write_text(manifest.read_text().replace("density = 1300", "density = 9000"))
    player.wait(3, 1.0)
    assert player.bench.blueprint.part(horn.id).origin.mesh.density == 9000
    player.press("control", "z")
    assert player.bench.blueprint.part(horn.id) == horn
    manifest.write_text(manifest.read_text().replace("density", "densty"))
    os.utime(manifest, (1, 1))
    player.wait(3, 1.0)
    assert "densty" in player.app.ui.notice and player.bench.blueprint.part(horn.id) == horn


def test_a_selection_is_saved_as_a_part_and_dropped_again(start_app, walker):
    blueprint, leg = drop(walker, "spider-leg")
    player = start_app(blueprint)
    player.select(leg)
    player.menu("Edit", "Save as part")
    player.answer("part name", "Long leg")
    assert len(load_catalogue().items["mine:long-leg"].pieces) == len(blueprint.branch(leg))
    player.drag("mine:long-leg", player.on_part(1, 0.85, (0.9, 0, 0)))
    assert len(player.bench.blueprint.parts) == len(blueprint.parts) + len(blueprint.branch(leg))


@pytest.mark.long
def test_each_export_is_in_the_file_menu_and_a_card_is_never_saved_over(start_app, walker, tmp_path):
    player = start_app(walker)
    for action, name in (("3D print", "a.stl"), ("MuJoCo rig", "a.xml"), ("Card", "a.png")):
        player.export(action, tmp_path / name)
    assert np.asarray(Image.open(tmp_path / "a.png").convert("L").crop((150, 150, 350, 350))).std() > 15
    player.press("control", "o")
    player.answer("file name", str(tmp_path / "a.png"))
    assert player.bench.blueprint == walker == oe.load(tmp_path / "a.png") and player.editor.document.path is None


def test_a_plug_ins_tool_is_in_the_edit_menu_and_its_result_is_checked(plug_in, start_app, walker):
    plug_in("plugin", "missing")
    player = start_app(walker)
    player.menu("Edit", "plugin: Spoil")
    assert player.bench.blueprint == walker and "Spoil" in player.app.ui.notice
    player.menu("Edit", "plugin: Rename")
    assert player.bench.blueprint.name == "Rex"
    player.press("control", "z")
    assert player.bench.blueprint == walker and list(plugins.load_plugins().faults) == ["missing"]


def test_a_plug_ins_sense_drives_a_map(plug_in):
    plug_in("plugin")
    mind = worlds.minded(
        "strider", ("plugin:odd", (), {}), ("priority", (1,), {}), ("rest", (2,), {}), ("wander", (), {})
    )
    world = worlds.world_of((mind, 6))
    world.advance(2)
    assert [NODE_KINDS[k] for k in world.living["action"]] == [("wander", "rest")[k % 2] for k in world.living["id"]]


def test_a_plug_ins_system_acts_though_another_fails(plug_in, capsys):
    plug_in("broken", "deadly")
    world = worlds.world_of(("strider", 6))
    world.advance(6)
    assert (world.living["id"] % 2).tolist() == [0, 0, 0]
    assert capsys.readouterr().err.count("'broken' has been stopped") == 1
