"""Draw a take-off, a wingbeat and a landing, for the manual: `python -m scripts.flight_pictures`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from oe.body.components import LINKS
from oe.control.components import FLIGHTS
from oe.core.arrays import Array
from oe.render.follow import FollowRenderer
from oe.sim import rigged
from scenarios.bodies import CATALOGUE, on_flat
from scenarios.flights import hold

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
FRAMES, SIZE = 6, (280, 200)
RUN_UP, FLARE = 0.43, 0.53  # seconds between frames


def strips(name: str) -> list[Array]:
    blueprint = CATALOGUE.creature(name)
    simulation, renderer = on_flat(blueprint), FollowRenderer(blueprint, rigged(blueprint), SIZE)
    links, flight = simulation.world[LINKS], simulation.world[FLIGHTS][0]

    def strip(wait: Callable[[], float]) -> Array:
        frames = []
        for _ in range(FRAMES):
            simulation.advance(wait())
            frames.append(renderer.render(links["pose"], 0.0, links["furl"]))
        return np.hstack(frames)

    hold(simulation, 1)
    hold(simulation, 0, forward=1, rise=1)
    take_off = strip(lambda: RUN_UP)
    hold(simulation, 30, forward=1)
    wingbeat = strip(lambda: 1 / FRAMES / float(flight["rate"]))
    hold(simulation, 30, lambda: flight["slowness"] > 0.4, rise=-1)
    landing = strip(lambda: FLARE)
    renderer.close()
    return [take_off, wingbeat, landing]


def main() -> None:
    swan, dragon = strips("swan"), strips("dragon")
    Image.fromarray(np.vstack([swan[0], dragon[1], swan[2]])).save(PICTURES / "flying.png", optimize=True)


if __name__ == "__main__":
    main()
