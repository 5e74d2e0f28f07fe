"""The room that bodies, carcasses and stems take up in the sandbox."""

import numpy as np

from game.crater.flora import solids_of_hulls
from game.crater.models import stem_hulls
from game.ecosystem.species import SpeciesRegistry
from oe.core.arrays import Array, Table, joined
from oe.core.elements import LAND
from oe.geometry.heightfield import Heightfield
from oe.habitat.landscape import SOLID

REACH = 4.0  # A near animal can meet what is within this many of its sizes, and a second's travel.
GROWTH_STEP = 0.05  # A stem or a carcass changes size in steps of this share, since each change is a new body.
FLATTENED = 1.3  # A carcass is this many of its trunk's radii high.
# A carcass, for a length, a radius and a height of 1: a low mound with sloping sides.
MOUND = np.array(
    [(x * k, y * (0.5 + k / 2), z) for z, k in ((-0.3, 1), (1, 0.5)) for x in (-1, 1) for y in (-0.5, 0.5)]
)


def fixtures_near(animals: Table, plants: Table, registry: SpeciesRegistry, ground: Heightfield) -> Table:
    """The solids of the stems and the carcasses round the animals that Bullet is moving."""
    near, found = animals[animals["near"]], [np.zeros(0, SOLID)]
    standing = plants[registry.plant_types["stem"][plants["species"]] > 0]
    standing = standing[_are_near(standing["place"], near)]
    for species in np.unique(standing["species"]).tolist():
        own = standing[standing["species"] == species]
        heights = _stepped(own["grown"]) * own["height"]
        rows = np.column_stack([own["place"], heights, own["rotation"]])
        found += solids_of_hulls(stem_hulls(registry.species[species].founder), rows)
    dead = animals[(animals["death"] > 0) & ~animals["near"] & (animals["element"] == LAND) & (animals["meat"] > 0)]
    for carcass in dead[_are_near(dead["place"], near)]:
        rear, front, radius = registry.body_types["room"][carcass["body_type"]] * carcass["scale"]
        x, y, _ = carcass["place"]
        mound = MOUND * (radius, front - rear, FLATTENED * radius) + (0, (front + rear) / 2, 0)
        found += solids_of_hulls([mound], np.array([(x, y, ground.height_at(x, y), 1, carcass["heading"])]))
    return joined(found)


def _stepped(shares: Array) -> Array:
    stepped: Array = np.ceil(shares / GROWTH_STEP) * GROWTH_STEP
    return stepped


def _are_near(places: Array, near: Table) -> Array:
    """The rows of the places that some near animal can meet. A box round them all rules most out."""
    reach = REACH * near["size"] + np.abs(near["speed"])
    low, high = (
        (near["place"][:, :2] - reach[:, None]).min(0, initial=np.inf),
        (near["place"][:, :2] + reach[:, None]).max(0, initial=-np.inf),
    )
    rows = np.flatnonzero(((places[:, :2] > low) & (places[:, :2] < high)).all(1))
    within: Array = rows[(np.linalg.norm(places[rows, None, :2] - near["place"][:, :2], axis=2) < reach).any(1)]
    return within
