"""The shapes on which drag and buoyancy act: a few blunt stretches of flesh on each link."""

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, BULK, CONES, LINKS
from oe.body.jets import JETS, is_driven_by_jets
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.frames import TINY, frame_along, length, smoothstep, unit

BLUNT_DRAG, STREAMLINING = 0.1, 2.3  # Form drag on the wetted area is the first, times stoutness to the second.
KEEL = 0.15  # Lungs and fat lie high, so buoyancy acts this share of the trunk's half-depth above the weight.
JET_KEEL = 0.1  # of that, in a body that jets, whose flesh is much the same all through
FIRST_BELL = -2  # Flesh is grouped by lobe. The trunk is group 0, fins and wings -1, and bells count down from here.
TRUNK_ROLES = (Role.SPINE.value, Role.HEAD.value, Role.JAW.value)


def add_bulk(world: World) -> None:
    """Fill the BULK table. Buoyancy is shared among the links as mass is, so that a body floats level."""
    bones, links, flesh, body = world[BONES], world[LINKS], world[CONES], world[BODIES][0]
    roles, owners, ends = bones["role"][flesh["bone"]], bones["link"][flesh["bone"]], cones.ends(flesh)
    radii, (halves, volumes) = flesh["radii"].mean(1), _sections(world)
    lengths = np.minimum(volumes / (np.pi * halves.prod(1)), flesh["length"] + 2 * radii)
    in_trunk, thin = np.isin(roles, TRUNK_ROLES), np.isin(roles, (Role.WING.value, Role.FIN.value))
    groups = np.where(in_trunk, 0, flesh["lobe"])
    keel, bells = keel_height(world), world[JETS][~world[JETS]["is_trunk"]]
    for number, bell in enumerate(bells):
        own = (flesh["bone"] >= bell["first_bone"]) & (flesh["bone"] < bell["first_bone"] + bell["bone_count"])
        groups[own], in_trunk[own] = FIRST_BELL - number, False
    grain = np.eye(3)[1 + np.argmax(np.ptp(ends[in_trunk].reshape(-1, 3), axis=0)[1:] * (1.3, 1))]
    rows = []
    for link in np.unique(owners):
        own = np.flatnonzero(owners == link)
        shift = links["centre"][link] - np.average(ends[own].mean(1), 0, volumes[own]) + (0, 0, keel)
        mass = links["mass"][links["bone"] == links["bone"][link]].sum()  # with any link that only twists it
        displaced = mass * body["volume"] / body["mass"] / volumes[own].sum()
        kinds = np.where(thin[own], -1, groups[own])
        for kind in np.unique(kinds):
            run, whole = own[kinds == kind], groups == kind
            if kind <= FIRST_BELL:
                centre = np.average(ends[run].mean(1), 0, volumes[run]) + shift
                shape = _bell_shape(bells[FIRST_BELL - kind])
                rows.append({"link": link, "centre": centre, **shape, "volume": volumes[run].sum() * displaced})
                continue
            girth = 2 * np.sqrt(halves[whole | (kind < 0)].prod(1).max())
            stoutness = girth / (girth + length(np.ptp(ends[whole | (kind < 0)].reshape(-1, 3), axis=0)))
            for piece in np.array_split(run, 2 if len(run) > 2 and kind >= 0 else 1):
                weights, main = volumes[piece], piece[volumes[piece].argmax()]
                chord = (flesh["frame"][piece, :, 1] * weights[:, None]).sum(0)
                if kind == 0:  # Flow does not follow the curves of a stout trunk, but passes the whole of it.
                    chord = unit(chord) + (grain - unit(chord)) * smoothstep(0.12, 0.22, np.array(stoutness))
                wide, deep = 2 * lengths[piece] @ halves[piece] * (kind >= 0)
                rows.append(
                    {
                        "link": link,
                        "centre": np.average(ends[piece].mean(1), 0, weights) + shift,
                        "frame": frame_along(chord, flesh["frame"][main, :, 0]),
                        "areas": (deep * (1 - stoutness), np.pi * (wide + deep) / 2, wide * (1 - stoutness)),
                        "form": BLUNT_DRAG * stoutness**STREAMLINING,
                        "half_size": (halves[main, 0], lengths[piece].sum() / 2, halves[main, 1]),
                        "volume": weights.sum() * displaced,
                    }
                )
    world.add(BULK, 0, len(rows), **{key: [row[key] for row in rows] for key in rows[0]})


def keel_height(world: World) -> float:
    """How far above the weight buoyancy acts, in the rest pose."""
    flesh, (halves, volumes) = world[CONES], _sections(world)
    in_trunk = np.isin(world[BONES]["role"][flesh["bone"]], TRUNK_ROLES)
    heights = cones.ends(flesh)[in_trunk].mean(1)[:, 2]
    tallness = np.sqrt(3 * np.cov(heights, aweights=volumes[in_trunk], bias=True)) if len(heights) > 1 else 0.0
    return float(KEEL * max(halves[in_trunk, 1].max(), tallness) * (JET_KEEL if is_driven_by_jets(world) else 1))


def _sections(world: World) -> tuple[Array, Array]:
    """Each cone's half width and depth, and its volume. Cones overlap, so those are scaled to sum to the bone's."""
    flesh = world[CONES]
    halves = flesh["radii"].mean(1)[:, None] * flesh["squash"]
    raw = np.pi * halves.prod(1) * flesh["length"] + TINY**2
    return halves, raw * world[BONES]["volume"][flesh["bone"]] / np.bincount(flesh["bone"], raw)[flesh["bone"]]


def _bell_shape(bell: Table) -> dict[str, object]:
    """Water flows round a bell as round a solid dome, and not past each rib."""
    radius, depth = float(bell["radius"]), float(bell["length"])
    stoutness, side = 2 * radius / (2 * radius + depth), 1.6 * radius * depth
    return {
        "frame": frame_along(bell["axis"], np.array((1.0, 1e-3, 0))),
        "areas": (side * (1 - stoutness), np.pi * (side + radius**2), side * (1 - stoutness)),
        "form": BLUNT_DRAG * stoutness**STREAMLINING,
        "half_size": (radius, depth / 2, radius),
    }
