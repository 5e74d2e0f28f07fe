"""The physics rig as tables: links, their motorised axes and their colliders. No Bullet here."""

import math
from typing import Any

import numpy as np

from oe.blueprint.movement import Movement
from oe.blueprint.sketch import Role
from oe.body.bulk import add_bulk
from oe.body.components import (
    AXES,
    BLOCKS,
    BODIES,
    BONES,
    COLLIDERS,
    CONES,
    JOINTS,
    LEGS,
    LINKS,
    MAX_LEG_AXES,
    PADS,
    SURFACES,
)
from oe.body.growth.blocks import block_edges
from oe.body.growth.legs import palms_of
from oe.body.pose import add_grip, add_wing_flex
from oe.body.reduction import hip_vertebrae, kept_joints, spine_count
from oe.body.self_collision import add_self_collision
from oe.body.vanes import add_vanes
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry import cones
from oe.geometry.frames import unit
from oe.habitat.conditions import EARTH_GRAVITY

MASS_RATIO = 25  # Bullet's joints gape when the heaviest link is over about 30 times the lightest.
LEG_LINK_SHARE = 0.085  # They also gape when a link of a leg is under this share of the mass that the leg carries.
# A lighter link gets this much of that share and this much of its own mass, so that lightness still pays.
FIXED_SHARE, OWN_SHARE = 0.65, 0.5
INERTIA_FLOOR = 0.002  # of M L^2 / leg pairs. Thinner links make the solver shake.
BLOCK_FLOOR = 0.1  # of that, for the links of a block creature
SAFE_TWIST = math.radians(46)  # Bullet's joint is singular at 90 degrees about Y, so more twist gets its own link.
WIDEST_SWEEP = math.radians(70)
LEG_STRENGTH = 1.0  # of M g L / leg pairs
ANKLE_STRENGTH = 0.25  # of the same
SPINE_STRENGTH = 0.35  # of M g L
FLOPPY_STRENGTH = 0.5  # A fully softened joint can hold only this share of its branch, so it droops.
HOLDING_STRENGTH = 8.0  # Any other joint can hold this many times the weight of its branch, held out level.
IN_PLANE = 0.5  # In a planar body, an axis turns if it lies this nearly across the plane, as a cosine.
AUTOMATIC = Movement()


def add_rig(world: World, movement: Movement = AUTOMATIC) -> None:
    """Reduce the one creature in a freshly grown World to its rig."""
    _add_links(world, movement)
    _weigh_links(world)
    _add_axes(world)
    _add_colliders(world)
    add_self_collision(world)
    _lean_spine(world)
    add_bulk(world)
    world[SURFACES]["link"] = world[BONES]["link"][world[SURFACES]["bone"]]
    add_grip(world)
    add_wing_flex(world)
    add_vanes(world)


def body_scale(world: World) -> float:
    """The length that scales a body's forces and rhythms: its mean leg length, or a quarter of its size."""
    legs, body = world[LEGS], world[BODIES][0]
    return float(legs["reach"].mean() if len(legs) else (body["high"] - body["low"]).max() / 4)


def carried_links(world: World) -> Array:
    """[a, b]: whether link b is on the side of link a's joint that is away from the trunk."""
    links = world[LINKS]
    below = np.eye(len(links), dtype=bool)
    for row in range(len(links) - 1, 0, -1):
        below[links["parent"][row]] |= below[row]
    carried: Array = below != below[:, world[BODIES]["trunk"]]
    return carried


def axes_between(world: World, upper: int, lower: int) -> list[int]:
    """The axes that turn link `lower` against link `upper`, from the top down."""
    if lower == upper:
        return []
    own: list[int] = np.flatnonzero(world[AXES]["link"] == lower).tolist()
    return axes_between(world, upper, world[LINKS]["parent"][lower]) + own


def _add_links(world: World, movement: Movement) -> None:
    bones, kept = world[BONES], kept_joints(world, {actuator.joint.part for actuator in movement.actuators})
    links: list[dict[str, Any]] = []

    def add(parent: int, bone: Any, frame: Array, spans: Array) -> int:
        role, pivot = bone["role"], bone["start"]
        links.append({"parent": parent, "bone": row, "role": role, "pivot": pivot, "frame": frame, "spans": spans})
        return len(links) - 1

    for row, bone in enumerate(bones):
        link = bones["link"][bone["parent"]] if row else add(NO_ROW, bone, np.eye(3), np.zeros((3, 2)))
        if row in kept:
            spans, frame = kept[row].copy(), bone["frame"]
            twist = spans[1].copy()
            if movement.planar:
                frame, spans = _in_plane(frame, spans)
            elif bone["role"] == Role.WING:  # It twists far and sweeps less, so its sweep takes the singular axis.
                spans = np.array([spans[0], spans[2].clip(-WIDEST_SWEEP, WIDEST_SWEEP), -twist[::-1]])
                frame = frame[:, (0, 2, 1)] * (1, 1, -1)
            elif np.abs(twist).max() > SAFE_TWIST:
                spans[1] = 0
                link = add(link, bone, frame, spans) if spans.any() else link
                spans, frame = np.array([(0, 0), (0, 0), twist]), frame[:, (2, 0, 1)]
            link = add(link, bone, frame, spans) if spans.any() else link
        bone["link"] = bone["partner"] = link
    world.add(LINKS, 0, len(links), **{key: [link[key] for link in links] for key in links[0]})

    joints = world[JOINTS][world[JOINTS]["bone"] != NO_ROW]
    for row, link in enumerate(world[LINKS]):
        own = joints[(bones["link"][joints["bone"]] == row) & (joints["part"] == bones["part"][link["bone"]])]
        link["stiffness"] = own["stiffness"].mean() if len(own) else 0.0
        link["lever"] = own["lever"].mean() if len(own) else 1.0
        link["friction"], link["glide"] = bones["friction"][bones["link"] == row].max(initial=1), 1

    middle = np.linalg.norm(bones["centre"][: spine_count(world)] - world[BODIES]["centre"], axis=1).argmin()
    if len(hips := hip_vertebrae(world)):
        middle = np.clip(middle, hips.min(), hips.max())
    world[BODIES]["trunk"] = bones["link"][middle]


def _in_plane(frame: Array, spans: Array) -> tuple[Array, Array]:
    """A hinge square to the centre plane, with the range of the free axis that was nearest to that."""
    across, hinge = frame[0] * spans.any(1), np.zeros((3, 2))
    best = int(np.abs(across).argmax())
    hinge[2] = spans[best] * (abs(across[best]) > IN_PLANE)
    side = math.copysign(1, across[best])
    return np.array([(0, 0, side), (0, -side, 0), (1, 0, 0)], float), hinge


def _weigh_links(world: World) -> None:
    bones, links = world[BONES], world[LINKS]
    links["centre"] = links["pivot"]  # where a twist link, which has no bones, stays
    for row in np.unique(bones["link"]):
        own, link = bones[bones["link"] == row], links[row]
        link["mass"] = own["mass"].sum()
        link["centre"] = own["mass"] @ own["centre"] / link["mass"]
        moments = own["mass"] @ (own["spread"] + (own["centre"] - link["centre"]) ** 2)
        link["inertia"] = moments.sum() - moments
        link["along"] = unit(own["length"] @ (own["frame"][:, :, 1] * (own["part"] == own["part"][0])[:, None]))
    total, weighed = links["mass"].sum(), links["mass"].copy()
    links["mass"] = np.maximum(links["mass"], links["mass"].max() / MASS_RATIO)
    legs, blocks = world[LEGS], np.isin(links["bone"], world[BLOCKS]["bone"])  # The player has set their masses.
    for leg in legs:
        link = bones["link"][leg["last"] if leg["foot"] == NO_ROW else leg["foot"]]
        while link != bones["link"][bones["parent"][leg["root"]]]:
            own, floor = links["mass"][link], LEG_LINK_SHARE * total / len(legs) * ~blocks[link]
            links["mass"][link] = max(own, FIXED_SHARE * floor + OWN_SHARE * weighed[link])
            link = links["parent"][link]
    links["mass"] *= total / links["mass"].sum()
    floor = INERTIA_FLOOR * total * body_scale(world) ** 2 / max(len(world[LEGS]) / 2, 1)
    links["inertia"] = np.maximum(links["inertia"], floor * np.where(blocks, BLOCK_FLOOR, 1)[:, None])


def _add_axes(world: World) -> None:
    bones, links, legs = world[BONES], world[LINKS], world[LEGS]
    link_rows, numbers = np.nonzero(links["spans"].any(2))
    low, high = links["spans"][link_rows, numbers].T
    unscaled = {"torque_scale": 1, "gentle": 1, "quickness": 1}
    axes = world.add(AXES, 0, len(link_rows), link=link_rows, number=numbers, low=low, high=high, **unscaled)

    owners, directions = links["bone"][link_rows], links["frame"][link_rows, :, numbers]
    shares = np.einsum("nij,ni->nj", bones["frame"][owners], directions)
    axes["about"] = np.abs(shares).argmax(1)
    mirrored = np.isin(owners, world[JOINTS]["bone"][world[JOINTS]["mirrored"]]) & (axes["about"] < 2)
    axes["sense"] = np.sign(shares[np.arange(len(axes)), axes["about"]]) * np.where(mirrored, -1, 1)

    weight, scale = links["mass"].sum() * EARTH_GRAVITY, body_scale(world)
    carried = carried_links(world)
    arms = np.linalg.norm(links["centre"] - links["pivot"][:, None], axis=2)
    moments = EARTH_GRAVITY * (carried * arms) @ links["mass"]
    strength = HOLDING_STRENGTH * moments + 0.02 * weight * scale
    in_trunk = (links["role"] == Role.SPINE.value) | carried[:, bones["link"][bones["parent"][legs["root"]]]].any(1)
    strength[in_trunk] = SPINE_STRENGTH * weight * max(scale, np.ptp(links["centre"][:, 1]) / 2)
    softness = np.maximum(-links["stiffness"], 0)
    strength *= (FLOPPY_STRENGTH * moments / strength).clip(1e-6, 1) ** softness
    axes["need"] = strength[link_rows]

    for number, leg in enumerate(legs):
        leg["tip_link"] = bones["link"][leg["last"]]
        limb = axes_between(world, bones["link"][bones["parent"][leg["root"]]], leg["tip_link"])[:MAX_LEG_AXES]
        ankle = axes_between(world, leg["tip_link"], bones["link"][leg["foot"]]) if leg["foot"] != NO_ROW else []
        ankle = ankle[: MAX_LEG_AXES - len(limb)]
        if ankle:
            leg["foot_link"] = bones["link"][leg["foot"]]
        leg["limb_axes"], leg["ankle_axes"] = len(limb), len(ankle)
        leg["axes"][: len(limb) + len(ankle)], axes["leg"][limb + ankle] = limb + ankle, number
        share = weight * leg["reach"] / max(len(legs) / 2, 1)
        axes["need"][limb], axes["need"][ankle] = LEG_STRENGTH * share, ANKLE_STRENGTH * share


def _add_colliders(world: World) -> None:
    """Fill COLLIDERS: pads under each foot, and one round cone for each stretch of flesh but ears and wings."""
    bones, flesh, pads = world[BONES], world[CONES], world[PADS]
    hulls = [(bones["link"][pad["bone"]], [pad["start"]] * 2, [pad["radius"]] * 2) for pad in pads]
    is_digit = (palms_of(bones) != NO_ROW) & (palms_of(bones) != np.arange(len(bones)))
    own_lobe = np.zeros(len(bones), int)
    own_lobe[flesh["bone"][::-1]] = flesh["lobe"][::-1]
    solid = flesh[
        (flesh["lobe"] == own_lobe[flesh["bone"]])
        & ~np.isin(palms_of(bones)[flesh["bone"]], pads["bone"])
        & ~is_digit[flesh["bone"]]
        & ~np.isin(flesh["bone"], world[BLOCKS]["bone"])
        & ~np.isin(bones["role"][flesh["bone"]], (Role.WING.value, Role.FIN.value))
        | flesh["solid"]
    ]
    links, ends = bones["link"][solid["bone"]], cones.ends(solid)
    radii = solid["radii"] * np.sqrt(solid["squash"].prod(1, keepdims=True)).clip(max=1.2)
    breaks = np.flatnonzero(np.diff(links) | np.diff(solid["lobe"])) + 1
    if len(solid):
        for run in np.split(np.arange(len(solid)), breaks):
            # A stretch of spine that swells in the middle is cut in two there.
            widest = int(radii[run, 1].argmax()) + 1
            bulges = bones["role"][solid["bone"][run[0]]] == Role.SPINE.value and widest < len(run)
            for piece in np.split(run, [widest] if bulges else []):
                first, last = piece[0], piece[-1]
                hulls.append((links[first], [ends[first, 0], ends[last, 1]], [radii[first, 0], radii[last, 1]]))
    world.add(COLLIDERS, 0, len(hulls), **dict(zip(("link", "ends", "radii"), zip(*hulls, strict=True), strict=False)))
    for row, block in enumerate(world[BLOCKS]):
        edges, radius = block_edges(block)
        world.add(COLLIDERS, 0, len(edges), link=bones["link"][block["bone"]], block=row, ends=edges, radii=radius)


def _lean_spine(world: World) -> None:
    """Let the bones near a resampled joint share both links' motion, so that the skin curves rather than kinks."""
    bones = world[BONES]
    same_part = (bones["part"][1:] == bones["part"][:-1]) & (bones["copy"][1:] == bones["copy"][:-1])
    piece = np.cumsum(np.concatenate([[0], ~same_part | (np.diff(bones["link"]) != 0)]))
    sizes = np.bincount(piece)
    for cut in np.flatnonzero(same_part & (np.diff(piece) != 0)) + 1:
        reach = min(sizes[piece[cut - 1]], sizes[piece[cut]]) // 2
        for k in range(reach):
            for bone, other in ((cut + k, cut - 1), (cut - 1 - k, cut)):
                bones["partner"][bone], bones["lean"][bone] = bones["link"][other], 0.5 * (1 - (k + 0.5) / reach)
