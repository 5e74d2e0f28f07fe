"""How a body holds itself in water, read from its anatomy: its style, its lean, and what it keeps in line."""

import math

import numpy as np

from oe.blueprint.sketch import Role
from oe.body import swimming
from oe.body.bulk import KEEL, keel_height
from oe.body.components import AXES, BODIES, BONES, BULK, CONES, LEGS, LINKS, SURFACES
from oe.body.jets import JETS, is_driven_by_jets
from oe.body.reduction import spine_count
from oe.body.rig import carried_links
from oe.control.components import FLAPPING, HABITS, JETTING, KICKING, NECK, OARS, PADDLING, WAVING
from oe.control.mover import mover_of
from oe.control.swim.sculling import directions, find_scull
from oe.control.swim.tables import AIMED_LINKS, FLIPPERS, SWIMMERS
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry import cones
from oe.geometry.frames import about_x, unit, vec

UPRIGHT = 0.5  # radians. A paddler whose trunk rises by less than this swims as it stands.
ERECT = 1.2  # radians. A biped whose trunk rises more has its legs behind it in water, and so kicks as a frog does.
HEAD_UP = 0.85  # A paddler leans only this share of the way, to keep its head out.
CRUISES = {PADDLING: 0.7, WAVING: 0.4, FLAPPING: 0.44, KICKING: 0.3, JETTING: 0.6}  # of the sprinting rate
BELL_CRUISE = 0.85
FLAPPING_QUICKNESS = 1.35  # Flippers beat this much faster than the same body would row.
STEEPEST = 0.8  # radians of dive or climb
STEERING = {  # The stiffness and the damping, each in pitch, roll and yaw.
    WAVING: ((1.1, 1.5, 1.0), (2.0, 0.7, 0.7)),
    FLAPPING: ((0.8, 0.65, 1.0), (1.4, 0.15, 0.42)),
    JETTING: ((1.1, 1.5, 1.0), (0.8, 0.7, 1.2)),
    KICKING: ((1.1, 1.5, 1.0), (0.5, 0.5, 0.5)),
}
BELL_STEERING = ((2.0, 1.5, 2.0), (2.0, 0.7, 0.7))
TAIL_DAMPING = 0.7  # in pitch, where more would fight a tail that beats up and down
LEADING_RUDDER, TRAILING_RUDDER = 0.3, 0.9  # radians in a full turn, of tentacles in front and behind
HEAD_RUDDER, FOOT_RUDDER = 0.25, 0.5
RIPPLE, RIPPLE_LAG = 0.16, 0.22  # Of a tentacle behind a bell: radians, and cycles from one link to the next.
HEAVIEST_NECK = 0.15  # of the body. A heavier link is part of the chest.
SWEEPS = (0.25, 0.5)  # A flipper keeps the sweep that it was sculpted with, within these radians.
FLIPPER_STROKE = {"swing": 0.7, "attack": 0.3, "lead": 0.08, "pitching": (0.27, 0.16), "rolling": 0.18, "yawing": 0.7}
FEATHERING = 0.15  # The radians of twist that a flipper needs to spare either way, to fly.
WING_AREA = 1.2  # Wings fold to this area under water, against the body's volume to the power of 2/3.
LEAST_SPREAD = 0.3  # They keep at least this share of their span.
HANGS = 0.8  # Behind a bell, a link keeps its sculpted way if that is within this cosine of straight back.
WEATHERCOCK = 1.2  # What leads points a little past the flow, and so turns the body back into it.
GATHERING = 0.06  # radians by which a squid's arms lean inwards, to a point


def swim_style(world: World) -> int:
    if is_driven_by_jets(world):
        return JETTING
    if not len(world[LEGS]) and Role.WING.value not in world[BONES]["role"]:
        return PADDLING if len(world[OARS]) else WAVING
    if swimming.sculls(world):
        return WAVING
    if swimming.has_flippers(world):
        return FLAPPING
    is_erect = len(world[LEGS]) == 2 and swimming.trunk_rise(world) > ERECT
    return KICKING if is_erect or swimming.kicks(world) else PADDLING


def add_swimmer(world: World) -> Array:
    """Set a body's style and add its row of SWIMMERS. Returns the rotation from its rest pose to its swimming one."""
    build, jets = mover_of(world).build, world[JETS]
    style = build["swim_style"] = swim_style(world)
    level, reverses = math.atan2(-build["level"][1], build["level"][2]), False
    prone = swimming.trunk_rise(world) - level if build["leg_count"] else 0.0
    if style == JETTING:
        _, ahead, up = jets["stroke_volume"] @ jets["axis"]
        prone, reverses = math.atan2(up, ahead), bool((jets["swivel"] >= math.pi).all())
        if reverses and abs(prone) > 0.75 * math.pi:  # Its arms are in front, and so that way is forwards.
            prone -= math.copysign(math.pi, prone)
    elif style == PADDLING:
        prone = HEAD_UP * prone * (prone > UPRIGHT)
    elif style == WAVING:
        prone *= prone > UPRIGHT
    to_swim = about_x(-prone - level) if prone else np.eye(3)
    is_bell = style == JETTING and not reverses
    stiffness, damping = BELL_STEERING if is_bell else STEERING.get(style, STEERING[WAVING])
    if style in (WAVING, PADDLING) and swimming.beats_upwards(world):
        damping = (TAIL_DAMPING, *damping[1:])
    ends = cones.ends(world[CONES]).reshape(-1, 3) @ to_swim[1]
    leans, standing_keel = abs(prone) > UPRIGHT, keel_height(world)
    lying_keel = min(standing_keel, KEEL * world[BULK]["half_size"][:, ::2].min(1).max())
    keel = lying_keel if leans and style != PADDLING else standing_keel
    world.add(
        SWIMMERS,
        0,
        1,
        prone=prone,
        length=max(np.ptp(ends), build["length"]) if prone else build["length"],
        trim=to_swim[2] * keel - vec(0, 0, standing_keel) if leans else 0,
        diving_trim=to_swim[1] * keel * (style != PADDLING and build["leg_count"] > 0),
        quickness=FLAPPING_QUICKNESS if style == FLAPPING else 1,
        cruise=BELL_CRUISE if is_bell else CRUISES[style],
        steepest=STEEPEST,
        stiffness=stiffness,
        damping=damping,
        reverses=reverses,
    )
    return to_swim


def add_flippers(world: World, to_swim: Array) -> None:
    """Wings fly under water, and so do the side fins of a body that swims by them."""
    links, axes, surfaces = world[LINKS], world[AXES], world[SURFACES]
    wings, sided = links["role"] == Role.WING.value, world[BONES]["side"][links["bone"]] != 0
    fins = (links["role"] == Role.FIN.value) & (mover_of(world).build["swim_style"] == FLAPPING)
    wanted = WING_AREA * world[BODIES]["volume"][0] ** (2 / 3)
    spread = math.sqrt(wanted / max(surfaces["area"][wings[surfaces["link"]]].sum(), wanted))
    for row in np.flatnonzero((wings | fins) & sided):
        link, own = links[row], surfaces[surfaces["link"] == row]
        rows = np.flatnonzero(links["bone"][axes["link"]] == link["bone"])  # A wide twist has a link of its own.
        if not len(own) or not len(rows):
            continue
        outward, normal = world[BONES]["frame"][link["bone"], :, 1], own["normal"][0]
        radius = math.sqrt(np.average(((own["centre"] - link["pivot"]) @ outward) ** 2, weights=own["area"]))
        alike = np.abs(directions(world, rows) @ outward)
        furl = (1 - max(spread, LEAST_SPREAD)) * wings[row]
        world[HABITS]["stroke"][rows] = world[HABITS]["rudder"][rows] = 0
        world.add(
            FLIPPERS,
            0,
            1,
            link=row,
            first_axis=rows[0],
            axis_count=len(rows),
            twist=rows[alike.argmax()] if alike.max() > 0.7 else NO_ROW,
            span=outward * radius * (1 - furl),
            normal=normal,
            side=world[BONES]["side"][link["bone"]],
            sweep=np.clip(-math.asin(np.clip(to_swim[1] @ outward, -1, 1)), *SWEEPS),
            is_wing=wings[row],
            furl=furl,
            **FLIPPER_STROKE,
        )
    flippers = world[FLIPPERS]
    for flipper in flippers:
        if flipper["side"] > 0 and not flipper["is_wing"] and not _can_feather(world, flipper, to_swim):
            scull = find_scull(world, flipper, to_swim, len(flippers))
            flipper["sculls"], flipper["stroke"], flipper["rudders"] = True, scull.stroke, scull.rudders
            flipper["hurry"] = scull.hurry
            if not scull.stride:  # Then its legs must do the work.
                mover_of(world).build["swim_style"] = PADDLING
            _mirror_stroke(world, flipper)


def _can_feather(world: World, flipper: Table, to_swim: Array) -> bool:
    """Whether a flipper can twist until its face is up or down."""
    span, normal = unit(to_swim @ flipper["span"]), to_swim @ flipper["normal"]
    ahead = unit(vec(0, 1, 0) - span * span[1])
    room = world[HABITS][flipper["twist"]] if flipper["twist"] != NO_ROW else {"low": 0.0, "high": 0.0}
    return bool(math.asin(min(abs(normal @ ahead), 1)) + FEATHERING < (room["high"] - room["low"]) / 2)


def _mirror_stroke(world: World, flipper: Table) -> None:
    """Give a flipper's stroke to its twin on the left."""
    links, flippers, mirror = world[LINKS], world[FLIPPERS], vec(-1, 1, 1)
    own = links[flipper["link"]]
    twin = flippers[np.linalg.norm(links["centre"][flippers["link"]] - own["centre"] * mirror, axis=1).argmin()]
    if twin["side"] < 0 and twin["axis_count"] == flipper["axis_count"]:
        ways = [directions(world, np.arange(int(of["axis_count"])) + of["first_axis"]) for of in (flipper, twin)]
        signs = np.resize(np.sign((ways[0] * -mirror * ways[1]).sum(1)), 3)
        twin["sculls"], twin["stroke"] = True, flipper["stroke"] * (signs, signs, np.ones(3))
        twin["rudders"], twin["hurry"] = flipper["rudders"] * signs * -mirror[:, None, None], flipper["hurry"]


def add_aims(world: World, to_swim: Array) -> None:
    """Add the links that are held in line with the flow: a jet's tentacles, or else feet and a head."""
    links, style = world[LINKS], mover_of(world).build["swim_style"]
    if style == JETTING:
        _aim_tentacles(world, to_swim)
        return
    for leg in world[LEGS][world[LEGS]["foot_link"] != NO_ROW] if style != PADDLING else ():
        link, kicking = int(leg["foot_link"]), world[OARS]["kicks"][world[OARS]["tip_link"] == leg["tip_link"]].any()
        turned_out = vec(leg["side"], 1.15, 0) * kicking
        _add_aim(
            world, link, unit(links["centre"][link] - links["pivot"][link]), vec(0, -1, 0), FOOT_RUDDER * (1 + kicking)
        )
        world[AIMED_LINKS][-1:]["swing"], world[AIMED_LINKS][-1:]["kicks"] = turned_out, kicking
    if not len(world[LEGS]) or not (style != PADDLING or world[SWIMMERS]["prone"][0]):
        return
    # On a biped all that is over the hips counts as neck, and the part of it that carries limbs stays straight.
    limbs = np.isin(links["role"], (Role.LIMB.value, Role.FIN.value, Role.WING.value))
    chest = carried_links(world)[:, limbs].any(1) | (links["mass"] > HEAVIEST_NECK * links["mass"].sum())
    for link in np.unique(world[AXES]["link"][world[HABITS]["stretch"] == NECK]):
        if links["role"][link] == Role.HEAD or not chest[link]:
            _add_aim(world, link, links["along"][link], vec(0, 1, 0), HEAD_RUDDER)
            world[AIMED_LINKS][-1:]["breathes"] = True


def _aim_tentacles(world: World, to_swim: Array) -> None:
    """Tentacles stream away from the closed end. Behind a bell they ripple with each pulse."""
    links, bones, jet = world[LINKS], world[BONES], world[JETS][0]
    away, is_bell = -to_swim @ jet["axis"], not world[SWIMMERS]["reverses"][0]
    places, outwards = np.zeros(len(links), int), np.zeros((len(links), 3))
    for link in np.flatnonzero(np.isin(links["role"], (Role.TENTACLE.value, Role.LIMB.value))):
        parent, own = links["parent"][link], bones[bones["link"] == link]
        if len(own) and links["bone"][link] >= spine_count(world):
            offset = to_swim @ (links["pivot"][link] - world[BODIES]["centre"][0])
            places[link] = places[parent] + 1
            outwards[link] = outwards[parent] if places[parent] else unit(offset - away * (offset @ away))
            sculpted = to_swim @ links["along"][link]
            aim = away - outwards[link] * GATHERING if not is_bell else sculpted if sculpted @ away > HANGS else away
            _add_aim(world, int(link), links["along"][link], aim, TRAILING_RUDDER if away[1] < 0 else LEADING_RUDDER)
            ripple = outwards[link] * RIPPLE * is_bell
            world[AIMED_LINKS][-1:]["swing"], world[AIMED_LINKS][-1:]["lag"] = ripple, RIPPLE_LAG * places[link]


def _add_aim(world: World, link: int, chord: Array, aim: Array, rudder: float) -> None:
    rows = np.flatnonzero(world[AXES]["link"] == link)
    world.add(
        AIMED_LINKS,
        0,
        1,
        link=link,
        first_axis=rows[0],
        axis_count=len(rows),
        chord=chord,
        aim=aim,
        rudder=rudder,
        weathercock=WEATHERCOCK,
    )
