"""How a body swims and crawls, read from its anatomy: waves along its spine and tentacles, fins, and oars."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.sketch import MUSCLE, Role
from oe.body.components import AXES, BODIES, BONES, BULK, CONES, LEGS, LINKS, MAX_LEG_AXES, SURFACES
from oe.body.growth.legs import lies_on_belly, palms_of
from oe.body.jets import JETS, TRAILING
from oe.body.reduction import spine_count
from oe.body.rig import axes_between, carried_links
from oe.body.swimming import beats_upwards
from oe.control.components import FLAPPING, HABITS, JETTING, KICKING, OARS, PADDLING, TAIL
from oe.control.mover import BUILDS, Movers, mover_of
from oe.control.swim.posture import add_aims, add_flippers, add_swimmer
from oe.control.swim.tables import SWIMMERS
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.geometry.frames import about_x, cross, length, unit, vec, wrap_angle
from oe.habitat.conditions import EARTH_GRAVITY, WATER_DENSITY

AHEAD = vec(0, 1, 0)
TWITCH, TWITCH_A_METRE = 0.04, 0.12  # The time of the quickest tail beat, in seconds: longer muscles are slower.
EEL_SHORTENING = 0.25  # How much shorter an eel's wave is, in body lengths.
CRAWL_WAVES = (1.3, 0.4)  # along a stout body, and how many more along an eel's
SLENDER = 9.0  # lengths for each girth, past which a body swims as an eel does
BEND, FIN_TILT = 1.7, 0.5  # radians in a full turn: of the whole spine, and of a fin
MANTLE_BEND = 0.9  # radians in a full turn
STIFF_BEND = 0.33  # of that, up and down, in a body with legs that is built to swim
FIN_FLAP, FIN_FEATHER, TENTACLE_WAVE = 0.6, 0.55, 0.55  # radians
LEG_RUDDER, KICK_RUDDER = 0.45, 0.8  # How far trailing legs swing in a full turn, in their lengths.
SLITHER = 0.95  # radians between the body and its track, at most
BELLY_GLIDE, BELLY_GRIP = 0.1, 6.0  # Its friction lengthwise and sideways, where it digs a groove.
CRAWL_RATE, ROWING_RATE = 0.8, 0.66  # in sqrt(g / length), and sqrt(g / reach)
RAISED_NECK = 0.85  # A crawler keeps the pose of its spine from this share of its length forwards.
DEEPEST_BREATH = 0.04  # of the body's volume
JELLY_RANGE = 0.05  # The same for a body that jets, which trades the salts in its flesh for lighter ones.
JET_FIN_FLAP = 0.15  # Its fins only ripple, by this share of a stroke.
ARCH, GRIP_REACH = (0.3, -0.9), 0.75  # A hauling tentacle's slope at root and tip, and the share of it that it reaches.
HAULING_STRENGTH = 3.0  # of M g L, shared among the arms
SHORTEST_OAR = 0.4  # of the longest


class Wave(NamedTuple):
    """The wave that a swimmer sends down its spine."""

    swing: float  # of the tail either way, in body lengths
    length: float  # in body lengths
    head_swing: float  # against the tail's
    fin_lag: float  # radians of the cycle. A tail fin that only continued the wave would slap rather than scull.
    fin_swing: float  # against that of a fin that continued the wave


SIDEWAYS = Wave(swing=0.11, length=0.85, head_swing=0.4, fin_lag=0.3, fin_swing=0.6)
UP_AND_DOWN = Wave(swing=0.17, length=1.05, head_swing=0.38, fin_lag=0.3, fin_swing=1.15)


def add_strokes(world: World) -> None:
    mover, links, axes, habits = mover_of(world), world[LINKS], world[AXES], world[HABITS]
    habits["straight"] = habits["rest"]
    air = ((MUSCLE - world[CONES]["density"][0]) / MUSCLE) * world[BONES]["volume"][: spine_count(world)].sum()
    mover.build["buoyancy_range"] = np.clip(air / mover.build["volume"], 0, DEEPEST_BREATH)
    trailing = _add_oars(world)
    oars, spine = world[OARS], _spine_links(world)
    mover.build["stroke_rate"] = 1 / (TWITCH + TWITCH_A_METRE * mover.build["length"])
    mover.build["crawl_rate"] = CRAWL_RATE * math.sqrt(EARTH_GRAVITY / mover.build["size"])
    if len(oars):
        rowing = ROWING_RATE * math.sqrt(EARTH_GRAVITY / oars["reach"].mean())
        mover.build["stroke_rate"], mover.build["crawl_rate"] = min(mover.build["stroke_rate"], rowing), 0.8 * rowing

    girth = 2 * world[CONES]["radii"][world[CONES]["bone"] < spine_count(world)].max()
    slenderness = world[BONES]["length"][: spine_count(world)].sum() / girth
    to_swim, style = add_swimmer(world), mover.build["swim_style"]
    rowed = _stroke_fins(world, slenderness, to_swim) or style in (FLAPPING, KICKING)
    slithers = not (mover.build["leg_count"] or len(oars) or style == JETTING)
    turns = _straighten(world, spine) if slithers else {}
    if mover.build["leg_count"] or slithers:
        _wave_spine(world, spine, turns, slenderness, 0.0 if rowed else 1.0, to_swim)
    for rows in trailing if style != JETTING else ():
        _wave_tentacle(world, rows)
    if not mover.build["leg_count"]:
        for oar in oars:
            _arch(world, oar)
    if not lies_on_belly(world):  # It would skate on its stiff legs.
        habits["slither"] = 0
    elif slithers:
        links["friction"] = np.maximum(links["friction"], BELLY_GRIP)
        links["glide"] = BELLY_GLIDE / BELLY_GRIP
    _strengthen(world, (links["role"][axes["link"]] == Role.FIN.value) | (not mover.build["leg_count"]))
    add_flippers(world, to_swim)
    behind = (oars["root"] - world[BODIES]["centre"][0]) @ to_swim[1] < 0
    oars["rudder"] = behind * (KICK_RUDDER if style == KICKING else LEG_RUDDER)
    if style == KICKING:
        oars["kicks"], oars["lag"] = behind & np.isin(oars["tip_link"], world[LEGS]["tip_link"]), 0
    _add_jet_strokes(world)
    if world[SWIMMERS]["reverses"][0]:
        _bend_mantle(world, spine, to_swim)
    add_aims(world, to_swim)


def _bend_mantle(world: World, spine: Array, to_swim: Array) -> None:
    """A squid curves into a turn, since its funnel alone would only push it sideways."""
    links, axes = world[LINKS], world[AXES]
    for row in np.flatnonzero(np.isin(axes["link"], spine)):
        about, forwards = to_swim @ _turns_about(world, axes[row]), to_swim[1] @ links["along"][axes["link"][row]]
        world[HABITS]["rudder"][row] = MANTLE_BEND / (len(spine) - 1) * forwards * about * (1, 0, 1)


def _add_jet_strokes(world: World) -> None:
    """A body that jets strokes at its largest jet's rate, and starts out as heavy as the water."""
    mover, jets = mover_of(world), world[JETS]
    jets["link"] = world[BONES]["link"][jets["bone"]]
    if mover.build["swim_style"] == JETTING:
        heaviness = mover.build["mass"] / (WATER_DENSITY * mover.build["volume"]) - 1
        mover.build["stroke_rate"] = jets["rate"][jets["stroke_volume"].argmax()]
        mover.build["buoyancy_range"] = JELLY_RANGE
        mover.swim["volume_change"] = np.clip(heaviness, -JELLY_RANGE, JELLY_RANGE)
        world[HABITS]["stroke"] *= (JET_FIN_FLAP, 1)


def _spine_links(world: World) -> Array:
    """The links of the spine, from tail to neck."""
    return np.unique(world[BONES]["link"][: spine_count(world)])


def _turns_about(world: World, axis: Table) -> Array:
    direction: Array = world[LINKS]["frame"][axis["link"], :, axis["number"]]
    return direction


def _add_oars(world: World) -> list[list[int]]:
    """Every long, free limb or tentacle rows. Those that trail behind cannot, so their axes are returned."""
    bones, links, mover = world[BONES], world[LINKS], mover_of(world)
    limbs = np.isin(links["role"], (Role.LIMB.value, Role.TENTACLE.value)) & (palms_of(bones)[links["bone"]] == NO_ROW)
    limbs[0] = False
    limbs &= ~carried_links(world)[:, links["parent"][links["role"] == Role.WING.value]].any(1)
    found, trailing = [], []
    for last in np.flatnonzero(limbs & ~np.isin(np.arange(len(links)), links["parent"][limbs])):
        chain = [last]
        while limbs[links["parent"][chain[0]]]:
            chain.insert(0, links["parent"][chain[0]])
        base, leg = links["parent"][chain[0]], world[LEGS][world[LEGS]["tip_link"] == last]
        tip = leg["tip"][0] if len(leg) else links["centre"][last]
        rows = axes_between(world, base, int(last))[:MAX_LEG_AXES]
        corners = np.vstack([links["pivot"][chain], tip])
        reach = np.linalg.norm(np.diff(corners, axis=0), axis=1).sum()
        behind = corners[0, 1] < world[BODIES]["centre"][0, 1] - 0.2 * reach
        if behind and unit(tip - corners[0])[1] < -0.8 and not len(leg):
            trailing.append(rows)
        elif len(rows) > 1 and (len(leg) or reach > 0.15 * mover.build["size"]):
            padded = rows + [NO_ROW] * (MAX_LEG_AXES - len(rows))
            ends = {"base": base, "root": corners[0], "tip_link": last, "tip": tip}
            found.append({**ends, "reach": reach, "axes": padded, "limb_axes": len(rows)})
    found = [oar for oar in found if oar["reach"] > SHORTEST_OAR * max(other["reach"] for other in found)]
    # Round the body, each is half a stroke behind its neighbour.
    found.sort(key=lambda oar: math.atan2(*(oar["tip"] - world[BODIES]["centre"][0])[:2]))
    columns = {key: [oar[key] for oar in found] for key in (found[0] if found else ())}
    world.add(OARS, 0, len(found), **columns, lag=np.arange(len(found)) % 2 / 2)
    mover.build["oar_count"] = len(found)
    return trailing


def _arch(world: World, oar: Table) -> None:
    """To haul, a tentacle arches, so that only its end touches the ground."""
    links, axes, habits, rows = world[LINKS], world[AXES], world[HABITS], oar["axes"][: oar["limb_axes"]]
    chain, out = np.unique(axes["link"][rows]), unit((oar["tip"] - oar["root"]) * (1, 1, 0))
    floor = world[BODIES]["centre"][0, 2] - world[BUILDS]["stand_height"][0]
    oar["grip"] = (oar["root"] + out * GRIP_REACH * oar["reach"]) * (1, 1, 0) + vec(0, 0, floor + 0.2 * oar["reach"])
    share = world[BUILDS]["mass"][0] * EARTH_GRAVITY * oar["reach"] / len(world[OARS])
    axes["need"][rows] = np.maximum(axes["need"][rows], HAULING_STRENGTH * share * _firmness(links)[axes["link"][rows]])
    chords = np.diff(np.vstack([links["pivot"][chain], oar["tip"]]), axis=0)
    turns = np.diff(np.linspace(*ARCH, len(chain)) - np.arctan2(chords[:, 2], chords @ out), prepend=0)
    for row in rows[links["role"][axes["link"][rows]] == Role.TENTACLE.value]:
        turn = turns[chain.searchsorted(axes["link"][row])] * _turns_about(world, axes[row]) @ cross(out, vec(0, 0, 1))
        habits["rest"][row] = np.clip(turn, habits["low"][row], habits["high"][row])


def _stroke_fins(world: World, slenderness: float, to_swim: Array) -> bool:
    """Every free fin steers. Returns whether the side fins also drive it, for want of a better tail."""
    links, axes, habits, surfaces = world[LINKS], world[AXES], world[HABITS], world[SURFACES]
    centre, mover = world[BODIES]["centre"][0], mover_of(world)
    fins = surfaces[world[BONES]["role"][surfaces["bone"]] == Role.FIN.value]
    trails = world[BONES]["frame"][fins["bone"], :, 1] @ to_swim[1] < TRAILING
    free = links["bone"][fins["link"]] == fins["bone"]
    rowed = bool(fins["area"][free & ~trails].sum() > 3 * fins["area"][trails].sum()) and slenderness < SLENDER
    for axis, habit in zip(axes, habits, strict=True):
        own = fins[free & (fins["link"] == axis["link"])]
        if not len(own):
            continue
        about, normal = to_swim @ _turns_about(world, axis), to_swim @ own["normal"][0]
        arm = to_swim @ (np.average(own["centre"], 0, own["area"]) - centre)
        span = to_swim @ links["frame"][axis["link"], :, 1]
        tilts, flaps = cross(about, AHEAD) @ normal, cross(about, span) @ normal
        if abs(tilts) > 0.5:
            leverage, long_arm = cross(arm, normal) * tilts, 0.2 * mover.build["length"]
            habit["rudder"] = FIN_TILT * np.clip(leverage / (long_arm, length(leverage), long_arm), -1, 1)
        if rowed and span[1] > TRAILING:
            upwards = np.sign(normal @ (1e-3, 0, 1))
            feathering, flapping = (FIN_FEATHER * tilts * upwards, -0.25), (FIN_FLAP * flaps * upwards, 0)
            habit["stroke"] = feathering if axis["number"] == 1 else flapping
    return rowed


def _wave_spine(
    world: World, spine: Array, turns: dict[int, float], slenderness: float, swing: float, to_swim: Array
) -> None:
    """Each joint takes the difference between the slopes that a travelling wave gives the links on either side."""
    bones, links, axes, habits = (world[table] for table in (BONES, LINKS, AXES, HABITS))
    mover = Movers.from_world(world)
    central = (np.abs(links["centre"][:, 0]) < 1e-3 * mover.build["size"]) & np.isin(links["parent"], spine)
    trails = (links["role"] == Role.FIN.value) & (links["frame"][:, 1, 1] < TRAILING)
    waved = central & (trails | np.isin(links["role"], (Role.SPINE.value, Role.HEAD.value)))
    first = bones[links["bone"]]
    along = first["along"] + ((links["centre"] - first["start"]) * first["frame"][:, :, 1]).sum(1)
    vertebrae = bones[: spine_count(world)]
    for link in spine:
        along[link] = (vertebrae["along"] + vertebrae["length"] / 2)[vertebrae["link"] == link].mean()
    total = max(float(mover.build["length"][0]), float(vertebrae["length"].sum()))
    back = np.clip(1 - (along - along[waved].min(initial=along[0])) / total - 0.05, 0, 1)  # from the nose
    eel = min(max(slenderness / SLENDER - 0.6, 0), 1)
    upwards = mover.build["beats_upwards"] = beats_upwards(world)
    wave = UP_AND_DOWN if upwards else SIDEWAYS
    wavenumber = 2 * math.pi / (wave.length - EEL_SHORTENING * eel)
    envelope = (wave.head_swing + (1 - wave.head_swing) * back**2, 1.6 * (1 - wave.head_swing) * back)
    swims = wave.swing * swing * (envelope[1] - 1j * wavenumber * envelope[0]) * np.exp(-1j * wavenumber * back)
    swims[trails] *= wave.fin_swing * cmath.exp(-1j * wave.fin_lag)
    crawl_waves = CRAWL_WAVES[0] + CRAWL_WAVES[1] * eel
    crawls = SLITHER * np.exp(-2j * math.pi * crawl_waves * back) * np.minimum(0.25 + 5 * back, 1)
    legged, style = mover.build["leg_count"], mover.build["swim_style"]
    bend = BEND * vec(STIFF_BEND if legged and style != PADDLING else 1, 0, 1)
    for axis, habit in zip(axes, habits, strict=True):
        link, parent = axis["link"], links["parent"][axis["link"]]
        in_front = legged and habit["stretch"] != TAIL and not trails[link]  # On a walker only the tail waves.
        if not waved[link] or (in_front and style in (PADDLING, KICKING)):
            continue
        about = to_swim @ about_x(turns.get(int(link), 0.0)) @ _turns_about(world, axis)
        sideways = about[2]
        share = about[0] if upwards else sideways
        habit["stroke"] = _swing(share * (swims[link] - swims[parent]) * (not in_front))
        habit["slither"] = _swing(sideways * (crawls[link] - crawls[parent]) * (not mover.build["leg_count"]))
        habit["rudder"] = bend * (back[parent] - back[link]) * vec(about[0], 0, sideways)
        habit["drapes"] = about[0] * np.sign(back[parent] - back[link])


def _swing(wave: complex) -> tuple[float, float]:
    return abs(wave), -cmath.phase(wave) / (2 * math.pi)


def _wave_tentacle(world: World, rows: list[int]) -> None:
    """Give a trailing tentacle a travelling wave. Mirror images wave against each other, and steer together."""
    axes, links = world[AXES], world[LINKS]
    chain = np.unique(axes["link"][rows]).tolist()
    outward = unit((links["centre"][chain[0]] - world[BODIES]["centre"][0]) * (1, 0, 1) + vec(1e-6, 0, 0))
    for row in rows:
        about, habit = _turns_about(world, axes[row]), world[HABITS][row]
        if axes["number"][row] != 1:
            habit["stroke"] = TENTACLE_WAVE * about @ cross(outward, AHEAD), 0.27 * chain.index(axes["link"][row])
            habit["rudder"] = -BEND / 2 / len(chain) * about * (1, 0, 1)


def _straighten(world: World, spine: Array) -> dict[int, float]:
    """However it was posed, a legless body stretches out to move, all but its neck. Returns how far each link turns."""
    links, vertebrae = world[LINKS], world[BONES][: spine_count(world)]
    last = vertebrae[-1]
    corners = np.vstack([links["pivot"][spine], last["start"] + last["frame"][:, 1] * last["length"]])
    pitches = [math.atan2(z, y) for _, y, z in np.diff(corners, axis=0)]
    along = world[BONES]["along"][links["bone"][spine]] / vertebrae["length"].sum()
    wanted = np.interp(along, (RAISED_NECK - 0.1, RAISED_NECK, 1), (0, 0.3, 0.3)) * np.clip(pitches, 0, 1.4)
    turns = {link: wrap_angle(to - now) for link, to, now in zip(spine.tolist(), wanted, pitches, strict=True)}
    for axis, habit in zip(world[AXES], world[HABITS], strict=True):
        parent, about = int(links["parent"][axis["link"]]), _turns_about(world, axis)
        on_spine = axis["link"] in turns or links["role"][axis["link"]] == Role.HEAD
        if axis["number"] == 0 and parent in turns and on_spine:
            turn = turns.get(int(axis["link"]), 0.0) - turns[parent]
            habit["straight"] = np.clip(turn * about[0], habit["low"], habit["high"])
    return turns


def _firmness(links: Table) -> Array:
    """The share of any extra strength that each link's joint gets. A softened joint gets little."""
    shares: Array = 0.01 ** np.maximum(-links["stiffness"], 0)
    return shares


def _strengthen(world: World, chosen: Array) -> None:
    """A swimmer's muscles must push its fins and flanks through water at speed, which takes more than its weight."""
    links, axes, bulk, surfaces = (world[table] for table in (LINKS, AXES, BULK, SURFACES))
    mover = Movers.from_world(world)
    areas = np.bincount(bulk["link"], 0.3 * bulk["areas"][:, ::2].max(1), len(links))
    areas += np.bincount(surfaces["link"], surfaces["area"], len(links))
    arms = np.linalg.norm(links["centre"] - links["pivot"][:, None], axis=2)
    pressure = WATER_DENSITY / 2 * (1.5 * mover.build["stroke_rate"] * mover.build["length"]) ** 2
    needed = pressure * ((carried_links(world) * arms) @ areas) * _firmness(links)
    axes["need"][chosen] = np.maximum(axes["need"], needed[axes["link"]])[chosen]
