"""Draw the pictures of castes, the sandbox and the arena: `python -m scripts.life_pictures`."""

import os
import tempfile

import numpy as np

from game.app.application import App
from game.ecosystem import recipes
from game.ecosystem.arena import Match
from game.scenes.arena import ArenaScene
from game.scenes.sandbox.scene import SandboxScene
from oe.mods.catalogue import load_catalogue
from oe.render.quality import Quality
from scenarios.player import Player
from scripts.pictures import FOLDER


def main() -> None:
    catalogue = load_catalogue()
    player = Player(app := App(catalogue.creature("ant"), quality=Quality.HIGH, offscreen=True))

    def shoot(name: str) -> None:
        app.input.leave()
        player.screenshot().save(FOLDER / f"{name}.png", optimize=True)

    player.press("b")
    player.wait(8)
    shoot("behaviour")

    app.ecosystem_router.arena(
        Match(tuple((catalogue.creature(name), "Contender") for name in ("raptor", "strider")), "push")
    )
    player.wait_for_workers(lambda: isinstance(app.scene, ArenaScene))
    app.scene.arena.advance(1.6)
    player.wait(2, 1.0)
    shoot("arena")

    world = recipes.ready_made(1, new_bodies=0)
    world.advance(1500)
    app.ecosystem_router.document.adopt(world)
    app.ecosystem_router.sandbox()
    player.wait_for_workers(lambda: isinstance(app.scene, SandboxScene))
    for form in world.registry.bodies:
        app.scene.picture.animal_renderer.models.make(form)
    living = world.living
    hunters = living[(living["species"] == 2) & (living["stature"] == 1)]
    company = (np.linalg.norm(hunters["place"][:, None] - living["place"], axis=2) < 14).sum(1)
    app.scene.view.choose(int(hunters["id"][company.argmax()]), follow=True)
    app.scene.view.orbit.distance, app.scene.view.orbit.pitch = 11, -0.3
    player.wait(8, 0.1)
    shoot("sandbox")
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main()
