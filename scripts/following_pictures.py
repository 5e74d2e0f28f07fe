"""Draw the pictures of the tree of life and of the sandbox's tools: `python -m scripts.following_pictures`.

To save hours of evolution, the world's new species are made by setting their genes.
"""

import os
import tempfile

import numpy as np

from game.app.application import App
from game.ecosystem import interventions, recipes
from game.ecosystem.evolution.traits import TRAIT_KEYS
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.scene import SandboxScene
from oe.mods.catalogue import load_catalogue
from oe.render.quality import Quality
from scenarios.player import Player
from scenarios.worlds import job_queue, split_off
from scripts.pictures import FOLDER

STRIDER, NECK = 1, TRAIT_KEYS.index("neck")
SPLITS = (  # At a time, from a species, this share is given these factors on its genes.
    (90, STRIDER, 0.4, {"lightness": 0.55, "legs": 0.85, "girth": 1.15}),
    (170, STRIDER, 0.3, {"hue": 1.6, "tail": 0.7}),
    (250, 3, 0.4, {"size": 0.7, "markings": 0.4}),
    (330, 2, 0.4, {"lightness": 1.5, "jaws": 1.3}),
    (430, 4, 0.5, {"horns": 2.2, "hue": 1.2}),
)


def branching_world() -> Sandbox:
    """The ready-made world, in which a breeder culls the striders with short necks, and some groups split off."""
    world = recipes.ready_made(1, job_queue(), new_bodies=0, variation=1.5)
    for time in range(10, 590, 10):
        world.advance(10)
        if time % 70 == 0:
            interventions.cull_share(world, STRIDER, NECK, 0.3, highest=False)
        for _, parent, share, factors in (split for split in SPLITS if split[0] == time):
            own = world.living[world.living["species"] == parent]
            split_off(world, parent, own["id"][own["place"][:, 0].argsort()][: round(share * len(own))], **factors)
        if time == 380:
            interventions.erupt(world, interventions.nearest_vent(world, np.array((30, -80))), 50)
        if time == 480:
            interventions.cull(world, world.living["id"][world.living["species"] == 5])
    return world


def main() -> None:
    player = Player(app := App(load_catalogue().creature("strider"), quality=Quality.HIGH, offscreen=True))

    def shoot(name: str) -> None:
        app.ui.notify("")
        player.screenshot().save(FOLDER / f"{name}.png", optimize=True)

    app.ecosystem_router.document.adopt(world := branching_world())
    app.ecosystem_router.sandbox()
    scene = player.arrive(SandboxScene)
    scene.paused, scene.graphs.species, scene.graphs.trait = True, STRIDER, NECK
    striders = world.living[world.living["species"] == STRIDER]
    company = (np.linalg.norm(striders["place"][:, None] - striders["place"], axis=2) < 12).sum(1)
    scene.view.survey(striders["place"][company.argmax()], 17)
    for control in ("Colour by trait", "Cull", "tool species", "tool species Strider"):
        player.click(control)
    player.move((600, 400))
    shoot("sandbox_tools")

    player.click("Tree of life")
    app.input.leave()
    player.wait(2 * len(world.registry.species))
    shoot("tree_of_life")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main()
