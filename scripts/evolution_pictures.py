"""Draw the pictures of evolution, from the runs of `python -m benchmarks.evolution run swim --keep DIR`.

The command is `python -m scripts.evolution_pictures DIR`.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image

import oe
from game.app.application import App
from oe.core import folders
from oe.editor.breeding.evolution_job import RunLength
from oe.editor.breeding.race import Playback
from oe.editor.breeding.scene import BreedingScene
from oe.mods.catalogue import load_catalogue
from oe.render.portraits import PortraitRenderer
from oe.render.quality import Quality
from oe.search.evolution.run_folder import RunFolder
from oe.search.generators.plans import ALL_PLANS, random_creature
from scenarios.player import Player
from scripts.pictures import FOLDER


def main(runs: Path) -> None:
    strider = load_catalogue().creature("strider")
    player = Player(App(strider, quality=Quality.HIGH, offscreen=True))
    photographer, plans = PortraitRenderer(player.app.output), [plan for plan in ALL_PLANS if plan != "plant"]
    champions = [oe.load(RunFolder(runs / f"{goal} 0").best) for goal in ("run", "swim")]
    made = [random_creature(seed, plan) for seed in (1, 2, 9) for plan in plans]
    for name, columns, size, blueprints in (
        ("evolved", 3, (540, 420), [strider, *champions]),
        ("generated", 8, (240, 220), made),
    ):
        sheet = Image.new("RGB", (columns * size[0], len(blueprints) // columns * size[1]))
        for k, blueprint in enumerate(blueprints):
            picture = photographer.portrait(blueprint, (2 * size[0], 2 * size[1]), triangles=60_000).reduce(2)
            sheet.paste(picture, (k % columns * size[0], k // columns * size[1]))
        sheet.save(FOLDER / f"{name}.png")

    player.click("Nursery")
    player.wait_until(lambda: isinstance(player.app.scene, BreedingScene))
    player.wait(12, seconds=0.15)
    player.click("offspring 1")
    player.screenshot().save(FOLDER / "litter.png")
    player.click("Evolve")
    player.app.input.leave()
    job = player.app.router.evolution_job
    job.open(runs / "swim 0")
    player.wait(14, seconds=0.1)
    player.screenshot().save(FOLDER / "evolving.png")

    job.open(shutil.copytree(runs / "run 0", folders.runs() / "run 0"))
    job.run_length.apply(lambda _: RunLength(generations=1))
    job.resume()
    player.wait_for_workers(lambda: not job.is_busy)
    scene = player.app.scene
    assert isinstance(scene, BreedingScene)
    scene.evolution_page.race_view.playback = Playback()  # From the start, with every lane filled.
    player.wait(42, seconds=0.2)
    player.screenshot().save(FOLDER / "racing.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["OE_HOME"] = home
        main(Path(sys.argv[1]))
