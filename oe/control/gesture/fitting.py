"""Reading from a rigged body what it gestures with: its mouth, neck, jaws, tail and arms."""

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.organs import Mouth
from oe.blueprint.sketch import Role
from oe.body.components import AXES, BONES, COLLIDERS, LEGS, LINKS, ORGANS
from oe.body.rig import carried_links
from oe.control.components import ACTUATORS, HABITS, STEPS, TAIL
from oe.control.gesture.folding import folded_angles
from oe.control.gesture.reaching import is_upright, plan_reach
from oe.control.gesture.rhythms import moment_of
from oe.control.gesture.tables import BENDS, FOLDS, GESTURERS
from oe.control.mover import BUILDS
from oe.control.walk.posture import PITCHING
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry.frames import crosses, vec

SHORTEST_PICKER = 0.5  # A limb that picks food is at least this long, in hip heights.
PICKING_STRETCH = 0.9  # of that limb's length
UPRIGHT_AXIS = 0.5  # An axis this nearly upright, as a cosine, turns the head.
# Radians, in all along a tail or at the root of an arm.
FLICK, TAIL_FLAUNT, TAIL_CURL, TAIL_DROOP, ARM_FLAUNT = 0.9, 1.0, 1.3, 0.35, 1.1
ARM_LIFT = 1.8  # radians along an arm, for each unit of crouch and tip
FAR_BEND, CHIN_OUT = 0.9, 0.35  # With its neck bent past these radians, a sleeper turns its head back by this share.
LIPS = vec(0, 0.8, -0.35)  # from the centre of the muzzle, in its radius
LEFT, UP = vec(-1, 0, 0), vec(0, 0, 1)


def enliven(world: World, blueprint: Blueprint) -> World:
    """Let the one rigged creature in a World breathe, look about and gesture. Returns the same World.

    A machine, and a body that has been enlivened already, is left as it is.
    """
    if blueprint.is_machine or len(world[GESTURERS]) or not len(world[COLLIDERS]):
        return world
    habits, moment = world[HABITS], moment_of(world[BUILDS]["hip_height"][0])
    (gesturer,) = world.add(GESTURERS, 0, 1, moment=moment, fidgets=True)
    _find_mouth(world, gesturer, [part.id for part in blueprint.parts if isinstance(part, Mouth)])
    bends = np.zeros(len(habits), BENDS.dtype)
    bends["axis"], bends["gaping"] = np.arange(len(habits)), habits["gape"]
    if len(world[LEGS]) and len(habits):
        neck = _neck_axes(world, int(gesturer["head"]))
        _find_picker(world, gesturer)
        reach = plan_reach(world, gesturer, neck)
        gesturer["stooping"], gesturer["stretching"], gesturer["resting"], gesturer["topples"] = reach[:4]
        bends["lowered"], bends["arched"], bends["raised"] = reach.lowered, reach.arched, reach.raised
        _add_folds(world, gesturer, reach.belly)
        _add_drooping(world, bends, neck)
        _add_looking(world, bends, neck)
        _add_tails(world, bends, reach.stooping[1])
        _add_arms(world, bends, neck, sum(reach.stooping) * (gesturer["picker"] == NO_ROW))
    columns = list(BENDS.columns)[1:]
    used = np.asarray(np.column_stack([bends[name] for name in columns if name != "axis"]).any(1))
    used[world[ACTUATORS]["axis"]] = False
    bends["stance"], bends["rest"] = habits["stance"], habits["rest"]
    world.add(BENDS, 0, int(used.sum()), **{name: bends[name][used] for name in columns})
    gesturer["first_bend"], gesturer["bend_count"] = 0 if used.any() else NO_ROW, used.sum()
    return world


def planned_reach(world: World) -> float:
    """How high the skeleton of an enlivened body lets it bite, in metres. 0 if it has no legs to stretch on."""
    if not (len(world[GESTURERS]) and len(world[LEGS]) and len(world[HABITS])):
        return 0.0
    gesturer = world[GESTURERS][0]
    return plan_reach(world, gesturer, _neck_axes(world, int(gesturer["head"]))).highest


def _find_mouth(world: World, gesturer: Table, mouth_parts: list[int]) -> None:
    """The muzzle is the foremost sphere of the head. With no head, the link of the mouth or the spine's end serves."""
    links, colliders, organs = world[LINKS], world[COLLIDERS], world[ORGANS]
    solid = np.unique(colliders["link"])
    heads, spine = (solid[links["role"][solid] == role.value] for role in (Role.HEAD, Role.SPINE))
    mouths = world[BONES]["link"][organs["bone"][np.isin(organs["part"], mouth_parts)]]
    head = int([*heads[::-1], *mouths[np.isin(mouths, solid)], *spine[::-1], solid[0]][0])
    jaws = np.flatnonzero((links["parent"] == head) & (links["role"] == Role.JAW.value))
    own = colliders[np.isin(colliders["link"], (head, *jaws))]
    centres, radii = own["ends"].reshape(-1, 3), own["radii"].ravel()
    foremost = (centres[:, 1] + radii).argmax()
    gesturer["head"], gesturer["muzzle"], gesturer["muzzle_radius"] = head, centres[foremost], radii[foremost]
    gesturer["lips"] = centres[foremost] + radii[foremost] * LIPS


def _neck_axes(world: World, head: int) -> Array:
    """Those that move the head and no leg, from the shoulders on."""
    carried = carried_links(world)[world[AXES]["link"]]
    ahead = world[AXES]["link"] > world[BUILDS]["trunk"][0]
    return np.flatnonzero(ahead & carried[:, head] & ~carried[:, world[STEPS]["girdle"]].any(1))


def _find_picker(world: World, gesturer: Table) -> None:
    """A long trunk on the head, or the hand of an upright body, whose mouth is far from the ground."""
    links, bones, axes, head = world[LINKS], world[BONES], world[AXES], gesturer["head"]
    carried, in_leg = carried_links(world), axes["link"][axes["leg"] != NO_ROW]
    trunks = (bones["role"] == Role.TENTACLE.value) & carried[head, bones["link"]] & (bones["side"] == 0)
    longest = SHORTEST_PICKER * world[BUILDS]["hip_height"][0]
    for bone in bones[(trunks | bones["grasps"] & is_upright(world)) & ~carried[in_leg][:, bones["link"]].any(0)]:
        chain = [int(bone["link"])]
        while chain[-1] != NO_ROW and chain[-1] != head and links["role"][chain[-1]] != Role.SPINE.value:
            chain.append(int(links["parent"][chain[-1]]))
        tip = bone["start"] + bone["frame"][:, 1] * bone["length"]
        points = np.vstack([tip, links["pivot"][chain[:-1]]])
        reach = PICKING_STRETCH * float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
        if reach > longest and chain[-1] != NO_ROW and carried[chain[-2], chain[0]]:
            gesturer["picker"], gesturer["picker_base"], longest = chain[0], chain[-1], reach
            gesturer["picker_tip"], gesturer["picker_root"], gesturer["picker_reach"] = tip, points[-1], reach


def _add_folds(world: World, gesturer: Table, belly: float) -> None:
    rows = np.flatnonzero(world[AXES]["leg"] != NO_ROW)
    if len(world[LEGS]) > 2 and len(rows):
        world.add(FOLDS, 0, len(rows), axis=rows, folded=folded_angles(world, belly)[rows])
        gesturer["first_fold"], gesturer["fold_count"] = 0, len(rows)


def _directions(world: World) -> Array:
    axes = world[AXES]
    directions: Array = world[LINKS]["frame"][axes["link"], :, axes["number"]]
    return directions


def _add_drooping(world: World, bends: Table, neck: Array) -> None:
    """A sleeper bows its head. If its neck bends far, it turns the head back up, to rest on its chin."""
    across, links = _directions(world)[neck, 0], world[AXES]["link"][neck]
    bends["drooped"], in_head = bends["lowered"], links == links.max(initial=0)
    bend = -(across * ~in_head) @ bends["lowered"][neck]
    if bend > FAR_BEND:
        bends["drooped"][neck[in_head]] = CHIN_OUT * across[in_head] * bend


def _add_looking(world: World, bends: Table, neck: Array) -> None:
    """Joints share a turn of the head by their ranges, and those nearer to the head take more."""
    habits, nearness = world[HABITS][neck], np.linspace(0.4, 1, len(neck))
    for way, (component, least) in enumerate(((2, UPRIGHT_AXIS), (0, PITCHING))):
        effects = _directions(world)[neck, component]
        shares = effects * (np.abs(effects) > least) * (habits["high"] - habits["low"]) * nearness ** (1 + 2 * way)
        bends["looking"][neck, way] = shares / (shares @ effects + 1e-9)


def _swing(world: World, rows: Array, way: Array) -> Array:
    """For these axes: angles that add up to one radian, and move the far end of what each carries along `way`."""
    links, carried = world[LINKS], carried_links(world)
    owners = world[AXES]["link"][rows]
    arms = links["centre"] - links["pivot"][owners, None]
    arms = arms[np.arange(len(rows)), (np.linalg.norm(arms, axis=2) * carried[owners]).argmax(1)]
    effects = crosses(_directions(world)[rows], arms) @ way / (np.linalg.norm(arms, axis=1) + 1e-12)
    effects *= np.where(carried[owners, owners], 1, -1)
    angles: Array = effects / max(np.abs(effects).sum(), 1)
    return angles


def _add_tails(world: World, bends: Table, tip: float) -> None:
    """`tip` is that of a full stoop, in which a tail would otherwise point at the sky."""
    habits, links, axes = world[HABITS], world[LINKS], world[AXES]
    wags = world[BONES]["wag"][links["bone"][axes["link"]]] > 0
    tail = np.flatnonzero(((habits["stretch"] == TAIL) | (wags & (habits["stretch"] == 0))) & (axes["leg"] == NO_ROW))
    left, up = _swing(world, tail, LEFT), _swing(world, tail, UP)
    # A heavy tail would throw the body about, so it is swung less.
    weight = links["mass"] @ carried_links(world)[axes["link"][tail]].any(0) / links["mass"].sum()
    lightness = float(np.interp(weight, (0.04, 0.2), (1, 0.35)))
    bends["flicked"][tail], bends["flaunted"][tail] = FLICK * lightness * left, TAIL_FLAUNT * lightness**0.5 * up
    bends["arched"][tail] = -tip * lightness * up
    bends["curled"][tail] = TAIL_CURL * lightness**0.5 * left - TAIL_DROOP * up


def _add_arms(world: World, bends: Table, neck: Array, stoop: float) -> None:
    """Limbs that it does not walk on are spread in a display, and drawn clear of the ground and the head in a stoop."""
    links, axes = world[LINKS], world[AXES]
    on_body = np.isin(links["role"][links["parent"]], (Role.SPINE.value, Role.HEAD.value))
    limbs = on_body & np.isin(links["role"], (Role.LIMB.value, Role.TENTACLE.value, Role.FIN.value))
    free = (axes["leg"] == NO_ROW) & (bends["flaunted"] == 0) & ~np.isin(np.arange(len(axes)), neck)
    for root in np.flatnonzero(limbs):
        rows, side = np.flatnonzero(free & (axes["link"] == root)), world[BONES]["side"][links["bone"][root]]
        bends["flaunted"][rows] = ARM_FLAUNT * _swing(world, rows, vec(0.8 * side, 0.4, 0.5))
        rows = np.flatnonzero(free & carried_links(world)[root, axes["link"]])
        bends["arched"][rows] = ARM_LIFT * stoop * _swing(world, rows, vec(0.7 * side, 0, 0.7))
