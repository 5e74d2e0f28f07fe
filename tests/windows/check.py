"""Unpacks the Windows zip in a new Wine and plays it. `./check --windows` runs this on a virtual screen."""

import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import oe
from oe.mods.gltf import read_model
from oe.render import fonts
from scripts.windows_zip import ROOT, ZIP
from scripts.wine import new_windows

FOLDER = "Мои игры 游戏"  # Spaces, and two scripts that no one code page has.
PICTURES = ROOT / "build" / "windows"


def kernels(cache):
    return {path.relative_to(cache): path.read_bytes() for path in cache.rglob("*.nb?")}


def command(wine, game, *arguments):
    """What `oe.bat` prints last, as JSON."""
    return json.loads(wine.run("cmd", "/c", "call", game / "oe.bat", *arguments, "--json").splitlines()[-1])


def the_doctor_finds_nothing_wrong(wine, game):
    report = command(wine, game, "doctor", "-o", PICTURES / "doctor.png")
    print(" ", report["computer"]["system"], "with OpenGL", report["graphics"]["opengl"])
    assert report["problems"] == [] and FOLDER in report["folders"]["program"]


def a_double_click_opens_the_game_and_ctrl_q_closes_it(wine, game):
    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.split()

    process, deadline = wine.start("cmd", "/c", "call", game / "Play.bat"), time.monotonic() + 180
    while process.poll() is None:
        assert time.monotonic() < deadline, "it did not open, or would not close"
        for window in xdotool("search", "--onlyvisible", "--name", "Organism Editor"):
            xdotool("windowfocus", window, "key", "--delay", "300", "ctrl+q")
        time.sleep(2)
    assert process.returncode == 0, process.stdout.read()


def a_player_sculpts_saves_drives_trains_and_exports(wine, game):
    print(
        wine.run(game / "python" / "python.exe", ROOT / "tests" / "windows" / "play.py", game.parent, PICTURES), end=""
    )
    assert len(read_model(game.parent / "恐龙 é.glb").triangles) > 10_000
    assert oe.load(game.parent / "恐龙 é.creature").name == "恐龙 é"


def commands_train_with_two_workers_and_drive(wine, game):
    creature, trained = game.parent / "恐龙 é.creature", game.parent / "обученный.creature"
    command(wine, game, "learn", creature, "-o", trained, "--workers", 2, "--rounds", 2)
    assert oe.load(trained).name == "恐龙 é"
    for driven in (trained, "bird", "fish"):
        assert command(wine, game, "drive", driven, "--headless", "--seconds", 4)["progress_m"] > 0.5


def commands_export_an_actor_and_run_the_sandbox(wine, game):
    wine.run("cmd", "/c", "call", game / "oe.bat", "export", "fish", "-o", game.parent / "鱼.bam")
    assert (game.parent / "鱼.bam").stat().st_size > 10_000
    assert command(wine, game, "sandbox", "strider", "--headless", "--seconds", 2)["species"]


def nothing_was_compiled(wine, game):
    (cache,) = Path(wine.environment["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local/organism-editor/Cache")
    shipped = kernels(game / "python" / "cache")
    assert len(shipped) > 20 and kernels(cache) == shipped, sorted(set(kernels(cache)) - set(shipped))


def main():
    PICTURES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work, new_windows(Path(work, "wine")) as wine:
        shutil.unpack_archive(ZIP, Path(work, FOLDER))
        # Wine has none of Windows's fonts, so this one takes the place of Microsoft YaHei.
        shutil.copy(fonts.system_fonts()[0], Path(work, "wine", "drive_c", "windows", "Fonts", fonts.WINDOWS_FONTS[0]))
        for step in (
            the_doctor_finds_nothing_wrong,
            a_double_click_opens_the_game_and_ctrl_q_closes_it,
            a_player_sculpts_saves_drives_trains_and_exports,
            commands_train_with_two_workers_and_drive,
            commands_export_an_actor_and_run_the_sandbox,
            nothing_was_compiled,
        ):
            print(step.__name__.replace("_", " ").capitalize(), flush=True)
            step(wine, Path(work, FOLDER, "OE"))
    print(f"The zip passed. Its screenshots are in {PICTURES}.")


if __name__ == "__main__":
    main()
