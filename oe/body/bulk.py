"""The shapes on which drag and buoyancy act: a few blunt stretches of flesh on each link."""

import numpy as np

from oe.blueprint.sketch import Role
from oe.body.components import BODIES, BONES, BULK, CONES, LINKS
from oe.core.world import World
from oe.geometry import cones
from oe.geometry.frames import TINY, frame_along, length, smoothstep, unit

BLUNT_DRAG, STREAMLINING = 0.1, 2.3  # Form drag on the wetted area is the first, times stoutness to the second.
KEEL = 0.15  # Lungs and fat lie high, so buoyancy acts this share of the trunk's half-depth above the weight.
TRUNK_ROLES = (Role.SPINE.value, Role.HEAD.value, Role.JAW.value)


def add_bulk(world: World) -> None:
    """Fill the BULK table. Buoyancy is shared among the links as mass is, so that a body floats level."""
    bones, links, flesh, body = world[BONES], world[LINKS], world[CONES], world[BODIES][0]
    roles, owners, ends = bones["role"][flesh["bone"]], bones["link"][flesh["bone"]], cones.ends(flesh)
    radii = flesh["radii"].mean(1)
    halves = radii[:, None] * flesh["squash"]
    # Cones overlap, so their volumes are scaled to sum to the bone's true volume.
    raw = np.pi * halves.prod(1) * flesh["length"] + TINY**2
    volumes = raw * bones["volume"][flesh["bone"]] / np.bincount(flesh["bone"], raw)[flesh["bone"]]
    lengths = np.minimum(volumes / (np.pi * halves.prod(1)), flesh["length"] + 2 * radii)
    in_trunk, thin = np.isin(roles, TRUNK_ROLES), np.isin(roles, (Role.WING.value, Role.FIN.value))
    groups = np.where(in_trunk, 0, flesh["lobe"])
    heights = ends[in_trunk].mean(1)[:, 2]
    tallness = np.sqrt(3 * np.cov(heights, aweights=volumes[in_trunk], bias=True)) if len(heights) > 1 else 0.0
    keel = KEEL * max(halves[in_trunk, 1].max(), tallness)
    grain = np.eye(3)[1 + np.argmax(np.ptp(ends[in_trunk].reshape(-1, 3), axis=0)[1:] * (1.3, 1))]
    rows = []
    for link in np.unique(owners):
        own = np.flatnonzero(owners == link)
        shift = links["centre"][link] - np.average(ends[own].mean(1), 0, volumes[own]) + (0, 0, keel)
        displaced = links["mass"][link] * body["volume"] / body["mass"] / volumes[own].sum()
        kinds = np.where(thin[own], -1, groups[own])
        for kind in np.unique(kinds):
            run, whole = own[kinds == kind], groups == kind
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
