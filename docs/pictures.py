"""Draw the manual's pictures: `python -m docs.pictures`."""

import os
import tempfile
from pathlib import Path

from PIL import Image

from game.app import App
from oe.catalogue.mods import load_catalogue
from oe.view.layers import Layer
from oe.view.portraits import Photographer
from oe.view.quality import Quality
from tests.player import Player

FOLDER = Path(__file__).with_name("pictures")
PORTRAIT, COLUMNS, PLATE = (320, 264), 5, (800, 600)


def main() -> None:
    catalogue = load_catalogue()
    player = Player(App(catalogue.creature("strider"), quality=Quality.HIGH, offscreen=True))
    editor = player.editor
    player.click("Hands tab")
    player.click(player.on_part(3, 0.7, (0, 0, 1)))
    player.wait_until(lambda: editor.skinner.is_fine and not editor.thumbnails.busy)
    player.screenshot().save(FOLDER / "editor.png")

    photographer = Photographer(player.app.output)
    sheet = Image.new("RGB", (COLUMNS * PORTRAIT[0], -(-len(catalogue.starters) // COLUMNS) * PORTRAIT[1]), "#14171c")
    for k, name in enumerate(catalogue.starters):
        sheet.paste(
            photographer.portrait(catalogue.creature(name), PORTRAIT),
            (k % COLUMNS * PORTRAIT[0], k // COLUMNS * PORTRAIT[1]),
        )
    sheet.save(FOLDER / "starters.png")

    sheet = Image.new("RGB", (2 * PLATE[0], 2 * PLATE[1]))
    for k, layer in enumerate(Layer):
        sheet.paste(
            photographer.portrait(catalogue.creature("strider"), PLATE, layer), (k % 2 * PLATE[0], k // 2 * PLATE[1])
        )
    sheet.save(FOLDER / "layers.png")

    editor.document.start(catalogue.creature("raptor"))
    drive = player.test_drive()
    drive.follow_camera.orbit.orbit(-150, -8)
    drive.follow_camera.orbit.zoom(2)
    for key in ("w", "shift", "f"):
        player.hold(key)
    player.wait(16, seconds=0.2)
    player.screenshot().save(FOLDER / "crater.png")
    for key in ("shift", "f", "tab"):
        player.press(key)

    editor.document.start(catalogue.creature("bird"))
    drive = player.test_drive()
    drive.go_to(drive.crater.places["Thermal"]._replace(x=-20, y=-130, heading=-0.25))
    player.click("Crater")
    player.move((640, 600))
    player.wait(13, seconds=0.1)
    player.screenshot().save(FOLDER / "flight.png")
    player.press("tab")

    editor.document.start(catalogue.creature("fish"))
    drive = player.test_drive()
    drive.follow_camera.orbit.orbit(-40, 0)
    player.wait(12, seconds=0.2)
    player.screenshot().save(FOLDER / "reef.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["OE_HOME"] = home
        main()
