"""A file of each stored format, as this version wrote it. Every later version must open them unchanged."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import oe
from game.app.preferences import SavedPreferences
from game.challenges import records
from game.crater import finds
from game.crater.setup import FORMAT as CRATER
from game.ecosystem import world_file
from game.ecosystem.world_upgrade import NEW_COLUMNS
from game.lineage import line_file
from game.lineage.life import Life
from oe.analysis.card import report_card
from oe.blueprint import behaviour, castes
from oe.core import folders
from oe.mods.authoring import checked
from oe.mods.catalogue import reload_catalogue
from oe.mods.leaves import saved_leaves
from scenarios.worlds import job_queue

STORED = Path(__file__).with_name("stored") / "1"
GAMES = STORED.with_name("games-1")


def test_creatures_and_a_card():
    ant, kudu, windup = (oe.load(STORED / name) for name in ("ant.png", "kudu.creature", "windup.creature"))
    assert [body.caste.name for body in castes.castes_of(ant)] == ["Worker", "Queen", "Drone"]
    assert report_card(kudu).body.mass_kg == pytest.approx(137, rel=0.05) and kudu.caste.behaviour.name == "Skittish"
    assert windup.movement.planar and windup.movement.actuators[0].keys
    assert report_card(oe.load(STORED / "tree.creature")).physique.leaves > 1000


def test_the_players_own_folder(home):
    shutil.copytree(STORED / "home", home)
    settings = SavedPreferences()
    assert (settings.load_error, settings.value.units, settings.value.keys) == ("", "imperial", (("Forward", "I"),))
    crater = CRATER.load(folders.crater_setup())
    assert (crater.seed, crater.conditions.gravity, crater.garden[0].spots) == (7, 3.7, ((1, 2),))
    assert [(mod.id, mod.on, mod.error) for mod in reload_catalogue().mods.values()][1:] == [("horns", False, "")]
    assert checked(folders.mods() / "horns.zip")[1].meshes
    assert len(behaviour.FORMAT.load(folders.behaviours() / "skittish.behaviour").nodes) > 10
    assert [item.name for item in saved_leaves()[0].values()] == ["Arrow"]


def test_a_record_a_card_that_carries_it_a_line_and_finds():
    record = records.FORMAT.load(GAMES / "jet.record")
    record.check_ghost()
    assert record == records.record_on_card(GAMES / "rocket.png") and record.challenge == "jet"
    life = Life.resume(GAMES / "line", line_file.load(GAMES / "line"), job_queue())
    life.tick()
    assert [each.spent for each in life.line.generations] == [0, 47] and not life.animal["death"]
    assert finds.FORMAT.load(GAMES / "finds.json").found == ("nest",)


@pytest.mark.parametrize("version", ["1", "2", "3", "4"])
def test_a_world_goes_on(version):
    world = world_file.load(STORED.with_name(version) / "herd.world", job_queue())
    assert (len(world.living), round(world.time)) == (4, 5)
    spent = world.animals["spent"].copy()
    world.tick()  # Before any thinking has set what version 1 lacks.
    days = 0.1 / world.registry.body_types["day_length"][world.animals["body_type"]]
    assert (world.animals["spent"] - spent >= 0.999 * world.animals["basal"] * 86400 * days).all()
    world.advance(1)
    assert len(world.living) == 4


def test_a_version_1_world_keeps_every_column_and_rule():
    world = world_file.load(STORED / "herd.world", job_queue())
    with np.load(STORED / "herd.world") as stored:
        rules = json.loads(stored["world.json"])["rules"]
        for name in stored["animals"].dtype.names[1:]:
            kept = world.animals[NEW_COLUMNS.get(name, name)]
            assert np.array_equal(kept[:, :5] if "genes" in name else kept, stored["animals"][name])  # More follow.
    assert (world.rules.new_bodies, world.rules.max_population) == (rules["sports"], rules["most"])


def test_a_version_1_world_goes_on_evolving():
    world = world_file.load(STORED / "herd.world", job_queue())
    world.set_rules(world.rules.changed(new_bodies=0))
    world.advance(150)
    young = world.animals[world.animals["generation"] > 0]
    assert np.ptp(young["adult_mass"]) > 0 and np.ptp(young["coat"], axis=0).all()


def test_a_run_is_resumed(run, tmp_path):
    shutil.copytree(STORED / "run", tmp_path / "run")
    said = run("evolve", "windup", "--run", "run", "--resume", "--generations", 2, "--workers", 1, "--json")
    assert json.loads(said[1])["generations"] == 2
