"""For `SelfCollision`: which of a creature's own links may touch before the next tick."""

from oe.core.arrays import Array, Table
from oe.core.compiler import kernel, system
from oe.core.transforms import carried
from oe.core.vectors import Row, dot, minus, norm, of, plus, store
from oe.geometry.encounters import nearest_shares, point_at

SPARE, LEAD, SWERVE = 0.6, 2.5, 0.4  # A gap counts as less by this many radii, ticks of closing, and ticks of motion.
WET = 0.05  # of its volume
TANGLED = 0.5  # A pair that is found this many radii into each other is left to part, rather than be flung apart.
LINGERING = 12  # ticks for which a pair stays solid once it has parted


@system
def find_near_pairs(
    most_caution: float,
    nows: Table,
    walks: Table,
    links: Table,
    hulls: Table,
    sightings: Table,
    pairs: Table,
    countdowns: Array,
    are_solid: Array,
) -> bool:
    """Count each pair of links down, or start it again if it is near. Returns whether any is unlike `are_solid`.

    Each table has only the creature's own rows, and references are counted from the first of them.

    No pair is solid in a jump, when a leaper folds its thighs through where its head is. Nor is any in a walk past
    `most_caution`, which is for a biped: it catches a stumble with a step through its other leg, and has no other way.
    Nor is any in water, where strokes are not planned round other limbs, and would jam.
    """
    origin = carried(links[0], of(links[0].centre))
    for row in range(len(hulls)):
        _sight(hulls[row], sightings[row], links[hulls[row].link], origin)
    is_stumbling = walks[0].caution > most_caution and not walks[0].racing
    is_let_off = is_stumbling or walks[0].jump_time > 0 or nows[0].wet > WET
    for k in range(len(countdowns)):
        countdowns[k] = 0 if is_let_off else max(countdowns[k] - 1, 0)
    for pair in pairs[: 0 if is_let_off else len(pairs)]:
        one, other, k = sightings[pair.hulls[0]], sightings[pair.hulls[1]], pair.link_pair
        apart = minus(of(one.middle), of(other.middle))
        if dot(apart, apart) < (one.bound + other.bound) ** 2 and countdowns[k] >= 0:
            gap, coming = _gaps(hulls[pair.hulls[0]], one, hulls[pair.hulls[1]], other)
            if gap < -TANGLED and not are_solid[k]:
                countdowns[k] = -1
            elif coming < SPARE:
                countdowns[k] = LINGERING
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
def _gaps(hull: Row, one: Row, other_hull: Row, other: Row) -> tuple[float, float]:
    """In the thinner one's radius: the gap between two hulls, and the least that it may soon be."""
    s, t = nearest_shares(one.ends, hull.radii, other.ends, other_hull.radii)
    radius = hull.radii[0] + s * (hull.radii[1] - hull.radii[0])
    other_radius = other_hull.radii[0] + t * (other_hull.radii[1] - other_hull.radii[0])
    apart = minus(point_at(one.ends, s), point_at(other.ends, t))
    moved = plus(point_at(one.moved, s), point_at(other.moved, t), -1.0)
    closing = max(-dot(moved, apart) / (norm(apart) + 1e-30), 0.0)
    gap, thinner = norm(apart) - radius - other_radius, min(radius, other_radius)
    return gap / thinner, (gap - LEAD * closing - SWERVE * norm(moved)) / thinner
