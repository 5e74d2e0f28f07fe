"""The exact mass and outline of the links of a block creature."""

import numpy as np

from oe.body.components import BLOCKS, BODIES, BONES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.solids import BOX, CYLINDER, SPHERE, rounding

SPREADS = {BOX: (1 / 3, 1 / 3, 1 / 3), SPHERE: (1 / 5, 1 / 5, 1 / 5), CYLINDER: (1 / 4, 1 / 3, 1 / 4)}  # of half²
CYLINDER_EDGES = 24


def weigh_blocks(world: World) -> None:
    """Give each rigid link its exact mass, in place of the estimate from the cone that stands in for it."""
    blocks, bones, body = world[BLOCKS], world[BONES], world[BODIES]
    if not len(blocks):
        return
    own = blocks["bone"]
    bones["mass"][own] = bones["lean_mass"][own] = blocks["mass"]
    bones["volume"][own], bones["centre"][own] = blocks["volume"], blocks["start"]
    spreads = np.array([SPREADS[form] for form in blocks["form"].tolist()]) * blocks["half_size"] ** 2
    bones["spread"][own] = (blocks["frame"] ** 2 @ spreads[..., None])[..., 0]
    body["mass"], body["volume"] = bones["mass"].sum(), bones["volume"].sum()
    body["centre"] = bones["mass"] @ bones["centre"] / body["mass"]


def block_edges(block: Table) -> tuple[Array, float]:
    """(n, 2, 3) line segments and a radius. The block is the hull of all points within that radius of them."""
    half, radius = block["half_size"], rounding(int(block["form"]), block["half_size"])
    turns = np.arange(CYLINDER_EDGES) * 2 * np.pi / CYLINDER_EDGES
    section = {
        BOX: np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]),
        SPHERE: np.zeros((1, 2)),
        CYLINDER: np.column_stack([np.cos(turns), np.sin(turns)]),
    }[int(block["form"])]
    ends = np.stack([np.insert(section, 1, end, axis=1) for end in (-1, 1)], axis=1) * (half - radius)
    return ends @ block["frame"].T + block["start"], radius


def block_outlines(blocks: Table) -> list[Array]:
    """For each block, points whose hull is nearly the block and whose bounding box is exactly the block's."""
    ways = np.vstack([np.eye(3), -np.eye(3)])
    return [(ends.reshape(-1, 1, 3) + radius * ways).reshape(-1, 3) for ends, radius in map(block_edges, blocks)]
