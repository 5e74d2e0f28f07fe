"""Where the player's animal should go, and what it should keep away from."""

import numpy as np

from game.ecosystem import rates
from game.ecosystem.sandbox import Sandbox
from game.lineage.milestones import hunters_near
from oe.core.arrays import Array, Table
from oe.physiology.components import MEAT, VEGETATION

WORTH_A_VISIT = 0.4  # The share of its leaves, and of its height, that a plant must have.
SAFE_DEPTH = 1.5  # In body sizes. An animal that cannot go ashore is not led into shallower water, where it may strand.


def nearest_food(sandbox: Sandbox, animal: Table) -> Array | None:
    body, plants, others = sandbox.registry.body_types[animal["body_type"]], sandbox.plants, sandbox.animals
    leafy = np.minimum(plants["leaves"], plants["grown"]) > WORTH_A_VISIT
    prey = (others["species"] != animal["species"]) & _is_prey(animal["mass"], others["mass"])
    greens = plants["place"][leafy & bool(body["eats"][VEGETATION])]
    greens[:, 2] = np.maximum(greens[:, 2], animal["place"][2])  # A swimmer eats weed from above.
    places = np.vstack([greens, others["place"][(prey | (others["meat"] > 0)) & bool(body["eats"][MEAT])]])
    depth = sandbox.setup.conditions.water_level - sandbox.crater.land.ground.height_at(*places[:, :2].T)
    can_swim = body["afloat"] & (body["ashore"] | (depth > SAFE_DEPTH * animal["size"]))
    return _nearest(places[np.where(depth > 0, can_swim, body["ashore"])], animal)


def nearest_mate(sandbox: Sandbox, animal: Table) -> Array | None:
    """None unless both are ready to breed."""
    others, bodies = sandbox.living, sandbox.registry.body_types
    own, theirs = bodies[animal["body_type"]], bodies[others["body_type"]]
    fits = (own["female"] & theirs["male"] | own["male"] & theirs["female"]) > 0
    fits &= (others["species"] == animal["species"]) & (others["id"] != animal["id"])
    return _nearest(others["place"][fits & others["can_breed"] & animal["can_breed"]], animal)


def nearest_hunter(sandbox: Sandbox, animal: Table) -> Array | None:
    """Of those that would take it, and are near enough to see it."""
    hunters = hunters_near(sandbox, animal)
    sees = np.linalg.norm(hunters["place"] - animal["place"], axis=1) < rates.SIGHT * hunters["size"]
    return _nearest(hunters["place"][sees & _is_prey(hunters["mass"], animal["mass"])], animal)


def _is_prey(hunter_mass: Array, mass: Array) -> Array:
    return np.asarray((rates.SMALLEST_PREY * hunter_mass < mass) & (mass < rates.LARGEST_PREY * hunter_mass))


def _nearest(places: Array, animal: Table) -> Array | None:
    return places[np.linalg.norm(places - animal["place"], axis=1).argmin()] if len(places) else None
