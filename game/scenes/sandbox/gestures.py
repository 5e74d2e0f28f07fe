"""Gestures in the sandbox's scene: the player's own, the words for them, and the food at the animals' mouths."""

import numpy as np

from game.crater import morsels
from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.sandbox import Sandbox
from game.scenes.gesture_bar import NO_WATER, GestureBar
from game.scenes.sandbox.animal_renderer import Drawn, interpolated
from oe.control.gesture.kinds import BROWSING, CALLING, DRINKING, GESTURE_NAMES, GRAZING, NO_GESTURE
from oe.core.arrays import Array, Table
from oe.core.elements import LAND
from oe.core.quantities import format_quantity
from oe.physiology.components import VEGETATION
from oe.sim import Keys

MOST_MEALS = 16  # Only this many of the animals that are nearest have their food drawn.
FARTHEST_MEAL = 12.0  # in body sizes


def steer_gestures(bar: GestureBar, sandbox: Sandbox, animal: Table, keys: Keys) -> Keys:
    """Give the player's animal the gesture that is asked for. Returns the keys, with the bite that a meal needs."""
    bar.steered(keys)
    body, bar.remark = sandbox.registry.body_types[animal["body_type"]], ""
    if bar.asked == CALLING:  # A call ends by itself.
        animal["gesture"], animal["gesture_time"], bar.asked = CALLING, 0.0, NO_GESTURE
    elif bar.asked not in (GRAZING, animal["gesture"]) and animal["gesture"] != CALLING:
        if bar.asked or animal["gesture"] not in (GRAZING, BROWSING):
            animal["gesture"], animal["gesture_time"] = bar.asked, 0.0
    elif bar.asked == GRAZING and animal["gesture"] not in (GRAZING, BROWSING):
        animal["gesture"] = NO_GESTURE
    if bar.asked in (GRAZING, DRINKING) and not animal["chewing"]:
        bar.remark = _why_not(sandbox, animal, body, bar.asked)
    elif bar.asked not in (NO_GESTURE, GRAZING) and not (body["gestures"] and animal["element"] == LAND):
        bar.remark = "It must be on the ground for that." if body["gestures"] else "It has no such ways."
    return keys._replace(bite=1.0) if bar.asked == GRAZING else keys


def _why_not(sandbox: Sandbox, animal: Table, body: Table, asked: int) -> str:
    if asked == GRAZING:
        if animal["action"] != c.EAT:
            return f"There is no food in its reach. {going_without(body, animal)}"
        return "Walk right up to the food, and face it." * bool(animal["gesture_time"] > 1.5 * body["gesture_times"][0])
    ahead = body["mouth_ahead"] * animal["stature"]
    x, y = animal["place"][:2] + ahead * np.array((-np.sin(animal["heading"]), np.cos(animal["heading"])))
    is_dry = sandbox.crater.land.ground.height_at(x, y) >= sandbox.setup.conditions.water_level
    return going_without(body, animal) or NO_WATER * bool(is_dry)


def going_without(body: Table, animal: Table) -> str:
    """What an animal cannot reach down to, if anything."""
    if not body["lowest_bite"]:
        return ""
    lowest = format_quantity(round(float(body["lowest_bite"] * animal["stature"]), 3), "m")
    return f"It cannot reach lower than {lowest}, so it goes without turf, fallen fruit and water."


def gesture_doing(animal: Table) -> str:
    """A word or two for the inspector, or nothing if it is making no gesture."""
    if animal["gesture"] == DRINKING and not animal["chewing"]:
        return "going to drink"
    at_carcass = animal["gesture"] in (GRAZING, BROWSING) and animal["target_kind"] == c.ANIMAL
    return "eating" if at_carcass else GESTURE_NAMES[animal["gesture"]]


def meals(sandbox: Sandbox, share: float, drawn: dict[int, Drawn], eye: Array, origin: Array) -> list[morsels.Morsel]:
    """The food at the nearest mouths. `drawn` is from `AnimalRenderer.show`."""
    animals, ground, shown = sandbox.animals, sandbox.crater.land.ground, []
    rows = np.flatnonzero(animals["chewing"] & (animals["gesture"] != DRINKING))
    away = np.linalg.norm(animals["place"][rows] - eye, axis=1) / animals["size"][rows]
    rows = rows[away.argsort()[: min(MOST_MEALS, (away < FARTHEST_MEAL).sum())]]
    headings = interpolated(sandbox, share)[1] if len(rows) else origin
    for row in rows:
        animal = animals[row]
        body_type, own = sandbox.registry.bodies[animal["body_type"]], drawn.get(animal["id"])
        recorded = body_type.profile.gestures
        if own is None or recorded is None:
            continue
        radius, stature, mouth = recorded.holder[2], float(animal["stature"]), origin + own.mouth
        moments = (animal["gesture_time"] - (1 - share) * rates.TICK) / (recorded.moment * stature**0.25)
        floor = float(ground.height_at(*mouth[:2]))
        shown += morsels.meal(_food_of(animal, body_type.row), mouth, radius * stature, headings[row], moments, floor)
    return shown


def _food_of(animal: Table, body_type: Table) -> str:
    if animal["target_kind"] == c.ANIMAL or not body_type["eats"][0, VEGETATION]:
        return morsels.MEAT
    return morsels.LEAVES if animal["food_height"] or animal["target_kind"] == c.PLANT else morsels.GRASS
