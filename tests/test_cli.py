import csv
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import oe
from oe.blueprint import edits
from scenarios.machines import inchworm

REPOSITORY = Path(__file__).parents[1]


def test_list_names_the_starters_and_parts(run):
    listed = json.loads(run("list", "--json")[1])
    assert {"strider", "raptor"} <= set(listed["creatures"])
    assert "base:leg" in listed["parts"]
    assert "base:leg" in run("list")[1]


def test_a_random_creature_is_written_and_measured(run):
    assert run("random", "--seed", 3, "--plan", "quadruped", "-o", "a b.creature")[0] == 0
    info = json.loads(run("info", "a b.creature", "--json")[1])
    assert (info["legs"], info["can"]["walk"], info["problems"]) == (4, True, [])
    assert info["mass_kg"] == pytest.approx(1000 * info["volume_m3"], rel=0.2)
    assert 0 < info["hip_height_m"] < info["height_m"]
    assert min(info["length_m"], info["width_m"], info["bones"], info["basal_power_w"]) > 0
    assert info["name"] in run("info", "a b.creature")[1]


@pytest.mark.parametrize(
    ("flag", "typed", "key", "value"),
    [
        ("--length", "300ft", "length_m", 91.44),
        ("--length", "5 mm", "length_m", 0.005),
        ("--height", "2m", "height_m", 2),
        ("--width", "1", "width_m", 1),
        ("--mass", "1,5 kg", "mass_kg", 1.5),
    ],
)
def test_resize_reaches_the_measure_asked_for(run, flag, typed, key, value):
    assert run("resize", "raptor", flag, typed, "-o", "a.creature")[0] == 0
    assert json.loads(run("info", "a.creature", "--json")[1])[key] == pytest.approx(value, rel=0.003)


def test_render_writes_a_portrait_of_the_size_asked_for(run):
    assert run("render", "raptor", "-o", "a.PNG", "--size", "200x120", "--layer", "skeleton")[0] == 0
    assert Image.open("a.PNG").size == (200, 120)
    assert np.asarray(Image.open("a.PNG")).std() > 15


def test_a_headless_drive_reports_traces_and_repeats(run):
    flags = ("drive", "strider", "--headless", "--seconds", 15, "--seed", 2, "--json")
    code, out, progress = run(*flags, "--trace", "t.csv")
    result = json.loads(out)
    assert (code, result["fell"], result["assist"], result["waypoints"]) == (0, False, False, 1)
    assert min(result[key] for key in ("mean_power_w", "cycle_hz", "max_joint_gap_m", "progress_m")) > 0
    assert "Driving" in progress
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert ",".join(rows[0]) == "t,x,y,z,up,ground_z,target_x,target_y,target_z,waypoint,power_w,feet_down"
    path = np.array([(row["x"], row["y"]) for row in rows], dtype=float)
    assert len(rows) == 450
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).sum() / 15 == pytest.approx(result["speed_m_s"], rel=0.01)
    assert json.loads(run(*flags)[1]) == result
    assert json.loads(run(*flags, "--assist")[1])["assist"]


def straight(run, creature, seconds, *flags):
    course = ("--headless", "--course", "straight", "--seconds", seconds, "--json", "--trace", "t.csv")
    return json.loads(run("drive", creature, *course, *flags)[1]), np.genfromtxt("t.csv", delimiter=",", names=True)


def test_a_straight_sprint_reports_its_gait_its_best_three_seconds_and_its_flight(run):
    result, trace = straight(run, "strider", 6, "--effort", 1, "--gait", " Trot")
    assert (result["gait"], result["fell"], result["waypoints"]) == ("trot", False, 0)
    assert not trace["ground_z"].any()
    assert result["top_speed_m_s"] == pytest.approx((trace["y"][90:] - trace["y"][:-90]).max() / 3, rel=0.02)
    assert result["top_speed_m_s"] > result["speed_m_s"] > 2
    assert {0, 2} <= set(trace["feet_down"][90:])


def test_a_walker_always_has_a_foot_down_and_with_no_key_it_stands_on_all(run):
    result, trace = straight(run, "strider", 9)
    assert (result["gait"], trace["feet_down"][15:].min() > 0) == ("walk", True)
    assert trace["y"][-1] - trace["y"][0] > 7  # So far that the ground has been laid again.
    result, trace = straight(run, "strider", 4, "--effort", -1)
    assert (result["gait"], trace["feet_down"][-1]) == ("stand", 4)
    assert abs(result["progress_m"]) < 0.1


@pytest.mark.parametrize(("creature", "gait"), [("fish", "swim"), ("bird", "fly"), ("serpent", "crawl")])
def test_a_straight_course_suits_each_element_and_can_be_filmed(run, creature, gait):
    result, trace = straight(run, creature, 2, "--video", "a.gif", "--size", "64x36")
    assert (result["gait"], trace["feet_down"].any()) == (gait, False)
    assert result["progress_m"] > 0
    assert Image.open("a.gif").n_frames > 15


def test_info_judges_flight_in_the_air_and_gravity_given(run):
    def info(*flags):
        return json.loads(run("info", "bird", "--json", *flags)[1])

    assert (info()["can"]["fly"], info()["problems"]) == (True, [])
    assert (info()["wing_span_m"], info()["wing_area_m2"]) == pytest.approx((0.78, 0.094), rel=0.1)
    assert "wing loading" in info("--air-density", "0,12")["problems"][0]
    assert info("--air-density", "0.12 kg/m³", "--gravity", "0.2g")["can"]["fly"]


def test_flags_set_the_crater_and_the_start(run):
    def trace(*flags):
        assert run("drive", "--headless", "--seconds", 2, "--trace", "t.csv", *flags)[0] == 0
        return np.genfromtxt("t.csv", delimiter=",", names=True)

    assert (trace("fish")["z"] < 0).all()
    assert trace("fish", "--water", "deep", "--seed", 1)["z"].min() > 0
    assert (trace("bird", "--start", "land")["z"] - trace("bird", "--start", "land")["ground_z"]).max() < 0.2
    earth, helium = trace("bird", "--start", "air"), trace("bird", "--gases", "He=80, O2=20", "--temperature", "40 C")
    assert earth["z"].min() > 45
    assert np.ptp([helium["x"], helium["y"]], axis=1).max() > 1.5 * np.ptp([earth["x"], earth["y"]], axis=1).max()


@pytest.mark.long
@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_a_video_moves(run, name):
    assert run("drive", "raptor", "--headless", "--seconds", "0,6", "--video", name, "--size", "160x90")[0] == 0
    video = Image.open(name)
    first = np.asarray(video.convert("RGB")).astype(int)
    video.seek(8)
    assert video.n_frames == 9
    assert np.abs(np.asarray(video.convert("RGB")) - first).mean() > 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("info strder", "neither a file nor a starter"),
        ("info gone.creature", "gone.creature: cannot be read"),
        ("render strider -o a.jpg", "must end in .png"),
        ("render strider -o nowhere/a.png", "does not exist"),
        ("render strider -o a.png --size 0x9", "--size"),
        ("random --seed 1 --plan blob -o a.creature", "blob"),
        ("random --seed -1 -o a.creature", "--seed"),
        ("drive strider --headless --effort 2", "outside the range"),
        ("drive strider --headless --effort -0.5", "outside the range"),
        ("drive human --headless --gait gallop", "--gait: 'gallop' does not suit.*can use: auto, walk, run, hop"),
        ("drive strider --headless --gait galop", "nearest is 'gallop'"),
        ("drive fish --headless --gait walk", "no legs"),
        ("drive fish strider --headless --course straight", "either dry or flooded"),
        ("drive strider --course straight", "Add --headless"),
        ("drive strider --headless --seconds nan", "not a number"),
        ("resize mouse -o a.creature", "exactly one"),
        ("resize mouse --length 1m --mass 1kg -o a.creature", "exactly one"),
        ("resize mouse --length 301ft -o a.creature", "from 5 mm to 91.4 m"),
        ("resize mouse --mass 0 -o a.creature", "--mass: Its mass can be from"),
        ("drive fish --headless --water dry --start sea", "nowhere is deep enough"),
        ("drive fish --headless --water shalow", "nearest is 'shallow'"),
        ("drive fish --headless --water 5km", "outside the range -80 m to 300 m"),
        ("drive bird --headless --air venus", "The choices are: earth"),
        ("drive bird --headless --air-density -1", "outside the range 0 kg/m³ to 100 kg/m³"),
        ("drive bird --headless --gases N2=0", "some gas"),
        ("drive bird --headless --gases Xe=1", "not a known gas"),
        ("drive bird --headless --crater 1.5", "whole number"),
        ("info bird --gravity inf", "--gravity.*not a number"),
        ("drive strider --json", "Add --headless"),
        ("", "no display.*oe info"),
    ],
)
def test_bad_input_gets_one_plain_message_and_writes_nothing(run, arguments, message):
    code, out, error = run(*arguments.split())
    assert (code != 0, out) == (True, "")
    assert re.search(message, error)
    assert list(Path().iterdir()) == []


def test_a_name_reaches_any_terminal_as_text(tmp_path):
    oe.save(edits.rename(edits.new_creature(), "[red]亀[/red]"), tmp_path / "a.creature")
    command = [sys.executable, "-m", "game", "info", tmp_path / "a.creature"]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.stdout.startswith(r"[red]\u4e80[/red]")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa")
def test_too_old_an_opengl_is_named_with_the_commands_that_still_work(tmp_path):
    command = [sys.executable, "-m", "game", "render", "strider", "-o", tmp_path / "a.png"]
    done = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "MESA_GL_VERSION_OVERRIDE": "2.1"}
    )
    assert done.returncode == 1
    assert "needs OpenGL 3.3" in done.stderr
    assert "oe drive --headless" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.long
def test_a_built_wheel_runs_from_any_folder_with_its_data_and_shows_its_first_compilation(tmp_path):
    source = shutil.copytree(
        REPOSITORY, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "*.egg-info", "build")
    )
    subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, source], check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    shutil.rmtree(source)
    script = "import oe.core.folders, game.cli; print(oe.core.folders.shipped('config.prc')); game.cli.main()"
    command = [sys.executable, "-c", script, "drive", "raptor", "--headless", "--seconds", "0.1", "--video", "a.gif"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "OE_CACHE": str(tmp_path / "cache")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "only once" in done.stderr
    assert Path(done.stdout.splitlines()[0]) == tmp_path / "site" / "oe" / "_data" / "config.prc"
    assert Image.open(tmp_path / "a.gif").size == (640, 360)


def test_info_gives_the_report_card_and_says_who_can_breed(run):
    info = json.loads(run("info", "fish", "--mate", "raptor", "--json")[1])
    assert (info["lives"], info["diet"]) == ({"land": False, "water": True, "air": False}, "meat")
    assert min(info[key] for key in ("strength_for_weight", "sustained_power_w", "daily_food_kg", "reaction_s")) > 0
    assert "do not match" in info["problems"][0]
    assert json.loads(run("info", "strider", "--mate", "raptor", "--json")[1])["problems"] == []
    assert "poison" in run("info", "strider", "--air", "volcanic")[1]


@pytest.mark.long
def test_a_drive_reports_a_death_and_needs_can_be_off(run):
    for flags, death in (((), "suffocated"), (("--no-needs",), None)):
        printed = run("drive", "fish", "--start", "land", "--headless", "--seconds", 40, "--json", *flags)[1]
        assert json.loads(printed)["death"] == death


@pytest.mark.long
def test_the_plated_style_renders_and_a_swimmer_has_a_sprite_sheet(run, tmp_path):
    for style in ("natural", "plated"):
        assert run("render", "fish", "--style", style, "--size", "160x120", "-o", tmp_path / f"{style}.png")[0] == 0
    assert (tmp_path / "natural.png").read_bytes() != (tmp_path / "plated.png").read_bytes()
    assert "skin only" in run("render", "fish", "--style", "plated", "--layer", "organs", "-o", tmp_path / "a.png")[2]
    assert run("sprites", "fish", "--side", 32, "-o", tmp_path / "sheet.png")[0] == 0
    sheet = Image.open(tmp_path / "sheet.png")
    assert (sheet.size, sheet.getchannel("A").getextrema()) == ((256, 256), (0, 255))


def test_plants_are_made_described_and_drawn_but_not_driven(run, tmp_path):
    assert run("random", "--plan", "plant", "--seed", 4, "-o", tmp_path / "a.creature")[0] == 0
    info = json.loads(run("info", tmp_path / "a.creature", "--json")[1])
    assert info["leaves"] > 1000
    assert info["plant_income_w"] > info["plant_upkeep_w"]
    assert "Lit area" in run("info", "tree")[1]
    for flags in (("--layer", "skeleton"), ("--style", "plated"), ("--layer", "organs")):
        assert run("render", "mushroom", "--size", "64x64", *flags, "-o", tmp_path / "a.png")[0] == 0
    for arguments in (("drive", "tree", "--headless"), ("sprites", "tree", "-o", tmp_path / "b.png")):
        assert "rooted" in run(*arguments)[2]


@pytest.mark.long
def test_learn_writes_a_better_creature_and_refuses_what_it_cannot_do(run):
    oe.save(inchworm(), "worm.creature")
    flags = ("--controller", "keys", "--rounds", 1, "--workers", 1, "--json")
    code, out, _ = run("learn", "worm.creature", "--mode", "walk", "-o", "better.creature", *flags)
    figures = json.loads(out)
    assert (code, figures["improved"], figures["rounds"]) == (0, True, 1)
    assert figures["after"] > figures["before"]
    assert len(oe.load("better.creature").movement.actuators) == 2
    for arguments, cause in ((("strider", "--mode", "fly"), "no wings"), (("tree",), "rooted")):
        code, _, error = run("learn", *arguments, "-o", "no.creature")
        assert code
        assert cause in error
    assert not Path("no.creature").exists()


@pytest.mark.long
def test_evolve_refuses_a_taken_folder_a_changed_resume_and_a_dry_swim(run):
    assert run("evolve", "strider", "--goal", "run", "--generations", 0, "--workers", 1, "--run", "first")[0] == 0
    kept = Path("first/run.json").read_bytes()
    for arguments, cause in (
        (("strider", "--run", "first"), "never overwritten"),
        (("strider", "--run", "first", "--resume", "--goal", "swim"), "the goal"),
        (("fish", "--run", "first", "--resume"), "the creature"),
        (("strider", "--run", "second", "--resume"), "cannot be read"),
        (("strider", "--run", "second", "--goal", "swim", "--water", "dry"), "too dry"),
        (("tree", "--run", "second"), "rooted"),
    ):
        code, _, error = run("evolve", *arguments)
        assert code
        assert cause in error
    assert (Path("first/run.json").read_bytes(), Path("second").exists()) == (kept, False)
    assert oe.load("first/best.creature").name == "Strider"


def test_info_gives_the_card_of_one_caste(run):
    worker, queen = (json.loads(run("info", "ant", *flags, "--json")[1]) for flags in ((), ("--caste", "Queen")))
    assert worker["castes"] == queen["castes"] == ["Worker", "Queen", "Drone"]
    assert queen["mass_kg"] > 2 * worker["mass_kg"]


@pytest.mark.long
def test_a_headless_sandbox_repeats_for_a_seed_and_goes_on_from_its_file(run, tmp_path):
    def figures(*arguments):
        return json.loads(run("sandbox", *arguments, "--headless", "--json")[1])

    start = ("ant", "tree", "--seed", "3", "--new-bodies", "0")
    whole = figures(*start, "--seconds", "200")
    assert whole["births"] > 0 < whole["max_generation"]
    assert whole["alive"] == 24 + whole["births"] - sum(whole["deaths"].values())
    figures(*start, "--seconds", "80", "--save", str(tmp_path / "a.world"))
    assert figures(str(tmp_path / "a.world"), "--seconds", "120") == whole


@pytest.mark.long
def test_a_headless_arena_names_its_winner(run):
    result = json.loads(run("arena", "ant", "beetle", "--headless", "--json")[1])
    winner, loser = result["creatures"][result["winner"]], result["creatures"][1 - result["winner"]]
    assert loser["beaten"] and not winner["beaten"] and loser["health"] < winner["health"]


def test_a_flyer_takes_off_by_itself_and_one_without_wings_is_refused(run):
    result, trace = straight(run, "swan", 8, "--start", "land", "--take-off")
    assert result["gait"] == "fly" and not result["fell"]
    assert trace["z"][0] < 0.5 < trace["z"][-1] and result["top_speed_m_s"] > 10
    for creature, flags, words in (("strider", (), "needs two wings"), ("swan", ("--start", "air"), "not the air")):
        code, _, error = run("drive", creature, "--headless", "--take-off", *flags)
        assert code and words in error
