"""A creature's measurements, what it can do, and what is wrong with its skeleton."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
from msgspec import Struct

from oe.blueprint import edits
from oe.blueprint.sketch import Role
from oe.body import flight, problems
from oe.body.components import BLOCKS, BODIES, BONES, CONES, JOINTS, LEGS
from oe.body.growth.legs import bone_spans, lies_on_belly, limb_path
from oe.body.jets import JETS, only_jets
from oe.body.problems import Problem
from oe.body.reduction import spine_count
from oe.core.quantities import format_quantity
from oe.core.world import NO_ROW, World
from oe.geometry import cones
from oe.habitat.conditions import EARTH, WATER_DENSITY, Conditions

LEAST_LEG_AXES, LEAST_ARMS, LEAST_GIRTHS = 2, 3, 4
LEAST_SLITHER, LEAST_WAVE = 240, 90  # degrees
DENSEST_SWIMMER = 1.08  # against the water
LEANING_LIMIT = 0.5  # How far the weight may lie outside the feet, as a share of hip height.


class Abilities(Struct, frozen=True):
    walk: bool
    crawl: bool
    swim: bool
    fly: bool


class BodyReport(Struct, frozen=True):
    length_m: float
    width_m: float
    height_m: float
    mass_kg: float
    volume_m3: float
    bones: int
    legs: int
    hip_height_m: float
    wing_area_m2: float
    wing_span_m: float
    can: Abilities
    problems: tuple[Problem, ...]


def report(world: World, conditions: Conditions = EARTH) -> BodyReport:
    """Report on the one creature in a World. Being unable to walk or fly is a problem only if it is built to."""
    body, obstacles = world[BODIES][0], hindrances(world, conditions)
    width, length, height = (body["high"] - body["low"]).tolist()
    can = Abilities(**{way: not reasons for way, reasons in obstacles.items()})
    obstacles = {way: [reason._replace(stops=way) for reason in reasons] for way, reasons in obstacles.items()}
    found = obstacles["walk"] if len(world[LEGS]) or not (can.crawl or can.swim or can.fly) else []
    return BodyReport(
        length_m=length,
        width_m=width,
        height_m=height,
        mass_kg=float(body["mass"]),
        volume_m3=float(body["volume"]),
        bones=len(world[BONES]),
        legs=len(world[LEGS]),
        hip_height_m=float(body["hip_height"]),
        wing_area_m2=flight.wing_area(world),
        wing_span_m=flight.wing_span(world),
        can=can,
        problems=(
            *(problem._replace(automatic=True) for problem in found),
            *(obstacles["fly"] if (world[BONES]["role"] == Role.WING.value).any() else ()),
            *_warnings(world),
        ),
    )


def hindrances(world: World, conditions: Conditions) -> dict[str, list[Problem]]:
    """For each way of moving, the reasons why the creature cannot. These are rules of thumb."""
    return {
        "walk": _cannot_walk(world),
        "crawl": _cannot_crawl(world),
        "swim": _cannot_swim(world),
        "fly": _cannot_fly(world, conditions),
    }


def _free_limbs(world: World) -> int:
    bones = world[BONES]
    limbs = np.isin(bones["role"], (Role.LIMB.value, Role.TENTACLE.value))
    return int((limbs & ~limbs[bones["parent"]] & bone_spans(world).any((1, 2))).sum())


def _spine_bend(world: World, axis: int) -> float:
    """The spine's total range about one axis, from stop to stop, in degrees."""
    return math.degrees(np.ptp(bone_spans(world)[: spine_count(world), axis], axis=1).sum())


def _cannot_crawl(world: World) -> list[Problem]:
    trunk = world[CONES][world[CONES]["lobe"] == 0]
    thickest = trunk[trunk["radii"].max(1).argmax()]
    if len(world[LEGS]):
        return [Problem("It has legs, so it does not crawl.")]
    if only_jets(world):
        return [Problem("It jets, and has no arms that could haul it over land.")]
    if _free_limbs(world) >= LEAST_ARMS:
        return []
    if not lies_on_belly(world):
        return [Problem("Its limbs are too stiff to haul it, and they hold its belly off the ground.")]
    if (bend := _spine_bend(world, 2)) < LEAST_SLITHER:
        return [Problem(f"Its spine bends {bend:.0f}° from side to side, and crawling takes about {LEAST_SLITHER}°.")]
    if (girths := trunk["length"].sum() / (2 * thickest["radii"].max())) < LEAST_GIRTHS:
        return [Problem(f"It is {girths:.1f} times as long as it is deep, and crawling takes about {LEAST_GIRTHS}.")]
    return []


def _cannot_swim(world: World) -> list[Problem]:
    bones, body = world[BONES], world[BODIES][0]
    bend, density = max(_spine_bend(world, 0), _spine_bend(world, 2)), body["mass"] / body["volume"]
    fins = (bones["role"] == Role.FIN.value) & bone_spans(world).any((1, 2))
    if _free_limbs(world) < 2 and not fins.any() and not len(world[JETS]) and bend < LEAST_WAVE:
        sentence = f"It has nothing to paddle with, and its spine bends {bend:.0f}° where swimming takes {LEAST_WAVE}°."
        return [Problem(sentence)]
    if density > DENSEST_SWIMMER * WATER_DENSITY:
        return [Problem(f"It sinks: its density is {density:.0f} kg/m³, and the water's is {WATER_DENSITY:.0f}.")]
    return []


def _cannot_fly(world: World, conditions: Conditions) -> list[Problem]:
    if not (area := flight.wing_area(world)):
        bare = _parts(world, np.flatnonzero(world[BONES]["role"] == Role.WING.value))
        if not bare:
            return [Problem("It has no wings.")]
        cover = partial(edits.set_values, part_id=bare[0], covering="feathers")
        return [Problem("Its wings are bare, so they give no lift.", bare[0], "Feather them", cover)]
    wings = wing_parts(world)
    if len(flight.flapping_shoulders(world)) < 2:
        sentence = "Flying takes two wings that face ahead and can flap about X."
        return [Problem(sentence, wings[0], "Free the wings", partial(problems.free_joints, parts=wings))]
    loading = world[BODIES]["mass"][0] / area
    allowed = flight.loading_allowed(conditions.air.density, conditions.gravity)
    if loading > allowed:
        shown, most = (format_quantity(float(f"{value:.2g}"), "") for value in (loading, allowed))
        sentence = f"Its wing loading is {shown} kg/m², and this air allows about {most}."
        factor = min(1.15 * math.sqrt(loading / max(allowed, 1e-9)), 3)
        enlarge = partial(problems.enlarge_wings, wings=wings, factor=factor)
        return [Problem(sentence, wings[0], "Enlarge the wings", enlarge)]
    speed_up = math.sqrt(conditions.gravity / EARTH.gravity) * (EARTH.air.density / conditions.air.density) ** (3 / 8)
    if speed_up > flight.QUICKEST_BEAT:
        most = f"{flight.QUICKEST_BEAT:.1f}"
        sentence = f"Here its wings must beat {speed_up:.1f} times as fast as on Earth, and they can manage {most}."
        return [Problem(sentence, wings[0])]
    return []


def _parts(world: World, bones: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(world[BONES]["part"][list(bones)].tolist()))


def leg_parts(world: World) -> list[int]:
    return _parts(world, [row for last in world[LEGS]["last"] for row in limb_path(world, int(last))])


def wing_parts(world: World) -> list[int]:
    """The id of the part at the shoulder of each wing that is not bare."""
    return _parts(world, flight.shoulders(world))


def _cannot_walk(world: World) -> list[Problem]:
    legs, flesh, spine = world[LEGS], world[CONES], int(world[BONES]["part"][0])
    if len(legs) < 2:
        sentence = f"It has {'one leg' if len(legs) else 'no legs'}, and walking takes two that reach the ground."
        return [Problem(sentence, spine, "Add legs", problems.add_legs)]
    found, parts = [], leg_parts(world)
    free = bone_spans(world).any(2).sum(1)
    if sum(free[limb_path(world, int(last))].sum() >= LEAST_LEG_AXES for last in legs["last"]) < 2:
        sentence = "Its legs are too stiff to step: each needs two free axes, such as a hip and a knee."
        found.append(Problem(sentence, parts[0], "Free its joints", partial(problems.free_joints, parts=parts)))
    trunk = flesh[world[BONES]["role"][flesh["bone"]] == Role.SPINE.value]
    belly = cones.boxes(trunk)[0][trunk["radii"].max(1).argmax(), 2]
    if (short := legs["support"][:, 2].min() - belly) > 0:
        factor = 1.3 + short / world[BODIES]["hip_height"][0]
        lengthen = partial(problems.scale_parts, parts=parts, length=factor, girth=1)
        found.append(Problem("Its belly hangs lower than its feet.", parts[0], "Lengthen the legs", lengthen))
    return found


def _warnings(world: World) -> list[Problem]:
    legs, body, found = world[LEGS], world[BODIES][0], []
    if len(legs) >= 2:
        feet, roots = legs["support"][:, :2], _parts(world, legs["root"])
        outside = np.maximum(feet.min(0) - body["centre"][:2], body["centre"][:2] - feet.max(0)).max()
        if outside > LEANING_LIMIT * body["hip_height"]:
            shift = partial(problems.shift_limbs, roots=roots, ahead=body["centre"][1] - feet[:, 1].mean())
            sentence = "Its weight is far from its feet, so it will topple."
            found.append(Problem(sentence, roots[0], "Move the legs under it", shift, True, stops="walk"))
        kneeless = [last for last in legs["last"] if len(limb_path(world, int(last))) == 1]
        for part in _parts(world, np.setdiff1d(kneeless, world[BLOCKS]["bone"]).astype(int)):
            sentence = "A leg with no knee cannot lift its foot well."
            found.append(Problem(sentence, part, "Give it a knee", partial(problems.add_knee, part_id=part), True))
    for part in dict.fromkeys(world[JOINTS]["part"][world[JOINTS]["bone"] == NO_ROW].tolist()):
        sentence = "A joint is unmatched: nothing hangs from it, so it is ignored in play."
        found.append(Problem(sentence, part, "Remove the joint", partial(edits.delete, part_id=part)))
    return found
