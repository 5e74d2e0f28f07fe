"""What the test drive and the arena say when a key is pressed in vain."""

from collections.abc import Sequence

import numpy as np

from game.crater.stage import Actor
from game.ecosystem.arena import Arena
from game.scenes.refusals import Situation, why_not_moving
from oe.control.components import FLYING
from oe.control.strike.tables import WEAPONS
from oe.sim import Keys, LandscapeSimulation
from oe.ui.actions import Action

FULL = 0.98  # of its gut
STRIKING_RANGE = 0.9  # Between two fighters' middles, in the sum of their sizes.
ABSENT = {  # The test drive's actions that only some creatures have: each one's key, and why it is not on offer.
    "Walk": ("Z", "It has no legs to walk on."),
    "Launch": ("T", "It has no wings, so it cannot be launched."),
    "Climb": ("B", "It has no claws, hands or suckers to climb with."),
    "Find a climb": ("J", "It has no claws, hands or suckers to climb with."),
    "Next": ("N", "It is the only creature here."),
}


def absent_actions(offered: list[Action]) -> list[Action]:
    """Stand-ins for the actions that these creatures lack, for `Keymap.attempted`."""
    names = {action.name for action in offered}
    lacking = {name: entry for name, entry in ABSENT.items() if name not in names}
    return [Action(name, "", "", bool, (key,), bool, why_not=reason) for name, (key, reason) in lacking.items()]


def why_not_in_drive(
    key: str, keys: Keys, actor: Actor, simulation: LandscapeSimulation, entity: int, paused: bool
) -> str:
    mover, life, gripping = simulation.movers.of(entity), simulation.vitals[entity], simulation.gripping[entity]
    obstacles = {
        "Time is stopped. <Pause P> starts it.": paused,
        "It is dead. <Reset R> starts again.": life["death"],
        "Its muscles are slack. <Limp L> lets it use them again.": mover.controls["limp"],
        "It is winded, and must get its breath back.": life["winded"] and key != "Bite",
    }
    obstacle = next((reason for reason, applies in obstacles.items() if applies), "")
    at_a_hold = bool(gripping.row["bough_near"] and gripping.row["willing"])
    reason = why_not_moving(key, keys, Situation.of(actor.world, mover, simulation.conditions, obstacle, at_a_hold))
    if reason or key != "Bite" or gripping.thing or simulation.nearest_thing(entity):
        return reason
    if not life["gut_capacity"]:
        return "It has no mouth and gut that work, so it cannot eat."
    if mover.status["mode"] == FLYING:
        return "There is nothing to eat up here."
    return "Its stomach is full." * bool(life["gut"].sum() > FULL * life["gut_capacity"])


def why_not_in_arena(key: str, keys: Keys, actors: Sequence[Actor], arena: Arena, paused: bool) -> str:
    if (own := arena.driven) is None:
        return "No entrant is yours to steer. Click the button beside one until it says You."
    movers, body = arena.simulation.movers, actors[own].world
    obstacles = {
        "It is dead. <Again R> starts afresh.": arena.health[own] <= 0,
        "Time is stopped. <Start P> starts it.": paused,
    }
    obstacle = next((reason for reason, applies in obstacles.items() if applies), "")
    reason = why_not_moving(key, keys, Situation.of(body, movers.of(own), arena.simulation.conditions, obstacle))
    if reason or key != "Bite":
        return reason
    if not len(body[WEAPONS]):
        return "It has no jaws, claws, horns or hooves to strike with."
    gaps = np.linalg.norm(movers.now["centre"] - movers.now["centre"][own], axis=1)
    in_range = gaps < STRIKING_RANGE * (movers.build["size"] + movers.build["size"][own])
    return "No rival is in its reach." * bool(in_range.sum() < 2)
