"""No run is lost: outputs are checked first, and an interrupt stops and saves. Stated limits are the real ones."""

import io
import json
import os
import signal
import time
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import oe
from game.cli import sandbox as sandbox_command
from game.cli.output import say_json
from game.ecosystem import world_file
from game.ecosystem.sandbox import Sandbox
from oe.blueprint import edits
from oe.blueprint.formats import card_file, creature_file
from oe.body import sizing
from oe.core import files, folders
from oe.core.errors import InputError
from oe.sim import rigged
from scenarios.interrupts import COMMANDS, interrupted
from scenarios.worlds import job_queue, world_of

FAULTS = Path(__file__).with_name("faults")


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (("sandbox", "--headless", "--save"), "a.world"),
        (("learn", "strider", "-o"), "a.creature"),
        (("drive", "strider", "--headless", "--trace"), "a.csv"),
        (("export", "strider", "-o"), "a.glb"),
        (("random", "--seed", 1, "-o"), "a.creature"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_the_work(arguments, name, run):
    Path(name).mkdir()
    for path in (name, f"/proc/{name}", "x" * 300 + name):
        status, _, errors = run(*arguments, path)
        assert status == 1 and len(errors.splitlines()) == 1 and errors.startswith("oe: -")


def test_a_newer_file_is_refused_before_the_training(run):
    Path("a.creature").write_text('{"format": "oe-creature", "version": 99}')
    assert run("learn", "strider", "-o", "a.creature")[2].startswith(
        "oe: --output: a.creature: this file is from a newer"
    )


def test_a_run_whose_folder_has_gone_is_saved_among_the_players_worlds(run, monkeypatch):
    Path("out").mkdir()
    living = sandbox_command._run
    monkeypatch.setattr(sandbox_command, "_run", lambda *arguments: Path("out").rmdir() or living(*arguments))
    status, _, errors = run("sandbox", "tree", "--headless", "--seconds", 1, "--save", "out/a.world")
    (rescued,) = folders.worlds().glob("*.world")
    assert status == 1 and str(rescued) in errors and world_file.load(rescued).time == pytest.approx(1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_inside_a_destructor_still_stops_and_saves(number, run, monkeypatch):
    class Garbage:
        def __del__(self):
            signal.raise_signal(number)

    tick = Sandbox.tick
    monkeypatch.setattr(Sandbox, "tick", lambda world: (tick(world), world.ticks == 7 and Garbage()))
    status, _, errors = run("sandbox", "tree", "--headless", "--save", "a.world")
    assert status == 0 and "Stopped" in errors and world_file.load(Path("a.world")).ticks == 7


@pytest.mark.long
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("number", "after"), [(signal.SIGINT, 0.5), (signal.SIGTERM, 4.0)])
def test_an_interrupted_command_leaves_an_output_that_opens(command, number, after, tmp_path):
    assert interrupted(command, number, after, tmp_path) == ""


def test_what_a_killed_save_left_goes_at_a_later_save_and_does_not_block_a_run(tmp_path):
    old, fresh, others = (tmp_path / name for name in (".0123456789ab.tmp", ".ba9876543210.tmp", ".somebody-else.tmp"))
    for path in (old, fresh, others):
        path.touch()
    for path in (old, others):
        os.utime(path, (0, time.time() - 2 * files.DRAFT_LIFE))
    files.write_atomically(tmp_path / "a", b"a")
    assert {path.name for path in tmp_path.iterdir()} == {"a", fresh.name, others.name}


def test_a_part_may_be_as_deep_as_the_limit_says():
    assert oe.load(FAULTS / "deep100.creature").parts


def test_the_physics_takes_bodies_up_to_its_stated_size_and_a_larger_one_still_opens(run, strider):
    for span in sizing.SIMULATED:
        factor = span / sizing.LARGEST * sizing.factor_range(rigged(strider))[1]
        inside, outside = (1.05, 0.95) if span < 1 else (0.95, 1.05)
        assert rigged(edits.scale(strider, factor * inside))
        with pytest.raises(InputError, match="the physics takes bodies from 1 mm to 200 m"):
            rigged(edits.scale(strider, factor * outside))
    assert "to 200 m" in run("sandbox", FAULTS / "giant.creature", "--headless")[2]
    assert "to 200 m" in run("info", FAULTS / "giant.creature")[1]


def test_a_world_holds_as_many_plants_as_it_says_and_count_is_never_ignored(run):
    assert (
        json.loads(run("sandbox", "tree", "--count", 5000, "--headless", "--seconds", 0, "--json")[1])["plants"] == 5000
    )
    assert "5,000 of each plant" in run("sandbox", "tree", "--count", 5001, "--headless")[2]
    assert "--count" in run("sandbox", "--count", 5, "--headless")[2]


def test_a_flag_that_will_do_nothing_is_named(run):
    status, _, errors = run("drive", "strider", "--headless", "--seconds", 0.1, "--size", "64x64")
    assert status == 0 and "--size does nothing without --video" in errors


def test_text_in_a_world_is_read_as_it_is_in_a_loose_file(catalogue):
    packed = world_file.pack(world_of((edits.rename(catalogue.creature("tree"), "Chêne"), 1)))

    def saved_as(encoding, ending):
        result = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(packed)) as old, zipfile.ZipFile(result, "w") as new:
            for name in old.namelist():
                new.writestr(
                    name, old.read(name).decode().encode(encoding) if name.endswith(ending) else old.read(name)
                )
        return world_file.unpack(result.getvalue(), job_queue())

    for encoding in ("utf-16", "utf-16-be", "utf-32", "utf-8-sig"):
        assert saved_as(encoding, (".json", ".creature")).registry.species[0].founder.name == "Chêne"
    with pytest.raises(InputError, match=r"species/0.creature: line \d+: this is not UTF-8"):
        saved_as("cp1252", ".creature")


def test_a_card_holds_a_creature_of_several_megabytes(strider, tmp_path):
    text = creature_file.to_text(strider) + " " * 5_000_000
    (path := tmp_path / "a.png").write_bytes(card_file.packed(Image.new("RGB", (4, 4)), card_file.Contents(text, {})))
    assert oe.load(path) == strider


def test_any_name_and_any_number_give_well_formed_xml_and_json(run, capsys):
    assert run("export", FAULTS / "name-ffff.creature", "-o", "a.xml")[0] == 0
    assert ElementTree.parse("a.xml").getroot().get("model")
    say_json({"speed": float("nan"), "name": "\uffff\udc80"})
    assert json.loads(capsys.readouterr().out, parse_constant=pytest.fail) == {"speed": None, "name": "\uffff\udc80"}
