"""Draw each experiment's founder beside its descendant: `python -m scripts.experiment_pictures FOLDER`.

FOLDER has the worlds that `python -m benchmarks.selection experiments --keep FOLDER` left.
"""

import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

from game.app.application import App
from game.ecosystem import recipes, world_file
from game.scenes.sandbox.scene import SandboxScene
from oe.mods.catalogue import load_catalogue
from oe.render.quality import Quality
from scenarios.player import Player
from scenarios.selection import subject_of
from scripts.pictures import FOLDER

PANEL = (704, 46, 1280, 540)  # The species' half of the tree's page: left, top, right and bottom.


def main(worlds: Path) -> None:
    player = Player(app := App(load_catalogue().creature("strider"), quality=Quality.MEDIUM, offscreen=True))
    width, height = PANEL[2] - PANEL[0], PANEL[3] - PANEL[1]
    sheet = Image.new("RGB", (3 * width, 2 * height))
    for k, name in enumerate(recipes.experiments()):
        world = world_file.load(min(worlds.glob(f"{name} *{world_file.EXTENSION}")))
        app.ecosystem_router.document.adopt(world)
        app.ecosystem_router.sandbox()
        player.wait_for_workers(lambda world=world: isinstance(app.scene, SandboxScene) and app.scene.sandbox is world)
        player.click("Tree of life")
        player.click(f"branch {len(world.registry.species) - 1 if name == 'islands' else subject_of(world)}")
        app.input.leave()
        player.wait(12)
        sheet.paste(player.screenshot().crop(PANEL), (k % 3 * width, k // 3 * height))
        player.press("tab")
    sheet.save(FOLDER / "experiments.png", optimize=True)
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main(Path(sys.argv[1]))
