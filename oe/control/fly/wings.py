"""Read from a rigged body what its wings are like."""

import math

import numpy as np

from oe.blueprint.blueprint import Flap
from oe.blueprint.sketch import Role
from oe.body import flight
from oe.body.components import AXES, BONES, COLLIDERS, LINKS, SURFACES
from oe.body.rig import carried_links
from oe.control import flight_gains
from oe.control.components import FLIGHTS, HABITS, NECK, WINGS
from oe.control.mover import mover_of
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import cross
from oe.habitat.conditions import EARTH_GRAVITY

BUZZING = 18.0  # hertz. A faster wingbeat is not simulated stroke by stroke, but by its mean force.
STRONGEST_PULL = 4.0  # A wing's muscles can lift this many times its share of the weight, besides swinging it.
UPSTROKE_FOLDS = (0.0, 0.0, 0.4, 0.55)  # by the number of bones in its arm: one, with an elbow, and with a wrist too
FLYING_NECK = 0.15  # radians above level
TRUNK_INERTIA = 0.12  # of M times the wings' radius squared, at least, or each beat sets it tumbling
CHEST_INERTIA = 0.07  # The same for each link from there to the shoulders, or the solver lets the wings shake it.
TWIST_INERTIA = 0.3  # of its flapping inertia, at least, or the solver shakes


def add_wings(world: World, flap: Flap) -> None:
    bones, links, mover = world[BONES], world[LINKS], mover_of(world)
    rows = [row for row in flight.flapping_shoulders(world) if links["bone"][bones["link"][row]] == row]
    if len(rows) < 2:
        return
    for row in rows:
        _add_wing(world, row)
    wings, mass, span = world[WINGS], float(mover.build["mass"]), flight.wing_span(world)
    areas = wings["strips"][:, :, 2].sum(1)
    style, usual = flight.FLAPS[flap], flight_gains.CRUISING
    wingbeat = style.rate * flight.wingbeat(mass, span, float(areas.sum()))
    cruising = usual._replace(amplitude=usual.amplitude * style.amplitude, tilt=usual.tilt + style.tilt)
    # One sweep for all, by which their lift acts through the centre of mass.
    outwards, forwards, strip_areas = wings["strips"].transpose(2, 0, 1)
    ahead = ((wings["shoulder"][:, 1:2] + forwards) * strip_areas).sum() / (outwards * strip_areas).sum()
    wings["balance"] = -math.asin(min(max(ahead, -0.6), 0.6))
    for wing, area in zip(wings, areas, strict=True):
        link = links[wing["link"]]
        link["inertia"] = np.maximum(link["inertia"], TWIST_INERTIA * link["inertia"].max())
        swinging = link["inertia"].max() + link["mass"] * ((link["centre"] - link["pivot"]) ** 2).sum()
        lifting = STRONGEST_PULL * mass * EARTH_GRAVITY * area / areas.sum() * wing["radius"]
        own = wing["axes"][wing["axes"] >= 0]
        world[AXES]["need"][own] = lifting + 1.5 * swinging * (2 * math.pi * 1.4 * min(wingbeat, BUZZING)) ** 2
        world[HABITS]["stroke"][own] = world[HABITS]["rudder"][own] = 0
    breast = np.asarray(carried_links(world)[:, links["parent"][wings["link"]]].any(1))  # from trunk to shoulders
    chest = breast | (links["role"] == Role.SPINE.value)
    axes, holding = world[AXES], STRONGEST_PULL * mass * EARTH_GRAVITY * wings["radius"].mean()
    axes["need"][chest[axes["link"]]] = np.maximum(axes["need"][chest[axes["link"]]], holding)
    trunk = links[mover.build["trunk"]]
    if wingbeat <= BUZZING:
        moment = mass * wings["radius"].mean() ** 2
        trunk["inertia"] = np.maximum(trunk["inertia"], TRUNK_INERTIA * moment)
        links["inertia"][breast] = np.maximum(links["inertia"][breast], CHEST_INERTIA * moment)
    offsets = links["centre"] - links["mass"] @ links["centre"] / mass
    moments = links["mass"] @ offsets**2
    world.add(
        FLIGHTS,
        0,
        1,
        first_wing=0,
        wing_count=len(wings),
        area=areas.sum(),
        span=span,
        tail_length=max(links["mass"] @ links["centre"][:, 1] / mass - world[COLLIDERS]["ends"][..., 1].min(), 1e-9),
        radius=np.average(wings["radius"], weights=areas),
        wingbeat=wingbeat,
        gains=flight_gains.PILOTING,
        strokes=(cruising, *flight_gains.STROKES[1:]),
        buzzes=wingbeat > BUZZING,
        inertia=moments.sum() - moments + links["inertia"].sum(0),
    )
    mover.build["winged"] = True
    _streamline_neck(world, breast)


def _streamline_neck(world: World, breast: Array) -> None:
    """A long neck that is carried upright stretches forwards in flight, and the head stays as level as it was."""
    links, axes, habits = world[LINKS], world[AXES], world[HABITS]
    across = links["frame"][axes["link"], 0, axes["number"]]
    nodding = (habits["stretch"] == NECK) & (abs(across) > 0.9) & ~breast[axes["link"]]
    pitches, turns = np.arctan2(links["along"][:, 2], links["along"][:, 1]), np.zeros(len(links))
    for row in np.flatnonzero(nodding):
        link = axes["link"][row]
        wanted = min(FLYING_NECK - pitches[link], 0) * (links["role"][link] == Role.SPINE.value)
        before = turns[links["parent"][link]]
        habits["streamlined"][row] = np.clip((wanted - before) * across[row], habits["low"][row], habits["high"][row])
        turns[link] = before + habits["streamlined"][row] * across[row]


def _add_wing(world: World, shoulder: int) -> None:
    bone, links, axes, surfaces = world[BONES][shoulder], world[LINKS], world[AXES], world[SURFACES]
    link, own = links[bone["link"]], surfaces["bone"] == shoulder
    surfaces["flapped"] |= own
    forward, outward, upward = -bone["frame"][:, 0], bone["frame"][:, 1], surfaces["normal"][own][0]
    wing = world.add(WINGS, 0, 1, link=bone["link"], outward=outward, forward=forward, upward=upward)[0]
    wing["shoulder"] = bone["start"] - links["mass"] @ links["centre"] / links["mass"].sum()
    turns = np.array([cross(outward, upward), cross(outward, forward), cross(forward, upward)])
    wing["signs"] = np.sign((turns * link["frame"].T).sum(1))
    for row in np.flatnonzero(axes["link"] == bone["link"]):
        number, habit = axes["number"][row], world[HABITS][row]
        wing["axes"][number] = row
        wing["stops"][number] = np.sort(wing["signs"][number] * np.array((habit["low"], habit["high"])))
    wing["level"] = math.atan2(-outward[2], upward[2])
    places, areas = surfaces["centre"][own] - bone["start"], surfaces["area"][own]
    wing["strips"][: len(areas)] = np.column_stack([places @ outward, places @ forward, areas])
    wing["fold"] = UPSTROKE_FOLDS[min(len(flight.arm_bones(world, shoulder)), len(UPSTROKE_FOLDS) - 1)]
    wing["radius"] = math.sqrt(np.average((places @ outward) ** 2, weights=areas))
    wing["chord"], wing["aspect"] = np.average(surfaces["chord"][own], weights=areas), surfaces["aspect"][own][0]
