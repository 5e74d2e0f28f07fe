"""Growing roots and mycelium."""

import numpy as np

from oe.blueprint.parts import Ground
from oe.botany.shoots import GOLDEN, UP, GrowthSites, Tubes, grow_shoots, radial_directions, sites_on
from oe.core.arrays import Array

ROOT, THREAD = "#a88860", "#ece6d8"
MAIN_ROOTS, MOST_FEET = 9, 6


def grow_roots(ground: Ground, feet: Array, rng: np.random.Generator) -> list[Tubes]:
    """Grow roots that fill the ground's depth and spread. `feet` has the position and girth of each stem."""
    feet, fungal = feet[:MOST_FEET], ground.threads == "mycelium"
    count, zeros = MAIN_ROOTS * len(feet), np.zeros(MAIN_ROOTS * len(feet))
    axes, rank = np.tile(-UP, (count, 1)), np.arange(count) % MAIN_ROOTS
    radials = radial_directions(axes, GOLDEN * np.arange(count))
    seats = GrowthSites(0 * axes, axes, radials, zeros, zeros, zeros + 1, np.arange(count))
    girths = np.full(count, 0.006 * ground.spread) if fungal else 0.62 * feet[:, 3].repeat(MAIN_ROOTS)
    found = _forking(seats, seats.ways(1.35 * (rank / (MAIN_ROOTS - 1)) ** 0.4), girths, 5 if fungal else 4, rng)
    every = np.vstack([tubes.points.reshape(-1, 3) for tubes in found])
    out, down = ground.spread / np.linalg.norm(every[:, :2], axis=1).max(), ground.depth / -every[:, 2].min()
    roots = []
    for tubes in found:
        points = np.minimum(tubes.points * (out, out, down), (np.inf, np.inf, 0))
        points = points + feet[tubes.anchors // MAIN_ROOTS, None, :3]
        roots.append(tubes._replace(points=points, anchors=0 * tubes.anchors, tint=THREAD if fungal else ROOT))
    return roots


def threads_over(seats: GrowthSites, sizes: Array, tint: str, rng: np.random.Generator) -> list[Tubes]:
    """Grow a star of mycelium at each site, lying flat on the surface there."""
    stars, sizes = seats.only(np.arange(len(sizes))[:40].repeat(6)), sizes[:40].repeat(6)
    on_stem = np.isfinite(stars.girths)[:, None]
    normals = np.where(on_stem, stars.radials, stars.axes)
    own = stars._replace(points=0 * normals, scales=np.ones_like(sizes), anchors=np.arange(len(sizes)))
    found = []
    for tubes in _forking(own, radial_directions(normals, 1.05 * np.arange(len(sizes))), 0.02 * sizes, 3, rng, 2):
        star, normal, size = stars.only(tubes.anchors), normals[tubes.anchors, None], sizes[tubes.anchors, None, None]
        flat = (tubes.points - normal * (tubes.points * normal).sum(2, keepdims=True)) * size * 0.6
        points, girths = star.points[:, None] + flat + 0.06 * size * normal, star.girths[:, None, None]
        if on_stem.all():  # Round the stem, rather than off at a tangent.
            axes = star.axes[:, None]
            spokes = 0.8 * girths * normal + flat - axes * (flat * axes).sum(2, keepdims=True)
            wrapped = spokes * (1.03 * girths / np.linalg.norm(spokes, axis=2, keepdims=True))
            points = star.points[:, None] + flat + 0.8 * girths * normal - spokes + wrapped - 0.8 * girths * normal
        sways = star.sways[:, None] + 0 * tubes.sways
        found.append(tubes._replace(points=points, sways=sways, anchors=star.anchors, tint=tint))
    return found


def _forking(
    seats: GrowthSites, ways: Array, girths: Array, each: int, rng: np.random.Generator, levels: int = 3
) -> list[Tubes]:
    """Grow threads about 1 long, which fork `each` ways at each level."""
    found = []
    for level in range(levels):
        along = np.linspace(0, 1, 8 - 2 * level)
        points = grow_shoots(seats, ways, seats.scales, len(along), 0.25, 0.9, rng)
        tapered = np.outer(girths, (1 - 0.93 * along) ** 1.3)
        found.append(Tubes(points, tapered, 0 * points[..., 0], seats.anchors, ROOT))
        turns = rng.random((len(points), each)) * 2 * np.pi
        seats = sites_on(found[-1], np.linspace(0.25, 0.9, each), turns, 0.42 * seats.scales)
        ways, girths = seats.ways(0.8), 0.7 * seats.girths
    return found
