"""Drawing a sandbox's plants. A species has one model, which the shader changes by each plant's own genes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from game.crater.instancing import InstancedModel
from game.crater.models import DetailLevel, SceneryModel, plant_model
from game.crater.scenery import Scenery
from game.ecosystem.genes.genome import COLOUR, FRUIT, HEIGHT, LEAVES, POISON, THORNS
from game.ecosystem.genes.plant_expression import THORN_COLOUR, WARNING, showing
from game.ecosystem.sandbox import Sandbox
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits.plant_edits import flowers
from oe.blueprint.parameters import rgb
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.botany.growth import grow_plants
from oe.core.arrays import Array, Table
from oe.geometry.frames import lengths, unit
from oe.mesh.coverings.plant_lod import low_poly_plant
from oe.render.uploads import vertex_table

TRIANGLES = (130, 3000)  # of a plant, from afar and from near
THORN_COUNTS, THORN_WIDTHS = (26, 150), (0.16, 0.07)  # The same way. A width is in the thorn's length.
THORN_LENGTH = 0.42  # at its longest, in the crown's radius
BROWSED = 0.55  # How brown a plant with no leaves is.
LEAF, BLOOM, THORN = 1, 2, 3  # What a vertex is part of, as `flora.vert` knows them. Wood is 0.
MOST_ENLARGED = 2.5  # Where only some of the fruit is drawn, it is drawn larger, by up to this.


@dataclass
class PlantGroup:
    stand: InstancedModel
    rows: Array
    height: float


class PlantRenderer:
    def __init__(self, scenery: Scenery) -> None:
        self._scenery, self._groups = scenery, dict[Blueprint, PlantGroup]()

    def show(self, sandbox: Sandbox) -> None:
        plants, founders = sandbox.plants, [species.founder for species in sandbox.registry.species]
        rooted = dict.fromkeys(founder for founder in founders if founder.is_rooted)
        for plant in self._groups.keys() - rooted:
            self._groups.pop(plant).stand.root.remove_node()
        rows = _instance_rows(plants, sandbox.registry.plant_types)
        for plant in rooted:
            numbers = [k for k, founder in enumerate(founders) if founder == plant]  # ashore, and in water
            if plant not in self._groups:
                height = float(sandbox.registry.plant_types["height"][numbers[0]])
                self._groups[plant] = PlantGroup(self._scenery.add_stand(model_of(plant), varied=True), rows, height)
            self._groups[plant].rows = rows[np.isin(plants["species"], numbers)]
        self._scenery.planted = [(group.stand, group) for group in self._groups.values()]

    def close(self) -> None:
        self._scenery.planted = []
        for group in self._groups.values():
            group.stand.root.remove_node()


@lru_cache(maxsize=16)
def model_of(plant: Blueprint) -> SceneryModel:
    """Its model has thorns, which the shader shrinks to nothing on a plant that has none."""
    model, height = plant_model(plant, TRIANGLES, solid_crown=False), grow(plant)[BODIES]["high"][0, 2]
    growths, levels = [growth for growth in grow_plants(plant) if not growth.buried], []
    blooms = sum(len(pieces.sizes) for growth in growths for _, pieces in growth.shapes)
    for k, (vertices, triangles) in enumerate(model.levels):
        wood, leaves, _ = low_poly_plant(growths, TRIANGLES[k], cut_out=bool(k))
        lifts = np.concatenate([wood.vertices["lift"], leaves.vertices["lift"]]) / height
        seats, is_bloom = vertices["vertex"] - lifts, np.zeros(len(lifts), bool)
        is_bloom[: len(wood.vertices)] = wood.vertices["lift"].any(1) & flowers(plant)
        pieces = np.r_[0, np.cumsum(lengths(np.diff(seats, axis=0))[:, 0] > 1e-4)]  # The vertices of each are adjacent.
        lifts[is_bloom] *= min(np.sqrt(blooms / max(len(np.unique(pieces[is_bloom])), 1)), MOST_ENLARGED)
        kinds = BLOOM * is_bloom + (np.arange(len(lifts)) >= len(wood.vertices)) * (LEAF + pieces * 0.618 % 1 * 0.99)
        columns = {name: vertices[name] for name in vertices.dtype.names or ()} | {"vertex": seats + lifts}
        own = vertex_table(**columns, organ=np.column_stack([lifts, kinds]))
        thorns = _thorns(own, THORN_COUNTS[k], THORN_WIDTHS[k])
        more = len(own) + np.arange(len(thorns)).reshape(-1, 3)
        levels.append(DetailLevel(np.concatenate([own, thorns]), np.vstack([triangles, more])))
    return model._replace(levels=levels)


def _thorns(vertices: Table, count: int, width: float) -> Table:
    """Three vertices for each face of some spikes, which stand out of the outer part of a crown."""
    if not len(vertices):
        return vertices
    seats = vertices["vertex"] - vertices["organ"][:, :3]
    middle = np.median(seats, axis=0)
    away, rng = lengths(seats - middle)[:, 0], np.random.default_rng(0)
    roots = rng.choice(np.flatnonzero(away >= np.quantile(away, 0.4)), count)
    ways = unit(unit(seats[roots] - middle) + rng.normal(0, 0.3, (count, 3)) + (0, 0, 0.3))
    across = unit(np.cross(ways, rng.normal(size=(count, 3))))
    sides = np.stack([across, np.cross(ways, across)], axis=1) * width  # Each is two crossed triangles.
    offsets = np.stack([sides, -sides, ways[:, None].repeat(2, 1)], axis=2) * THORN_LENGTH * np.median(away[roots])
    thorns: Table = vertices[roots].repeat(6)
    thorns["organ"][:, :3], thorns["organ"][:, 3] = offsets.reshape(-1, 3), THORN
    thorns["vertex"], thorns["normal"] = seats[roots].repeat(6, 0) + thorns["organ"][:, :3], ways.repeat(6, 0)
    thorns["paint"][:, :3], thorns["leaf"] = np.square(rgb(THORN_COLOUR)), -1
    return thorns


def _instance_rows(plants: Table, plant_types: Table) -> Array:
    """A row for each plant, as `flora.vert` takes it."""
    genes, brown = plants["genes"], np.maximum(plants["withered"], BROWSED * (1 - plants["leaves"]))
    sizes = (
        plant_types["height"][plants["species"]] * genes[:, HEIGHT] * plants["grown"] * (0.8 + 0.2 * plants["leaves"])
    )
    scales = np.sqrt(genes[:, LEAVES]), genes[:, FRUIT], showing(genes[:, THORNS])
    dyes = genes[:, COLOUR], np.tile(WARNING, (len(plants), 1)), showing(genes[:, POISON])
    return np.column_stack(
        [plants["place"], sizes, plants["rotation"], brown, np.zeros((len(plants), 2)), *scales, *dyes]
    )
