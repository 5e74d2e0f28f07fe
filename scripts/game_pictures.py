"""Draw the manual's pictures of challenges and lineages: `python -m scripts.game_pictures`."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from game.app.application import App
from game.challenges.loading import load_challenge
from game.lineage.history import PORTRAIT, history_picture
from game.lineage.life import Life, stock_swimmer
from game.scenes.challenges.try_scene import TryScene
from game.scenes.lineage.life_scene import LifeScene
from oe.blueprint import edits
from oe.physiology.fit import fit_organs
from oe.render.portraits import PortraitRenderer
from oe.render.quality import Quality
from scenarios.bodies import drop
from scenarios.challenges import champion
from scenarios.player import Player

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
SIZE = (960, 540)


def save_sheet(name: str, pictures: Sequence[Image.Image]) -> None:
    sheet = Image.new("RGB", (2 * SIZE[0], len(pictures) // 2 * SIZE[1]))
    for k, picture in enumerate(pictures):
        sheet.paste(picture.resize(SIZE, Image.Resampling.LANCZOS), (k % 2 * SIZE[0], k // 2 * SIZE[1]))
    sheet.save(FOLDER / f"{name}.png", optimize=True)


def settled(player: Player) -> Image.Image:
    player.app.ui.notify("")
    player.app.input.leave()
    player.wait(3)
    player.wait_until(lambda: not player.editor.thumbnails.busy)
    picture: Image.Image = player.screenshot()
    return picture


def tried(player: Player, name: str, seconds: float) -> Image.Image:
    """The champion's try, as far as this."""
    player.app.edit()
    player.editor.document.start(champion(name))
    player.app.challenge_router.take_up(load_challenge(name), at_once=True)
    scene = player.arrive(TryScene)
    scene.attempt.autopilot, scene.countdown = True, 0
    while scene.attempt.judge.seconds < seconds and not scene.attempt.is_over:
        scene.attempt.advance(0.1)
    player.wait(8, 0.1)
    return settled(player)


def challenges(player: Player) -> None:
    for name in ("squeeze", "reef"):
        tried(player, name, 99)
    slalom, result = tried(player, "slalom", 5.5), tried(player, "sprint", 99)
    player.click("Challenges")
    listed = settled(player)
    player.editor.document.start(champion("high-fruit"))
    player.app.challenge_router.take_up(load_challenge("high-fruit"))
    player.settled_view()
    save_sheet("challenges", [listed, settled(player), slalom, result])


def mate(life: Life) -> None:
    while not (life.has_mated or life.has_ended):
        life.tick()


def lineage(player: Player) -> None:
    app, life = player.app, Life.found(body := stock_swimmer(), 1)
    life.save()
    app.lineage_router.resume(life.folder, life.line)
    life = player.arrive(LifeScene).life
    for _ in range(150):
        life.tick()
    player.press("o")
    player.wait(10, 0.1)
    living = settled(player)
    mate(life)
    player.wait(3)
    player.click("Design the next generation")
    finned = drop(body, "back-fin", at=0.3, offset=(0, 0, 1))[0]
    legged = drop(drop(edits.scale(finned, 1.3), "sprawled-leg", at=0.35)[0], "sprawled-leg", at=0.7)[0]
    player.bench.apply(lambda _: finned)
    player.settled_view()
    save_sheet("lineage", [living, settled(player)])
    for design in (finned, edits.scale(finned, 1.3), legged, fit_organs(legged)):
        mate(life)
        life.give_birth(design)
    renderer = PortraitRenderer(app.output)
    portraits = [renderer.portrait(generation.body, PORTRAIT) for generation in life.line.generations]
    history_picture(life.line, portraits).save(FOLDER / "line.png")


def main() -> None:
    player = Player(app := App(champion("sprint"), quality=Quality.HIGH, size=(1280, 720), offscreen=True))
    app.show_title()
    player.wait_until(lambda: player.bench.skin_mesher.is_fine)
    settled(player).save(FOLDER / "title.png")
    challenges(player)
    lineage(player)
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main()
