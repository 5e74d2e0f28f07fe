"""100 trips between the editor and the crater, and 20,000 random inputs. Linux only."""

import os
import tempfile
from pathlib import Path

from game.app.application import App
from scenarios import monkey, soak
from scenarios.bodies import CATALOGUE
from scenarios.player import Player


def main(home: Path) -> None:
    player = Player(App(CATALOGUE.creature("strider"), size=(640, 360), offscreen=True))
    for trip, load in enumerate(soak.trips(player, 100), 1):
        if trip in (5, 25, 50, 100):
            print(f"after trip {trip}: {load._replace(megabytes=round(load.megabytes))}", flush=True)
    player.app.close()
    player, errors = monkey.let_loose(1, 20_000, home)
    print(f"{player.inputs} inputs to {len(player.tried)} controls: {len(errors)} errors")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["OE_HOME"]:
        main(Path(os.environ["OE_HOME"]).resolve())
