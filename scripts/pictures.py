"""Draw the manual's pictures: `python -m scripts.pictures`."""

import os
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

from game.app.application import App
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.editor.lab.scene import LabScene
from oe.mods.catalogue import load_catalogue
from oe.render.layers import Layer, Style
from oe.render.portraits import PortraitRenderer
from oe.render.quality import Quality
from oe.search.generators.plans import random_creature
from scenarios.player import Player

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
LOOKS = {"Giraffe": "calm", "Leopard": "anger", "Mackerel": "fear"}


def main() -> None:
    catalogue = load_catalogue()
    player = Player(App(catalogue.creature("strider"), quality=Quality.HIGH, offscreen=True))
    editor = player.editor
    player.click("Hands tab")
    player.click(player.on_part(3, 0.7, (0, 0, 1)))
    player.wait_until(lambda: editor.bench.skin_mesher.is_fine and not editor.thumbnails.busy)
    player.screenshot().save(FOLDER / "editor.png")

    photographer = PortraitRenderer(player.app.output)
    strider = catalogue.creature("strider")

    def save_sheet(
        name: str, columns: int, size: tuple[int, int], shots: list[tuple[Blueprint, dict[str, Any]]]
    ) -> None:
        """Each is drawn at twice the size, which smooths its edges."""
        sheet = Image.new("RGB", (columns * size[0], -(-len(shots) // columns) * size[1]), "#14171c")
        for k, (blueprint, options) in enumerate(shots):
            picture = photographer.portrait(blueprint, (2 * size[0], 2 * size[1]), **options).reduce(2)
            sheet.paste(picture, (k % columns * size[0], k // columns * size[1]))
        sheet.save(FOLDER / f"{name}.png")

    save_sheet("starters", 6, (320, 260), [(catalogue.creature(name), {}) for name in catalogue.starters])
    save_sheet("plants", 8, (220, 260), [(random_creature(seed, "plant"), {}) for seed in range(24)])
    save_sheet("layers", 2, (800, 600), [(strider, {"layer": layer}) for layer in Layer])
    looks = [strider.changed(coat=catalogue.coats[name], mood=mood) for name, mood in LOOKS.items()]
    looks[1], looks[2] = (
        edits.set_pelt(looks[1], grows="fur", length=0.6),
        edits.set_pelt(looks[2], grows="feathers", length=0.7),
    )
    save_sheet("coverings", 4, (440, 400), [*((look, {}) for look in looks), (strider, {"style": Style.PLATED})])

    editor.document.start(catalogue.creature("windup"))
    player.click("Motion lab")
    player.wait_until(lambda: isinstance(player.app.scene, LabScene))
    player.click("keys 2 name")
    player.wait(40, seconds=0.1)
    player.screenshot().save(FOLDER / "lab.png")
    player.click("Editor")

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
