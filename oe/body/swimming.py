"""What a grown body is built to swim by, from its anatomy alone."""

import math

import numpy as np

from oe.blueprint.parts.skeleton.joint_runs import TAIL_MOTIONS
from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, LEGS, SURFACES
from oe.body.growth.legs import bone_spans
from oe.body.jets import TRAILING
from oe.body.reduction import hip_vertebrae, spine_count
from oe.core.world import World

FLIPPER_AREA = 0.12  # Flippers fly if they have this area in all, against the body's volume to the power of 2/3.
STUB_WINGS = 2.0  # Wings with less area than this, in the same measure, are built for water and not for air.
LONG_TAIL, SHORT_LEGS = 0.35, 0.2  # of the spine's length
LONG_HIND_LEGS, SPLAYED_KNEE, STUB_TAIL = 1.4, 0.08, 0.3  # against the front legs, the leg's length, and the spine's


def tail_motion(world: World) -> str:
    """As the player marked the spine's tail, or nothing."""
    wag = int(world[BONES]["wag"][0])
    return TAIL_MOTIONS[wag - 1] if wag else ""


def beats_upwards(world: World) -> bool:
    """Whether the tail beats up and down: as the player marked it, or else at right angles to its fin."""
    if (marked := tail_motion(world)).startswith("propel"):
        return marked == "propel up and down"
    surfaces = world[SURFACES]
    tail = surfaces[world[BONES]["frame"][surfaces["bone"], 1, 1] < TRAILING]
    across, _, upwards = tail["area"] @ np.abs(tail["normal"])
    return bool(upwards > across)


def trunk_rise(world: World) -> float:
    """How far the trunk points upwards from level, in radians. A thin neck or tail hardly counts."""
    spine = world[BONES][: spine_count(world)]
    _, ahead, up = spine["mass"] ** 2 @ spine["frame"][:, :, 1]
    return math.atan2(up, ahead)


def side_area(world: World, role: Role) -> float:
    """The area of the paired fins or wings that can move, against the body's volume to the power of 2/3."""
    bones, surfaces = world[BONES], world[SURFACES]
    free = (bones["role"] == role.value) & (bones["side"] != 0) & bone_spans(world).any((1, 2))
    return float(surfaces["area"][free[surfaces["bone"]]].sum() / world[BODIES]["volume"][0] ** (2 / 3))


def has_flippers(world: World) -> bool:
    """Whether a body with legs or wings has fins that are large enough to drive it, or wings too small for air."""
    return side_area(world, Role.FIN) > FLIPPER_AREA or FLIPPER_AREA < side_area(world, Role.WING) < STUB_WINGS


def sculls(world: World) -> bool:
    """Whether a body with legs swims by its tail, which is marked to propel it or is long beside its legs.

    Flippers are about twice as fast, so only a marked tail comes before them.
    """
    if len(world[LEGS]) < 2 or _tail_share(world) < LONG_TAIL / 2:
        return False
    if tail_motion(world).startswith("propel"):
        return True
    short_legged = world[LEGS]["reach"].max() < SHORT_LEGS * world[BONES]["length"][: spine_count(world)].sum()
    return bool(short_legged and _tail_share(world) > LONG_TAIL and not has_flippers(world))


def kicks(world: World) -> bool:
    """Whether it is built as a frog is: on four legs, with no tail, and with long hind legs whose knees splay."""
    legs, bones = world[LEGS], world[BONES]
    if len(legs) != 4 or _tail_share(world) > STUB_TAIL:
        return False
    fore, hind = legs[np.argsort(-legs["hip"][:, 1], kind="stable")].reshape(2, 2)
    thighs = bones[hind["root"]]
    splayed = np.abs(thighs["frame"][:, 0, 1]) * thighs["length"] > SPLAYED_KNEE * hind["reach"]
    return bool(hind["reach"].min() > LONG_HIND_LEGS * fore["reach"].max() and splayed.all())


def is_built_to_swim(world: World) -> bool:
    """Whether water is its home, or one of them. Other bodies only paddle across it."""
    if len(world[LEGS]) or Role.WING.value in world[BONES]["role"]:
        return has_flippers(world) or sculls(world) or kicks(world)
    return bool(len(world[SURFACES])) or tail_motion(world).startswith("propel")


def _tail_share(world: World) -> float:
    return float(hip_vertebrae(world).min() / spine_count(world))
