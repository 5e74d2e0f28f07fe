"""Draw the title screen, the modding pictures and the README's clip: `python -m scripts.first_hour_pictures`."""

import os
import shutil
import tempfile
from pathlib import Path

from game.app.application import App
from oe.core import images
from oe.mods.authoring import install
from oe.mods.catalogue import load_catalogue
from oe.render.quality import Quality
from scenarios.bodies import EXAMPLE_MOD
from scenarios.player import Player
from scripts.pictures import FOLDER

CLIP_SIZE, CLIP_RATE = (640, 360), 12


def main(home: Path) -> None:
    catalogue = load_catalogue()
    player = Player(app := App(catalogue.creature("strider"), quality=Quality.HIGH, offscreen=True))
    editor, frames = player.editor, []

    def shoot(name: str, box: tuple[int, int, int, int] | None = None) -> None:
        app.input.leave()
        player.wait_until(lambda: editor.bench.skin_mesher.is_fine and not editor.thumbnails.busy)
        player.screenshot().crop(box).save(FOLDER / f"{name}.png", optimize=True)

    app.show_title()
    player.click("Sculpt")
    install(EXAMPLE_MOD)
    editor.mod_watcher.wrap(Path(shutil.copy(EXAMPLE_MOD / "meshes" / "horn.glb", home)))
    player.menu("File", "Mods")
    player.wait(3)
    shoot("mods", (320, 128, 960, 325))
    player.click("Close")
    editor.document.start(catalogue.creature("raptor"))
    player.wait(3)
    player.drag("horn:horn", player.on_part(1, 0.66, (0.5, 0, 0.8)))
    shoot("modded")

    for name, place, keys in (
        ("raptor", "Meadow", ("w", "shift")),
        ("fish", "Reef", ("w",)),
        ("bird", "Thermal", ("w",)),
    ):
        editor.document.start(catalogue.creature(name))
        drive = player.test_drive()
        drive.go_to(drive.crater.places[place])
        drive.follow_camera.orbit.orbit(-70 * (name != "bird"), 0)
        app.input.leave()
        for key in keys:
            player.hold(key)
        player.wait(8, 0.25)
        for _ in range(2 * CLIP_RATE):
            player.wait(1, 1 / CLIP_RATE)
            frames.append(app.router.stage.canvas.snapshot().resize(CLIP_SIZE))
        for key in (*keys, "tab"):
            player.press(key)
    (FOLDER / "clip.webp").write_bytes(
        images.animated(frames, [(k + 1) / CLIP_RATE for k in range(len(frames))], "webp")
    )
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main(Path(os.environ["OE_HOME"]))
