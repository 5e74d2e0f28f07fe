"""Which of a creature's own links collide with each other, and how far apart their colliders are."""

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import AXES, BONES, COLLIDERS, LEGS, LINKS
from oe.body.reduction import hip_vertebrae
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, Column, Component, World, reference

TOUCHING = 1.0  # Colliders that were sculpted nearer than this, in the thinner one's radius, are one mass of flesh.
BARE_KNEE, MOST_BARED = 3.0, 0.9  # in the shin's radius, and as a share of its length
SAMPLES, REFINEMENTS = 7, 3  # in the search for the nearest points of two round cones

HULLS = (
    Component(  # What Bullet is given: one row for each row of the colliders table, cut short where a knee sinks in.
        "hulls",
        **{name: column for name, column in COLLIDERS.columns.items() if name != "entity"},
    )
)
COLLIDING_PAIRS = Component(  # Every two hulls, unless their links are jointed or were sculpted touching.
    "colliding_pairs",
    hulls=reference("hulls", "The two hulls", (2,)),
    rest_gap=Column("Between them, as sculpted", "m"),
)


def add_self_collision(world: World) -> None:
    """Fill these tables, for the one creature in a World that has its colliders."""
    colliders = world[COLLIDERS]
    hulls = world.add(HULLS, 0, len(colliders), **{name: colliders[name] for name in HULLS.columns})
    pairs = np.column_stack(np.triu_indices(len(hulls), 1))
    links = hulls["link"][pairs]
    gaps, thinner = cone_gaps(hulls["ends"][pairs], hulls["radii"][pairs])
    exempt = _exemptions(world, links[gaps < TOUCHING * thinner])
    for leg in world[LEGS]:
        _bare_knee(world, leg)
    colliding = ~exempt[tuple(links.T)]
    world.add(COLLIDING_PAIRS, 0, int(colliding.sum()), hulls=pairs[colliding], rest_gap=gaps[colliding])


def _exemptions(world: World, touching: Array) -> Array:
    """[a, b]: whether two links ignore each other."""
    exempt = np.eye(len(world[LINKS]), dtype=bool)
    exempt[tuple(touching.T)] = True
    for link in np.unique(world[HULLS]["link"]):
        if (above := _solid_parent(world, link)) != NO_ROW:
            exempt[link, above] = True
    for leg in range(len(world[LEGS])):  # A leg may fold flat on itself, as far as its joints' stops allow.
        own = world[AXES]["link"][world[AXES]["leg"] == leg]
        exempt[np.ix_(own, own)] = True
    tentacles = np.flatnonzero(world[LINKS]["role"] == Role.TENTACLE.value)
    exempt[np.ix_(tentacles, tentacles)] = True  # Each is a few stiff links, which would jam where soft arms slide.
    if len(world[LEGS]):
        _exempt_under_the_skin(world, exempt)
    both_ways: Array = exempt | exempt.T
    return both_ways


def _exempt_under_the_skin(world: World, exempt: Array) -> None:
    """What is sunk in the trunk anywhere may slide along all of it, and a thigh may come up under an armpit."""
    links, axes, hips = world[LINKS], world[AXES], world[BONES]["link"][hip_vertebrae(world)]
    trunk, is_spine = np.arange(hips.min(), hips.max() + 1), links["role"] == Role.SPINE.value
    exempt |= exempt.T.copy()
    exempt[np.ix_(exempt[:, trunk].any(1), trunk)] = True
    is_upper_arm = (links["role"] == Role.LIMB.value) & is_spine[links["parent"]]
    is_upper_arm[axes["link"][axes["leg"] != NO_ROW]] = False
    for chain in (_leg_links(world, leg) for leg in world[LEGS]):
        exempt[chain[:1]] |= is_upper_arm
        if len(chain) > 2:  # In a leg of three bones, two lie in the flank.
            exempt[chain[1]] |= exempt[chain[0]] & is_spine


def _solid_parent(world: World, link: int) -> int:
    """The nearest link above this one that has a hull. A link that only twists has none."""
    above = int(world[LINKS]["parent"][link])
    return above if above == NO_ROW or above in world[HULLS]["link"] else _solid_parent(world, above)


def _leg_links(world: World, leg: Table) -> Array:
    """Those with a hull, from the hip down to the ankle."""
    links: Array = np.intersect1d(world[AXES]["link"][leg["axes"][: leg["limb_axes"]]], world[HULLS]["link"])
    return links


def _bare_knee(world: World, leg: Table) -> None:
    """A thigh is sunk in the flank, and takes the knee in with it. So the shin's hull starts below the knee.

    The thigh's own hull ends in the knee, and the gap between the two is too narrow for another limb.
    """
    hulls, chain = world[HULLS], _leg_links(world, leg)
    for row in np.flatnonzero(np.isin(hulls["link"], chain[1:2]) & (hulls["block"] == NO_ROW)):
        ends, radii = hulls["ends"][row], hulls["radii"][row]
        near, far = np.linalg.norm(ends - world[LINKS]["pivot"][chain[1]], axis=1)
        share = np.clip((BARE_KNEE * radii.max() - near) / (far - near), 0, MOST_BARED) if far > near else 0.0
        ends[0], radii[0] = ends[0] + share * (ends[1] - ends[0]), radii[0] + share * (radii[1] - radii[0])


def posed_ends(world: World, poses: Array) -> Array:
    """(..., hulls, 2, 3): the centres of every hull's spheres, for links' poses of shape (..., links, 4, 4)."""
    own = world[HULLS]["link"]
    arms = world[HULLS]["ends"] - world[LINKS]["centre"][own, None]
    ends: Array = arms @ poses[..., own, :3, :3] + poses[..., own, 3:, :3]
    return ends


def cone_gaps(ends: Array, radii: Array) -> tuple[Array, Array]:
    """For n pairs of round cones, with `ends` (n, 2, 2, 3) and `radii` (n, 2, 2), two arrays of n lengths.

    The first is the gap between the two, which is negative if they overlap. The second is the thinner one's radius
    where they are nearest.
    """
    shares = np.broadcast_to(np.linspace(0, 1, SAMPLES), (len(ends), SAMPLES))
    for _ in range(REFINEMENTS):
        one, one_radius = _spheres(ends[:, 0], radii[:, 0], shares)
        other, other_radius = _spheres(ends[:, 1], radii[:, 1], _nearest_shares(ends[:, 1], radii[:, 1], one))
        shares = _nearest_shares(ends[:, 0], radii[:, 0], other)
    gaps = np.linalg.norm(one - other, axis=2) - one_radius - other_radius
    best = np.arange(len(ends)), gaps.argmin(1)
    return gaps[best], np.minimum(one_radius, other_radius)[best]


def _spheres(ends: Array, radii: Array, shares: Array) -> tuple[Array, Array]:
    """The centres and radii of the spheres at these shares of the way along each cone."""
    return ends[:, :1] + shares[..., None] * np.diff(ends, axis=1), radii[:, :1] + shares * np.diff(radii)


def _nearest_shares(ends: Array, radii: Array, points: Array) -> Array:
    """How far along each cone the sphere is whose surface is nearest to each of its points."""
    axis, offsets = np.diff(ends, axis=1), points - ends[:, :1]
    length = np.linalg.norm(axis, axis=2) + 1e-12
    along = (offsets * axis).sum(2) / length
    aside = np.sqrt(np.maximum((offsets**2).sum(2) - along**2, 0))
    taper = (np.diff(radii) / length).clip(-0.999, 0.999)
    shares: Array = ((along + aside * taper / np.sqrt(1 - taper**2)) / length).clip(0, 1)
    return shares
