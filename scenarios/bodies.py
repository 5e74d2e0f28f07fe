"""Small creatures and grounds for the tests, and ways to measure them."""

from functools import cache
from pathlib import Path

import numpy as np

from oe.blueprint import edits
from oe.blueprint.edits import placing
from oe.blueprint.formats import creature_file
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Organ, Spine
from oe.body.components import BODIES, CONES, LOBES
from oe.core import folders
from oe.geometry import cones
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY
from oe.habitat.landscape import Landscape
from oe.mods.catalogue import load_catalogue
from oe.physiology.fit import fit_organs
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged

CATALOGUE = load_catalogue()
ANIMALS = [name for name in CATALOGUE.starters if isinstance(CATALOGUE.creature(name).root, Spine)]
FLAT = Landscape.bare(Heightfield(np.zeros((65, 65)), 4.0))

ZOO = Path(__file__).with_name("zoo")  # Animals as players make them: a little careless, and not tuned to move well.
ZOO_SWIMMERS = ("dolphin", "jellyfish", "squid")
ZOO_WALKERS = sorted(path.stem for path in ZOO.glob("*.creature") if path.stem not in ZOO_SWIMMERS)
STARTER_WALKERS = ("ant", "beetle", "elephant", "human", "mouse", "raptor", "strider", "walking-garden")
WALKERS = (*ZOO_WALKERS, *STARTER_WALKERS)
EXAMPLE_MOD = folders.shipped("models") / "example"


@cache
def animal(name):
    """One of the zoo, or a starter."""
    path = ZOO / f"{name}.creature"
    return creature_file.load(path) if path.exists() else CATALOGUE.creature(name)


def drop(blueprint, item_id, parent=1, at=0.5, offset=(1, 0, -0.2)):
    """Returns the blueprint with a catalogue item on it, and the id of the item's root."""
    item = load_catalogue().items[item_id] if ":" in item_id else CATALOGUE.items[f"base:{item_id}"]
    point = lay_out(blueprint).rails[parent].site(at, np.array(offset, dtype=float)).position
    return placing.attach(blueprint, item.pieces, parent, point, item.fit)


@cache
def four_legged():
    blueprint, _ = drop(edits.new_creature(), "leg", at=0.33)
    return drop(blueprint, "foreleg", at=0.72)[0]


def of_kind(blueprint, kind):
    return [part for part in blueprint.parts if isinstance(part, kind)]


def on_flat(blueprint, conditions=DRY, refinement=1, needs=True, **placement):
    """A body with no organs is given some."""
    blueprint = blueprint if of_kind(blueprint, Organ) else fit_organs(blueprint)
    simulation = LandscapeSimulation([(rigged(blueprint), Placement(**placement))], FLAT, conditions, refinement)
    simulation.set_needs(needs)
    return simulation


def piece_count(mesh):
    """How many separate surfaces a mesh has."""
    labels = np.arange(len(mesh.vertices))
    while True:
        merged = labels.copy()
        np.minimum.at(merged, mesh.triangles.ravel(), np.repeat(labels[mesh.triangles].min(1), 3))
        merged = merged[merged]
        if (merged == labels).all():
            return len(np.unique(labels))
        labels = merged


def loosest_lobe(world):
    """How far the worst-attached mass of flesh is from its parent's, as a share of the body's size."""
    flesh, worst = world[CONES], 0.0
    for row, lobe in enumerate(world[LOBES][1:], 1):
        own, parent = flesh[flesh["lobe"] == row], flesh[flesh["lobe"] == lobe["parent"]]
        gaps = []
        for a, b in ((own, parent), (parent, own)):
            reach = (a["radii"] * np.maximum(a["squash"].max(1, keepdims=True), 1)).ravel()
            gaps.append((cones.distances(b, cones.ends(a).reshape(-1, 3)) - reach).min())
        worst = max(worst, min(gaps))
    return worst / np.linalg.norm(world[BODIES]["high"] - world[BODIES]["low"])


def enclosed_volume(mesh):
    a, b, c = mesh.vertices["vertex"][mesh.triangles.T].astype(float)
    return (np.cross(a, b) * c).sum() / 6
