"""How far solid bodies go into each other, written once for the tests and the benchmarks."""

import math
from typing import NamedTuple

import numpy as np

from oe.body.components import LINKS
from oe.body.self_collision import COLLIDING_PAIRS, HULLS, cone_gaps, posed_ends
from scenarios.runs import RUN_UP, TIMED, beat_of, on_plain

# Each stretch of a drill: its turn, its effort, its beats, and how many of the last of those are timed.
DRILL = {
    "walk": (0, 0, 20, 10),
    "turn": (1, 0, 12, 12),
    "sprint": (0, 1, RUN_UP + TIMED, TIMED),
    "sprinting turn": (-1, 1, 14, 14),
}


class Overlap(NamedTuple):
    depth: float  # in the thinner collider's radius
    links: tuple[int, ...]


class Stretch(NamedTuple):
    speed: float  # m/s along its path, or 0 once it has fallen
    overlap: Overlap


def worst_overlap(world, poses, pairs=None):
    """The deepest overlap of any two colliders that collide, over poses of shape (samples, links, 4, 4)."""
    pairs = world[COLLIDING_PAIRS]["hulls"] if pairs is None else pairs
    ends, radii = posed_ends(world, np.asarray(poses)), world[HULLS]["radii"]
    middles, bounds = ends.mean(2), np.linalg.norm(np.diff(ends[0], axis=1), axis=2)[:, 0] / 2 + radii.max(1)
    apart = np.linalg.norm(middles[:, pairs[:, 0]] - middles[:, pairs[:, 1]], axis=2)
    samples, near = np.nonzero(apart < bounds[pairs].sum(1))
    if not len(near):
        return Overlap(0.0, ())
    gaps, thinner = cone_gaps(ends[samples[:, None], pairs[near]], radii[pairs[near]])
    worst = (gaps / thinner).argmin()
    links = world[HULLS]["link"][pairs[near[worst]]]
    return Overlap(max(float(-gaps[worst] / thinner[worst]), 0.0), tuple(links.tolist()))


def drill(world):
    """Walk, turn, sprint and turn again on level ground. Returns a Stretch for each, with poses from every tick."""
    simulation, poses, path, found = on_plain(world), [], [], {}
    mover, links = simulation.movers.of(0), simulation.world[LINKS]
    simulation.set_needs(False)
    simulation.add_system("read back", lambda: poses.append(links["pose"].copy()), last=True)
    for name, (turn, effort, beats, timed) in DRILL.items():
        mover.controls["forward"], mover.controls["turn"], mover.controls["effort"] = 1, turn, effort
        beat = max(round(beat_of(simulation) / simulation.tick), 1) * simulation.tick
        for _ in range(beats):
            path.append(mover.now["centre"][:2].copy())
            simulation.advance(beat)
        places = [*path[-timed:], mover.now["centre"][:2]]
        speed = sum(map(math.dist, places, places[1:])) / (timed * beat)
        found[name] = Stretch(0.0 if mover.status["falls"] else speed, worst_overlap(world, poses[::2]))
        poses.clear()
    return found
