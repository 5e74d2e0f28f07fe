"""All the plants and fungi of one organism, grown from its blueprint."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from oe.blueprint.blueprint import Blueprint, shape_only
from oe.blueprint.layout import Copy, lay_out
from oe.blueprint.parameters import parameters
from oe.blueprint.parts import Blossom, Bough, Foliage, Fungus, Ground, Stem
from oe.blueprint.parts.foliage import Bloom, Leaf
from oe.blueprint.parts.plants import Sprig
from oe.blueprint.rails import Rail
from oe.botany import flowers
from oe.botany.boughs import Budget, grow_boughs
from oe.botany.fungi import fungus_shape
from oe.botany.regions import sites_of, tilts_of
from oe.botany.roots import grow_roots, threads_over
from oe.botany.shapes import PlantShape
from oe.botany.shoots import UP, GrowthSites, Instances, Tubes, grow_shoots, instances_at, sites_on
from oe.core.arrays import Array
from oe.geometry.frames import about_z, smoothstep, unit

DENSITIES = {"wood": 700.0, "green": 900.0, "fungus": 450.0}  # kg/m3, fresh
BARKS = parameters(Stem)["bark"].choices
STEM_SIDES = 24
STEM_SWAY = 0.0035  # A stem's tip sways by this share of its length, times its length over its girth.
FUNGAL_LOOKS = ("form", "dome", "spots", "tint", "fringe", "pulp")
FINE_BLOOMS = 60  # A part with more has simpler ones.
STALK, SAPLINGS, SAPLING_SIZE = "#558538", 3, 0.24


@dataclass
class PlantGrowth:
    """The stems, leaves and flowers grown from one copy of one plant part."""

    part: int
    copy: int
    seats: Array  # (n, 3): the points that it grows from, which `anchors` index
    tubes: list[Tubes] = field(default_factory=list)
    leaves: list[tuple[Leaf, Instances]] = field(default_factory=list)
    shapes: list[tuple[PlantShape, Instances]] = field(default_factory=list)
    flower: PlantShape | None = None  # Which of `shapes` is its flower, as against its fruit.
    fungal: bool = False
    buried: bool = False
    stopped: bool = False  # Whether it ran into a limit.


def grow_plants(blueprint: Blueprint) -> list[PlantGrowth]:
    """Grow every plant part of a blueprint. The result is cached, so treat it as read-only."""
    return _grow_plants(shape_only(blueprint)) if any(part.is_plant for part in blueprint.parts) else []


@lru_cache(maxsize=3)
def _grow_plants(blueprint: Blueprint) -> list[PlantGrowth]:
    layout, budget, found = lay_out(blueprint), Budget(), list[PlantGrowth]()
    sways: dict[int, Array] = {}
    # A part's seed is its code, its ancestors' and its rank among like siblings. Ids change, so are not used.
    lineages: dict[int, list[int]] = {}
    for part in blueprint.branch(blueprint.root.id):
        if not part.is_plant or part.can_be_root:
            continue
        parent, rail = blueprint.part(part.parent), layout.rails[part.parent]
        rank = [other.id for other in blueprint.children(parent.id) if type(other) is type(part)].index(part.id)
        lineages[part.id] = [*lineages.get(parent.id, []), getattr(part, "code", 0), rank]
        carried = sways.get(parent.id, 0 * rail.at)
        for number, copy in enumerate(layout.copies[part.id]):
            rng, budget.stopped = np.random.default_rng([*lineages[part.id], number]), False
            if isinstance(part, Stem):
                sways[part.id] = np.interp(part.at, rail.at, carried) + _stem_sways(part, layout.rails[part.id].at)
                growth = _stem(part, layout.rails[part.id], copy, number, sways[part.id], not isinstance(parent, Stem))
            else:
                assert isinstance(part, Sprig)
                seats, tilts = sites_of(part, parent, rail, copy, carried, rng), tilts_of(part, parent, rng)
                growth = PlantGrowth(part.id, number, seats.points, fungal=isinstance(part, Fungus))
                _sprig(growth, part, seats, tilts, 0.0 if blueprint.is_rooted else -np.inf, budget, rng)
            growth.stopped = budget.stopped
            found.append(growth)
    if isinstance(ground := blueprint.root, Ground):
        found += _underground(blueprint, ground, found)
    return found


def _stem_sways(stem: Stem, at: Array) -> Array:
    bends = np.cumsum(np.cumsum((1 - stem.firmness_at(at)) ** 2 * (at > 0))) * 2 / len(at) ** 2
    sways: Array = stem.length * min(STEM_SWAY * stem.length / stem.girth, 0.2) * bends
    return sways


def _stem(stem: Stem, rail: Rail, copy: Copy, number: int, sways: Array, footed: bool) -> PlantGrowth:
    turn = np.linspace(0, 2 * np.pi, 2 * STEM_SIDES + 1 if stem.section == "fluted" else STEM_SIDES + 1)
    at = rail.at[:, None]
    corners = {"square": 4, "triangular": 3}.get(stem.section, 0)
    outline = np.ones_like(turn)
    if corners:
        outline = 0.15 + 0.9 * math.cos(np.pi / corners) / np.cos(turn % (2 * np.pi / corners) - np.pi / corners)
    elif stem.section == "fluted":
        outline = 1 + 0.11 * np.cos(12 * turn)
    foot = smoothstep(0.2, 0, at) ** 2 * footed * (stem.tissue != "green")
    outline = outline * (1 + foot * (0.35 + (1 + np.cos(6 * turn)) * 0.8 * (stem.section == "buttressed")))
    local = np.dstack([outline * np.cos(turn) * stem.width, 0 * outline, outline * np.sin(turn)])
    spokes, girths = local @ (copy.matrix @ rail.frames).transpose(0, 2, 1), rail.radii[:, 2]
    # It starts a little below its seat, and ends in a dome.
    rows, dome = np.r_[0, : len(at), -1, -1, -1], np.array((0.5, 1.0, 1.55))
    points, girths = copy.placed(rail.points)[rows], girths[rows]
    points[0] -= copy.matrix @ rail.frames[0, :, 1] * 0.5 * girths[0] * footed
    points[-3:] += np.outer(np.sin(dome), copy.matrix @ rail.frames[-1, :, 1]) * girths[-1] * min(stem.width, 1)
    girths[-3:] *= np.cos(dome)
    looks = (stem.tint, DENSITIES[stem.tissue], spokes[rows], BARKS.index(stem.bark) + 1, stem.tissue == "green")
    tubes = Tubes(points[None], girths[None], sways[None, rows], np.zeros(1, int), *looks)
    return PlantGrowth(stem.id, number, points[1:2], [tubes], fungal=stem.tissue == "fungus")


def _sprig(
    growth: PlantGrowth,
    sprig: Sprig,
    seats: GrowthSites,
    tilts: Array,
    floor: float,
    budget: Budget,
    rng: np.random.Generator,
) -> None:
    if isinstance(sprig, Bough):
        tubes, leaves, tips = grow_boughs(sprig, seats, tilts, floor, budget, rng)
        growth.tubes, growth.leaves = tubes, [(sprig.leaf, leaves)]
        tips = tips.only(np.flatnonzero(rng.random(len(tips.points)) < sprig.flowering))
        tips = tips.only(rng.permutation(len(tips.points))[: budget.take("blooms", len(tips.points))])
        _blooms(growth, sprig.bloom, tips, np.full(len(tips.points), sprig.bloom_size), rng)
        return
    kept = slice(budget.take("leaves" if isinstance(sprig, Foliage) else "blooms", sprig.many))
    seats, ways, sizes = seats.only(kept), seats.ways(tilts)[kept], sprig.length * seats.scales[kept]
    if not len(sizes):
        return
    if isinstance(sprig, Foliage):
        growth.leaves = [(sprig.leaf, instances_at(seats, ways, seats.axes - 0.1 * seats.radials, sizes))]
    elif isinstance(sprig, Blossom):
        _blooms(growth, sprig.bloom, _stalks(growth, seats, ways, sizes, sprig.stalk, 0.05, STALK, rng), sizes, rng)
    elif isinstance(sprig, Fungus) and sprig.form == "mycelium":
        growth.tubes = threads_over(seats, sizes, sprig.pulp, rng)
    elif isinstance(sprig, Fungus):
        stalk = sprig.stalk * (
            sprig.form == "cap" and not (sprig.many == 1 and sprig.at == 1 and not sprig.offset.any())
        )
        tips = _stalks(growth, seats, ways, sizes, stalk, 0.19 / max(stalk / 2, 1) ** 0.6, sprig.pulp, rng)
        tops = np.tile(UP, (len(sizes), 1)) if sprig.form == "bracket" else tips.axes
        fungus = Fungus(id=1).changed(**{k: getattr(sprig, k) for k in FUNGAL_LOOKS})
        shape = fungus_shape(fungus, 40 if sprig.many < 8 else 16)
        growth.shapes = [(shape, instances_at(tips, tops, seats.radials, sizes))]


def _stalks(
    growth: PlantGrowth,
    seats: GrowthSites,
    ways: Array,
    sizes: Array,
    stalk: float,
    girth: float,
    tint: str,
    rng: np.random.Generator,
) -> GrowthSites:
    """Add stalks to `growth`, and return their tips. `stalk` and `girth` are relative to `sizes`."""
    if not stalk:
        return seats._replace(axes=ways)
    along, lengths = np.linspace(0, 1, 6), stalk * sizes
    points = grow_shoots(seats, ways, lengths, len(along), -0.9, 0.2, rng)
    sways = seats.sways[:, None] + np.outer(lengths, along**2) * 0.01 / girth
    girths = np.outer(girth * sizes, 1.25 - 0.45 * along**0.5)
    growth.tubes.append(Tubes(points, girths, sways, seats.anchors, tint, DENSITIES["fungus"]))
    return sites_on(growth.tubes[-1], np.ones(1), np.zeros(1), seats.scales)


def _blooms(growth: PlantGrowth, bloom: Bloom, tips: GrowthSites, sizes: Array, rng: np.random.Generator) -> None:
    count = len(sizes)
    ripe, jolts = rng.random(count) < bloom.ripe, rng.random((count, 3)) - 0.5
    upright = bloom.cluster != "single"
    ways = tips.axes * (0.4 if upright else 1) + 0.5 * UP + jolts * (0.2 if upright else 0.9)
    hanging = ways if bloom.bears in flowers.UPRIGHT else 0.3 * (tips.axes + jolts) - UP
    growth.flower = flowers.flower(bloom, count <= FINE_BLOOMS)
    for shape, own, aims in (
        (growth.flower, ~ripe, ways),
        (flowers.fruit(bloom.bears, bloom.peel), ripe, hanging),
    ):
        if own.any():
            growth.shapes.append((shape, instances_at(tips, aims, unit(UP + jolts), sizes).only(own)))


def _underground(blueprint: Blueprint, ground: Ground, above: list[PlantGrowth]) -> list[PlantGrowth]:
    """Grow a rooted plant's roots, and the saplings that sprout from them."""
    layout, standing = lay_out(blueprint), [part for part in blueprint.children(ground.id) if part.is_plant]
    feet = []
    for part in standing:
        girth = part.girth if isinstance(part, Stem) else 0.02 * getattr(part, "length", 0)
        feet += [(*copy.placed(layout.sites[part.id].position), girth) for copy in layout.copies[part.id]]
    if not feet:
        return []
    rng = np.random.default_rng([ground.code, *(getattr(part, "code", 0) for part in standing)])
    fungal = ground.threads == "mycelium"
    roots = grow_roots(ground, np.array(feet), rng)
    found = [PlantGrowth(ground.id, 0, np.zeros((1, 3)), roots, fungal=fungal, buried=True)]
    for k in range(SAPLINGS * ground.suckers):
        turn = about_z(2 * np.pi * (k + 0.6 * rng.random()) / SAPLINGS)
        place = turn[:, 0] * ground.spread * (0.65 + 0.3 * rng.random())
        size = SAPLING_SIZE * (0.7 + 0.6 * rng.random())
        found += [_sapling(growth, turn, size, place) for growth in above]
    return found


def _sapling(growth: PlantGrowth, turn: Array, size: float, place: Array) -> PlantGrowth:
    """A small copy of a grown part, with its first two generations of twigs and a few oversized leaves."""

    def moved(pieces: Instances, every: int) -> Instances:
        points, frames, sizes, sways, anchors = pieces.only(slice(None, None, every))
        return Instances(
            points @ turn.T * size + place, turn @ frames, sizes * size * math.sqrt(every), sways * size, anchors
        )

    tubes = [
        t._replace(
            points=t.points @ turn.T * size + place,
            girths=t.girths * size,
            sways=t.sways * size,
            section=None if t.section is None else t.section @ turn.T,
        )
        for t in growth.tubes[:2]
    ]
    leaves = [(leaf, moved(pieces, 7 if len(pieces.sizes) > 500 else 1)) for leaf, pieces in growth.leaves]
    shapes = [(shape, moved(pieces, 1)) for shape, pieces in growth.shapes if growth.fungal]
    return PlantGrowth(growth.part, growth.copy, growth.seats, tubes, leaves, shapes, fungal=growth.fungal)
