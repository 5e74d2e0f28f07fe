"""The tables with which a walker keeps its limbs apart."""

from functools import partial
from itertools import permutations

import numpy as np

from oe.body.components import AXES, LEGS, LINKS
from oe.body.rig import carried_links
from oe.body.self_collision import COLLIDING_PAIRS, HULLS
from oe.control.components import BACK, HABITS, STEPS
from oe.control.mover import BUILDS
from oe.control.walks import Gait
from oe.core.arrays import Array
from oe.core.world import Column, Component, World, boolean, integer, reference, vector

SPRAWLING = 0.6  # A foot that is this far out from its hip, against its drop, has no room for another to pass it.
STAGGERED = 0.3  # Hips that differ by this many foot widths show which of two legs is the outer.
WALKING_TRACK, WIDEST = 1.75, 1.15  # The least track, against a lane's gap, up to this much of that as sculpted.
STUMBLING = 0.5  # A walker with more `caution` or `roughness` than this puts its feet wherever it must.

CLEARANCES = Component(  # One row for each creature with legs.
    "clearances",
    first_pair=reference("yielding_pairs", "The first of its pairs of hulls"),
    pair_count=integer("How many it has"),
    first_hull=reference("hulls", "The first of its hulls"),
    hull_count=integer("How many it has"),
)
YIELDING_PAIRS = Component(  # The colliding pairs in which a neck, a tail or an arm can give way.
    "yielding_pairs",
    hulls=reference("hulls", "The two hulls", (2,)),
    rest_gap=Column("Between them, as sculpted", "m"),
)
LINK_MOTIONS = Component(  # One row for each row of the links table. Motion is against the creature's first link.
    "link_motions",
    first_axis=reference("axes", "The first axis of its joint"),
    axis_count=integer("How many axes that joint has"),
    yields=boolean("Whether that joint gives way: it is in neither a leg nor the back"),
    spin=vector("Now: that which the controllers ask for", "rad/s"),
    velocity=vector("Now: the same for the point of it that is at the centre of mass", "m/s"),
)
SWEEPS = Component(  # One row for each row of the hulls table.
    "sweeps",
    ends=Column("Now: its spheres' centres, from the centre of mass", "m", (2, 3)),
    low=vector("Now: the low corner of a box round all the room that it is about to pass through", "m"),
    high=vector("Now: the high corner", "m"),
)
LANES = Component(  # Two legs that must keep their order: side by side, or in file.
    "lanes",
    legs=reference("legs", "The one that keeps to the left or behind, and the other", (2,)),
    in_file=boolean("Whether one keeps behind the other, rather than to its left"),
    gap=Column("How far apart their tips must be that way", "m"),
    abreast=Column("That matters only while they are this near the other way", "m"),
    applies=Column("Whether it does so at a walk, and in a run", shape=(2,), dtype=np.int8),
)


def add_clearance(world: World) -> None:
    """Add these tables to a World that holds one rigged creature, which has its stance."""
    links, axes, hulls = world[LINKS], world[AXES], world[HULLS]
    counts = np.bincount(axes["link"], minlength=len(links))
    motions = world.add(LINK_MOTIONS, 0, len(links), first_axis=counts.cumsum() - counts, axis_count=counts)
    motions["yields"][axes["link"]] = (axes["leg"] < 0) & (world[HABITS]["stretch"] != BACK)
    world.add(SWEEPS, 0, len(hulls))
    if len(world[LEGS]):
        sides = carried_links(world)[motions["yields"]][:, hulls["link"][world[COLLIDING_PAIRS]["hulls"]]]
        pairs = world[COLLIDING_PAIRS][(sides[..., 0] != sides[..., 1]).any(0)]
        world.add(YIELDING_PAIRS, 0, len(pairs), hulls=pairs["hulls"], rest_gap=pairs["rest_gap"])
        world.add(CLEARANCES, 0, 1, first_pair=0, pair_count=len(pairs), first_hull=0, hull_count=len(hulls))
        _add_lanes(world)


def _add_lanes(world: World) -> None:
    """Twins keep to their own sides. The legs of one side keep in file, unless four upright ones are running."""
    legs, steps = world[LEGS], world[STEPS]
    sizes = np.array([_foot_size(world, row) for row in range(len(legs))])
    out = np.abs(steps["neutral"][:, 0]) - np.abs(steps["hip_offset"][:, 0])
    upright = out < SPRAWLING * (legs["hip"] - legs["support"])[:, 2]
    for pair in permutations(np.flatnonzero(legs["limb_axes"]).tolist(), 2):
        (one, other), (width, length) = legs[list(pair)], sizes[list(pair)].sum(0)
        are_upright = upright[list(pair)].all()
        add = partial(world.add, LANES, 0, 1, legs=pair, gap=width, abreast=length, applies=(1, 1))
        if (one["side"], other["side"], one["rank"]) == (-1, 1, other["rank"]) and are_upright:
            # A lifted foot passes over its twin's toes, and has only to miss the shin.
            shin = world[HULLS]["radii"][world[HULLS]["link"] == one["tip_link"], 1]
            add(gap=width / 2 + shin.min(initial=width / 2))
        if not one["side"] or (one["side"], one["rank"]) != (other["side"], other["rank"] + 1):
            continue
        overtakes = are_upright and len(legs) == 4
        gap = min(length, np.diff(steps["neutral"][list(pair), 1])[0])
        add(in_file=True, gap=gap, abreast=width if are_upright else one["reach"], applies=(1, not overtakes))
        if overtakes:
            wider_ahead = one["side"] * (other["hip"][0] - one["hip"][0]) > STAGGERED * width
            add(legs=pair if wider_ahead == (one["side"] > 0) else pair[::-1], applies=(0, 1))


def let_limbs_pass(world: World) -> None:
    """For movement that was made for limbs that pass through each other, and cannot be planned round them."""
    for component in (COLLIDING_PAIRS, YIELDING_PAIRS, CLEARANCES, LANES):
        world.clear(component)


def widen_walk(world: World) -> None:
    """A foot that must swing wide at every step wastes work and upsets the body, so twins walk far enough apart."""
    lanes, widths = world[LANES], world[BUILDS]["gaits"][0, :, Gait._fields.index("width")]
    twins = lanes[world[LEGS]["side"][lanes["legs"]].sum(1) == 0]
    tracks = np.ptp(world[STEPS]["neutral"][twins["legs"], 0], axis=1)
    np.maximum(widths, min((WALKING_TRACK * twins["gap"] / (tracks + 1e-9)).max(initial=0), WIDEST), out=widths)


def _foot_size(world: World, row: int) -> Array:
    """How far a leg's foot and the bottom of its shin stand out from its tip: across, and along."""
    leg, hulls = world[LEGS][row], world[HULLS]
    own = hulls[np.isin(hulls["link"], (leg["tip_link"], leg["foot_link"]))]
    offsets, radii = (own["ends"] - leg["tip"]).reshape(-1, 3), own["radii"].reshape(-1, 1)
    low = offsets[:, 2] < 2 * radii[:, 0]
    size: Array = (np.abs(offsets[low, :2]) + radii[low]).max(0, initial=0)
    return size
