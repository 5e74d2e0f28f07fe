"""For `SelfCollision`: which of a creature's own links may touch before the next tick."""

from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried
from oe.core.vectors import Row, dot, minus, norm, of, plus, store
from oe.geometry.encounters import nearest_shares, point_at

SPARE, LEAD, SWERVE = 0.6, 2.5, 0.4  # A gap counts as less by this many radii, ticks of closing, and ticks of motion.
LINGERING = 12  # ticks for which a pair stays solid once it has parted


@system
def find_near_pairs(
    links: Table, hulls: Table, sightings: Table, pairs: Table, countdowns: Array, are_solid: Array
) -> bool:
    """Count each pair of links down, or start it again if it is near. Returns whether any is unlike `are_solid`.

    Every reference in these tables is counted from the creature's first row.
    """
    origin = carried(links[0], of(links[0].centre))
    for row in range(len(hulls)):
        _sight(hulls[row], sightings[row], links[hulls[row].link], origin)
    for k in range(len(countdowns)):
        countdowns[k] = max(countdowns[k] - 1, 0)
    for pair in pairs:
        one, other = sightings[pair.hulls[0]], sightings[pair.hulls[1]]
        apart = minus(of(one.middle), of(other.middle))
        if dot(apart, apart) < (one.bound + other.bound) ** 2 and countdowns[pair.link_pair] < LINGERING // 2:
            if _is_near(hulls[pair.hulls[0]], one, hulls[pair.hulls[1]], other):
                countdowns[pair.link_pair] = LINGERING
    changed = False
    for k in range(len(countdowns)):
        changed |= (countdowns[k] > 0) != are_solid[k]
    return changed


@kernel
def _sight(hull: Row, sighting: Row, link: Row, origin: tuple[float, float, float]) -> None:
    travel = 0.0
    for end in range(2):
        now = minus(carried(link, of(hull.ends[end])), origin)
        store(sighting.moved[end], minus(now, of(sighting.ends[end])))
        store(sighting.ends[end], now)
        travel = max(travel, dot(of(sighting.moved[end]), of(sighting.moved[end])))
    store(sighting.middle, point_at(sighting.ends, 0.5))
    half = norm(minus(of(sighting.ends[0]), of(sighting.middle)))
    sighting.bound = half + (1 + SPARE / 2) * max(hull.radii[0], hull.radii[1]) + (LEAD + SWERVE) * travel**0.5


@kernel
def _is_near(hull: Row, one: Row, other_hull: Row, other: Row) -> bool:
    s, t = nearest_shares(one.ends, hull.radii, other.ends, other_hull.radii)
    radius = hull.radii[0] + s * (hull.radii[1] - hull.radii[0])
    other_radius = other_hull.radii[0] + t * (other_hull.radii[1] - other_hull.radii[0])
    apart = minus(point_at(one.ends, s), point_at(other.ends, t))
    moved = plus(point_at(one.moved, s), point_at(other.moved, t), -1.0)
    closing = max(-dot(moved, apart) / (norm(apart) + 1e-30), 0.0)
    gap = norm(apart) - radius - other_radius
    return bool(gap < SPARE * min(radius, other_radius) + LEAD * closing + SWERVE * norm(moved))
