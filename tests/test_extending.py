"""What it takes to add a kind of part, a sensor or a gait."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from oe.blueprint import edits, parts
from oe.blueprint.parts import Joint
from oe.body.components import LEGS
from oe.body.grow import grow
from oe.control import walks
from oe.control.components import STEPS
from oe.sim.simulation import rigged
from scenarios.bodies import animal

ROOT = Path(__file__).parents[1]
EXTENSIONS = Path(__file__).with_name("extensions")
WHISKER = """\
    "whisker": SensorKind(
        about="how near a contact is",
        stimulus=Stimulus.CONTACT,
        reading=lambda distance, reach, field: max(1 - distance / reach, 0.0),
        uses=("reach",),
        tint=(0.9, 0.9, 0.5),
    ),
"""


@pytest.fixture
def blueprint_copy(tmp_path):
    """The blueprint folder of a copy of `oe`."""
    for name in ("models", "config.prc"):
        (tmp_path / name).symlink_to(ROOT / name)
    return shutil.copytree(ROOT / "oe", tmp_path / "oe") / "blueprint"


def insert(path, text, before):
    path.write_text(path.read_text(encoding="utf-8").replace(before, text + before), encoding="utf-8")


def run_on_copy(script, tmp_path):
    command = [sys.executable, EXTENSIONS / script, tmp_path / "saved.creature"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join((str(tmp_path), str(ROOT)))}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_part_of_one_module_and_one_line_is_edited_saved_grown_and_a_weapon(blueprint_copy, tmp_path):
    shutil.copy(EXTENSIONS / "spur.py", blueprint_copy / "parts")
    line = "from oe.blueprint.parts.spur import Spur\n"
    insert(blueprint_copy / "parts" / "__init__.py", line, before="from oe.blueprint.parts.tissues")
    assert run_on_copy("use_spur.py", tmp_path) == {"prongs": 3, "spikes grown": 6, "weapons gained": 6}  # a pair
    assert '"kind": "spur"' in (tmp_path / "saved.creature").read_text()


def test_a_sensor_of_one_entry_is_offered_saved_and_read(blueprint_copy, tmp_path):
    insert(blueprint_copy / "sensor_kinds.py", WHISKER, before='    "angle": SensorKind(')
    found = run_on_copy("use_whisker.py", tmp_path)
    assert found == {"offered": True, "hidden": ["field"], "readings": [1.0, 0.75, 0.0]}


def test_an_unknown_kind_of_sensor_is_refused():
    with pytest.raises(ValueError, match=r"'ranger' is not a known kind of sensor\. The nearest is 'range'"):
        parts.Sensor(id=1, sense="ranger")


def test_no_code_asks_whether_a_part_is_one_of_several_classes():
    classes = {base.__name__ for kind in parts.KINDS for base in kind.__mro__ if issubclass(base, parts.Part)}
    lists = [
        f"{path.relative_to(ROOT)}:{call.lineno}"
        for path in (*ROOT.glob("oe/**/*.py"), *ROOT.glob("game/**/*.py"))
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "isinstance"
        if sum(getattr(name, "id", getattr(name, "attr", "")) in classes for name in ast.walk(call.args[1])) > 1
    ]
    assert not lists, "Declare a trait in oe/blueprint/parts/traits.py instead."


@pytest.mark.parametrize(
    ("name", "gait"), [("ostrich", "biped"), ("horse", "alternating"), ("beetle", "alternating"), ("centipede", "wave")]
)
def test_a_body_takes_the_gait_that_suits_its_legs(name, gait):
    assert walks.walk_for(grow(animal(name))[LEGS]) is walks.WALKS[gait]


def test_three_legs_step_one_at_a_time(walker):
    hip = next(part for part in walker.children(walker.root.id) if isinstance(part, Joint))
    assert rigged(edits.set_values(walker, hip.id, sides="left"))[STEPS]["offset"] == pytest.approx((0, 1 / 3, 2 / 3))


def test_one_new_entry_gives_the_bodies_that_it_suits_a_new_gait(monkeypatch):
    pace = walks.WALKS["alternating"]._replace(
        suits=lambda legs: len(legs) == 4, footfalls=lambda legs: (legs["side"] / 4, 0 * legs["rank"])
    )
    monkeypatch.setattr(walks, "WALKS", {"pace": pace, **walks.WALKS})
    assert not rigged(animal("horse"))[STEPS]["rank"].any()
    assert rigged(animal("beetle"))[STEPS]["rank"].any()
