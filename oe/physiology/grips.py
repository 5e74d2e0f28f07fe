"""What a body can take hold with, and how much force each grip bears.

Fingers, claws and pads are all pulled on by the muscle of the bone above them, so none bears more than that gives.
Muscle and adhesion go with area and weight with volume, so a large body cannot hold on where a small one can.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from oe.blueprint.parts import DigitEnd, Foot
from oe.blueprint.parts.organs import Mouth
from oe.blueprint.parts.skeleton.joint_runs import TAIL_MOTIONS
from oe.blueprint.sketch import MUSCLE, Role, Shape, Tissue
from oe.body.components import AXES, BODIES, BONES, COLLIDERS, CONES, FITTINGS, LEGS, LINKS, ORGANS
from oe.body.growth.legs import limb_path, palms_of
from oe.control.components import HABITS, NECK
from oe.control.grip.tables import CLAWS, GRIPPERS, GRIPS, HAND, JAWS, NO_THING, PADS, SOLE, SUCKERS, TAIL
from oe.control.mover import BUILDS
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_x, length, unit, vec
from oe.physiology.faculties import faculties
from oe.physiology.muscles import STRESS
from oe.physiology.systems import OrganSystems

FLEXORS = 0.8  # The share of a forearm's muscle that closes the hand. It gives a human a grip of about 450 N.
FINGERS_ON_ROCK, CLAWS_ON_ROCK = 0.3, 0.5  # of what they bear on bark, since rock has few holds
BARK, CLAW_PULL = 1e6, 0.6  # A claw tears out at this stress on its root, in Pa, and gets this share of that muscle.
PAD_STRESS, USUAL_PAD = 50e3, 1e-4  # Pa of adhesion, in the pads of a foot that has this many square metres of them
PAD_SCALING, STICKIEST = -0.25, 200e3  # A larger pad shares its load out less evenly, by this power of its area.
BARE_SOLE = 0.3  # The adhesion of a foot with no pads, against that of pads as large.
SUCTION = 80e3  # Pa, over a cup's mouth
JAW_MUSCLE, TAIL_MUSCLE = 0.06, 0.8  # The shares of the head's section, and of the tail's muscle, that hold.
CAPSTAN = 2.5  # Friction round a bough multiplies the pull of a coiled tail by this.
HAND_SPAN, JAW_SPAN, COIL_SPAN = 0.8, 0.7, 0.2  # of a hand's length, a head's size and a limb's reach
# In reaches: the most height, least width and most length of a limb's station.
CROUCH, SPREAD, STRETCH = 0.52, 0.33, 0.72
SPLAY = 0.22  # The end limbs have their stations at least this far before and behind their roots.
SHORTEST_LIMB = 0.5  # A limb that is shorter than this share of the longest does not step in a climb.
STEEPEST_TRUNK = 0.6  # radians

Grip = dict[str, Any]


def add_grips(systems: OrganSystems) -> None:
    """Give a rigged body with muscles its rows of GRIPS and GRIPPERS."""
    world = systems.world
    links, colliders, build = world[LINKS], world[COLLIDERS], world[BUILDS][0]
    limbs = [*_hands_and_feet(systems), *_sucker_arms(world)]
    _choose_climbing_limbs(limbs, int(build["leg_count"]))
    climbers = [limb for limb in limbs if limb["climbs"]]
    _, ahead, back = about_x(_trunk_pitch(climbers)).T
    for limb in climbers:
        limb["station"] = _station(limb, climbers)
    grips = [*limbs, *_jaws(systems), *_prehensile_tails(world)]
    rows = world.add(GRIPS, 0, len(grips))
    for row, grip in zip(rows, grips, strict=True):
        for key, value in grip.items():
            row[key] = value
    tips = colliders["ends"] + colliders["radii"][..., None] * ahead
    tips[links["role"][colliders["link"]] == Role.LIMB.value] = world[BODIES]["centre"][0]
    foremost, climbing = int((tips @ ahead).argmax()), rows[rows["climbs"]]
    world.add(
        GRIPPERS,
        0,
        1,
        first_grip=0,
        grip_count=len(rows),
        limb_count=len(climbing),
        reach=math.sqrt(climbing["reach"].mean() * climbing["reach"].min()) if len(climbing) else build["leg_length"],
        ahead=ahead,
        back=back,
        head=colliders["link"][foremost // 2],
        nose=tips.reshape(-1, 3)[foremost],
        thing=NO_THING,
    )


def _choose_climbing_limbs(limbs: list[Grip], legs: int) -> None:
    """Legs step in a climb, and so do arms that are long enough. A biped cannot balance to start one."""
    longest = max((limb["reach"] for limb in limbs), default=0)
    for limb in limbs:
        long_enough = limb["leg"] != NO_ROW or limb["reach"] > SHORTEST_LIMB * longest
        limb["climbs"] = long_enough and limb["link"] != limb["base"] and legs != 2


def _trunk_pitch(limbs: list[Grip]) -> float:
    """How far the line from the hindmost limb's root to the foremost's rises. A climber lays it along the surface."""
    if not limbs:
        return 0.0
    hindmost, *_, foremost = sorted([*limbs, limbs[0]], key=lambda limb: limb["root"][1])
    _, ahead, up = foremost["root"] - hindmost["root"]
    return float(np.clip(math.atan2(up, max(ahead, 0.5 * foremost["reach"])), -STEEPEST_TRUNK, STEEPEST_TRUNK))


def _station(limb: Grip, limbs: list[Grip]) -> Array:
    """A climber crouches, and spreads its limbs so that its weight has little leverage to peel it off."""
    along = [other["root"][1] for other in limbs]
    place = (limb["root"][1] - np.mean(along)) / max(np.ptp(along) / 2, 0.1 * limb["reach"])
    right, ahead, down = (limb["point"] - limb["root"]) * (1, 1, -1) / limb["reach"]
    if limb["kind"] == SUCKERS:
        down = max(down, 0.3)
    elif abs(place) > 0.7:
        ahead = math.copysign(max(ahead * np.sign(place), SPLAY), place)
    if abs(limb["root"][0]) > 1e-6 * limb["reach"] and limb["kind"] != SUCKERS:
        right = math.copysign(max(abs(right), SPREAD), limb["root"][0])
    down = min(down, CROUCH * min(other["reach"] for other in limbs) / limb["reach"])
    drawn_in = min(math.sqrt(STRETCH**2 - down**2) / max(math.hypot(right, ahead), 1e-9), 1)
    return vec(right * drawn_in, ahead * drawn_in, down) * float(limb["reach"])


def _pull(bones: Table) -> float:
    """The force of the muscle along some bones, in newtons."""
    return float(STRESS * (bones["lean_mass"] @ bones["brawn"]) / MUSCLE / bones["length"].sum())


def _adhesion(area: float) -> float:
    return float(area * min(PAD_STRESS * (max(area, 1e-30) / USUAL_PAD) ** PAD_SCALING, STICKIEST))


def _hands_and_feet(systems: OrganSystems) -> Iterator[Grip]:
    world = systems.world
    bones, palms = world[BONES], palms_of(world[BONES])
    for row, leg in enumerate(world[LEGS]):
        digits = np.flatnonzero(palms == leg["foot"]) if leg["foot"] != NO_ROW else np.array([leg["last"]])
        grip = _limb(world, int(leg["last"]), leg["tip"]) | {"leg": row, "sole": leg["sole"], "support": leg["support"]}
        yield grip | _ending(systems, int(leg["last"]), digits, float(leg["sole"]))
    for hand in np.flatnonzero((palms == np.arange(len(bones))) & ~np.isin(palms, world[LEGS]["foot"])):
        if bones["role"][last := int(bones["parent"][hand])] == Role.LIMB.value and last not in world[LEGS]["last"]:
            thickness = float(world[CONES]["radii"][world[CONES]["bone"] == hand].max(initial=0))
            grip = _limb(world, last, bones["start"][hand]) | {"leg": NO_ROW, "sole": 1.3 * thickness}
            yield grip | _ending(systems, last, np.flatnonzero(palms == hand), thickness)


def _limb(world: World, last: int, point: Array) -> Grip:
    bones, path = world[BONES], limb_path(world, last)
    corners = np.vstack([bones["start"][path], point])
    reach, base = np.linalg.norm(np.diff(corners, axis=0), axis=1).sum(), bones["link"][bones["parent"][path[0]]]
    return {"link": bones["link"][last], "point": point, "base": base, "root": corners[0], "reach": reach}


def _ending(systems: OrganSystems, last: int, digits: Array, sole: float) -> Grip:
    """What a limb ends in. `digits` are the bones of its hand or foot, or else its own last bone."""
    world, part_of = systems.world, systems.blueprint.part
    bones, palm = world[BONES], world[BONES][digits[0]]
    claw_section, pad_area, hoofed, taloned = 0.0, 0.0, False, False
    for fitting in world[FITTINGS][np.isin(world[FITTINGS]["bone"], digits) & ~world[FITTINGS]["inner"]]:
        part, (width, long, depth) = part_of(int(fitting["part"])), np.abs(fitting["size"])
        ending = part.ending if isinstance(part, DigitEnd) else "claw" if isinstance(part, Foot) else ""
        claw_section += math.pi * width * depth * min(long / (4 * depth), 1) ** 2 * (ending in ("claw", "talon"))
        pad_area += math.pi * width * long * (ending == "pad")
        hoofed, taloned = hoofed or ending == "hoof", taloned or ending == "talon"
    flexors = FLEXORS * _pull(bones[[last]])
    if digits[0] == last and bones["tissue"][last] == Tissue.SHELLED:  # It ends in a claw, pulled on from the thigh.
        claw_section += math.pi * sole**2
        flexors = FLEXORS * max(_pull(bones[[bone]]) for bone in limb_path(world, last))
    fingers = flexors * bool(palm["grasps"])
    claws, pads = min(BARK * claw_section, CLAW_PULL * flexors), min(_adhesion(pad_area), flexors)
    bare = 0.0 if hoofed else min(BARE_SOLE * _adhesion(math.pi * sole**2), flexors)
    on_rock = {SOLE: bare, HAND: FINGERS_ON_ROCK * fingers, CLAWS: CLAWS_ON_ROCK * claws, PADS: pads}
    ends = bones["start"][digits] + bones["frame"][digits, :, 1] * bones["length"][digits, None]
    closes = bool(palm["grasps"] or taloned or (claws and world[BUILDS]["winged"][0]))
    return {
        "kind": max(on_rock, key=on_rock.__getitem__),
        "on_bark": max(fingers, claws, pads, bare),
        "on_rock": max(on_rock.values()),
        "on_thing": flexors * closes,
        "palm_link": palm["link"],
        "palm": ends[0],
        "facing": unit(palm["belly"]),
        "span": HAND_SPAN * np.linalg.norm(ends - palm["start"], axis=1).max() * closes,
    }


def _strand_end(world: World, strand: Array) -> Grip:
    """The grip at the end of a run of bones that is given from root to tip."""
    bones = world[BONES]
    link = int(bones["link"][strand[-1]])
    last = strand[bones["link"][strand] == link]
    holder, first = last[len(last) * 2 // 3], bones[strand[0]]
    outwards = strand[0] < strand[-1]  # A tail that is part of the spine has its tip first.
    base = bones["link"][first["parent"] if outwards else strand[0] + 1]
    reach = bones["length"][strand[: np.flatnonzero(strand == holder)[0] + 1]].sum()
    sole = world[CONES]["radii"][world[CONES]["bone"] == last[0]].max(initial=0)
    point = bones["centre"][holder]
    place = {"link": link, "point": point, "palm_link": link, "palm": point, "sole": sole, "leg": NO_ROW}
    return place | {
        "base": base,
        "root": first["start"],
        "reach": reach,
        "span": COIL_SPAN * reach,
        "facing": -bones["frame"][holder, :, 2],
    }


def _strands(bones: Table, marked: Array) -> Iterator[Array]:
    """The bones of each copy of each part that has any of the `marked` bones."""
    for part, copy in sorted(set(bones[["part", "copy"]][marked].tolist())):
        yield np.flatnonzero((bones["part"] == part) & (bones["copy"] == copy))


def _sucker_arms(world: World) -> Iterator[Grip]:
    bones, cups = world[BONES], world[FITTINGS][world[FITTINGS]["shape"] == Shape.CUP.value]
    for strand in _strands(bones, cups["bone"][bones["friction"][cups["bone"]] > 1]):
        if strand[0]:  # The main spine is no limb.
            grip = _strand_end(world, strand)
            own = cups[bones["link"][cups["bone"]] == grip["link"]]
            force = min(SUCTION * math.pi * (own["size"][:, 0] ** 2).sum(), _pull(bones[strand]))
            yield grip | {"kind": SUCKERS, "on_bark": force, "on_rock": force, "on_thing": force}


def _prehensile_tails(world: World) -> Iterator[Grip]:
    """A tail is prehensile if its motion is to curl."""
    bones = world[BONES]
    curling = bones["wag"] == 1 + TAIL_MOTIONS.index("curl")
    for strand in _strands(bones, np.flatnonzero(curling)):
        tail = strand[curling[strand]]
        tail = tail[bones["wag_at"][tail].argsort()]
        if tail[0] + 1 < len(bones) and (grip := _strand_end(world, tail))["link"] != grip["base"]:
            force = TAIL_MUSCLE * _pull(bones[tail])
            yield grip | {"kind": TAIL, "on_bark": CAPSTAN * force, "on_thing": force}


def _jaws(systems: OrganSystems) -> Iterator[Grip]:
    world = systems.world
    bones, links = world[BONES], world[LINKS]
    skull = np.flatnonzero(np.isin(bones["role"], (Role.HEAD.value, Role.JAW.value)))
    if not len(skull) or not faculties(systems).jawed:
        return
    size, link = float(bones["volume"][skull].sum() ** (1 / 3)), int(bones["link"][skull[0]])
    flesh = world[CONES][np.isin(world[CONES]["bone"], skull)]
    ends = flesh["start"] + flesh["frame"][:, :, 1] * flesh["length"][:, None]
    mouths = [row["start"] for row, organ in zip(world[ORGANS], systems.parts, strict=True) if isinstance(organ, Mouth)]
    mouth = mouths[0] if mouths else ends[ends[:, 1].argmax()]
    neck = world[AXES]["link"][world[HABITS]["stretch"] == NECK]
    first = int(neck.min(initial=link))
    base, root = max(int(links["parent"][first]), 0), links["pivot"][first]
    place = {"link": link, "point": mouth, "palm_link": link, "palm": mouth, "base": base, "root": root}
    place["facing"] = unit(mouth - bones["centre"][skull[0]])
    force = STRESS * JAW_MUSCLE * size**2
    yield place | {"kind": JAWS, "reach": length(mouth - root), "span": JAW_SPAN * size, "on_thing": force}
