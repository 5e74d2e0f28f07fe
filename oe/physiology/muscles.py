"""From the muscle in a body's flesh to the torque at each joint, and from its bones to the stress in them.

Muscle lies where there is room, and pulls on far joints through tendons. So a limb's muscle is shared among its
joints by what each needs. The trunk's works the spine, head, jaws, fins and wings, and helps at hips and shoulders.
Then, as with exercise, muscle moves from joints that have it to spare to those that walking would overload.
"""

import math

import numpy as np

from oe.blueprint.sketch import MUSCLE, Role, Tissue
from oe.body.components import AXES, BONES, CONES, LEGS, LINKS, ORGANS, STRAPS
from oe.body.growth.legs import limb_path
from oe.body.rig import carried_links
from oe.control.components import BACK, HABITS, STEPS, TAIL, WINGS
from oe.control.mover import BUILDS, mover_of
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry.frames import unit
from oe.habitat.conditions import EARTH_GRAVITY
from oe.physiology.components import MUSCLES
from oe.physiology.tendons import add_tendons, room_for_muscle

STRESS = 350e3  # Pa, of muscle at full strength
LEVER, FIBRE = 0.5, 0.9  # A muscle's usual lever and the length of its fibres, in the radius of the flesh at its joint.
TOP_RATE, RATED_MASS = 55.0, 50.0  # rad/s in a slender leg of a body of this many kilograms
RATE_SCALING = -1 / 6  # The power of mass by which it changes, as the rates of strides do.
SLENDER = 12.0  # A leg this many times as long as the radius of its flesh has room for the longest fibres.
TORQUE_A_KILOGRAM = STRESS / MUSCLE * LEVER / FIBRE  # N m, with the usual lever
HIP_SAFETY = 2.0  # A hip keeps muscle for this many times its load.
THIGH_SHARE = 0.4  # Of the rest, it gives the knee at most this share of the thigh's own muscle.
GEARING = 1.5  # A stouter leg is slower, by this power of its slenderness.
SHELL_GEAR = 0.4  # Muscle within a shell has room only for short fibres.
WING_SHARE = 0.43  # of the trunk's muscle
HIP_CLAIM = 0.35  # on its own limb's muscle, against that of a joint which the trunk does not help
KNEE_SHARE, MOST_TO_KNEES = 0.9, 0.5  # Each knee has this share of its hip's muscle, which gives up at most that much.
LEAST_LEFT = 0.05  # of a trunk's muscle, however large its organs
USUAL_BRAWN = 0.5  # The share of a body that is muscle, for which the gaits are set.
SPRINT_SCALES = (0.6, 1.3)  # The least and the most that muscle makes of a sprint's speed.
SAFETY = 3.0  # A joint has muscle to spare once it can give this many times its load.
GENTLE = 3.0  # In a walk, a leg gives at most this many times its load.
MOST_SPARED, MOST_GAINED = 0.6, 1.5  # The most that a joint gives up and takes, against the muscle that it had.


def muscle_masses(world: World) -> Array:
    """The mass of muscle on each bone, once organs have taken their room from the trunk's."""
    bones = world[BONES]
    masses: Array = bones["lean_mass"] * bones["brawn"] * room_for_muscle(world)
    trunk = _limbs(world) == 0
    masses[trunk] *= max(1 - world[ORGANS]["mass"].sum() / max(masses[trunk].sum(), 1e-30), LEAST_LEFT)
    return masses


def add_muscles(world: World) -> None:
    """Give the one creature in a World its muscles, once its controllers have said what each joint needs."""
    bones, links, axes, mover = world[BONES], world[LINKS], world[AXES], mover_of(world)
    masses, owners = muscle_masses(world), links["bone"][axes["link"]]
    flesh, radii = world[CONES], np.zeros(len(bones))
    np.maximum.at(radii, flesh["bone"], flesh["radii"].max(1) * np.sqrt(flesh["squash"].prod(1)))
    rows = world.add(MUSCLES, 0, len(axes), mass=_adapt_to_loads(world, _share_out(world, masses))[owners])
    _favour_knees(world, masses)
    _favour_back(world)
    rows["section"] = rows["mass"] / MUSCLE / (FIBRE * radii[owners])
    rows["lever"] = LEVER * radii[owners] * links["lever"][axes["link"]]
    axes["strength"], axes["quickness"] = STRESS * rows["section"] * rows["lever"], 1 / links["lever"][axes["link"]]
    _pull_straps(world)

    softness = np.maximum(-links["stiffness"], 0)[axes["link"]]
    axes["strength"] *= np.minimum(axes["need"] / np.maximum(axes["strength"], 1e-30), 1) ** np.sqrt(softness)
    _keep_legs_gentle(world)
    rows["firm"] = softness == 0
    brawn = (masses.sum() + world[STRAPS]["mass"].sum()) / mover.build["mass"]
    mover.build["sprint_scale"] = np.clip((brawn / USUAL_BRAWN) ** (1 / 3), *SPRINT_SCALES)
    _load_bones(world)
    _gear_legs(world, radii[owners])
    add_tendons(world)


def flight_muscle(world: World) -> float:
    axes = world[WINGS]["axes"].max(1, initial=NO_ROW)
    return float(world[MUSCLES]["mass"][axes].sum())


def injuries(world: World, entity: int) -> tuple[int, int]:
    """How many joints have a torn muscle, and how many legs are broken."""
    rows = world.rows_of(AXES, entity)
    muscles, links = world[MUSCLES][rows], world[AXES]["link"][rows]
    return len(set(links[muscles["torn"] > 0])), len(set(muscles["leg"][muscles["broken"] > 0]))


def _limbs(world: World) -> Array:
    """For each bone, the first bone of its limb, or 0 in the trunk. A central run of segments is trunk."""
    bones, legs = world[BONES], {row for last in world[LEGS]["last"] for row in limb_path(world, int(last))}
    limbs = [0]
    for row, (parent, role, side, tissue) in enumerate(bones[["parent", "role", "side", "tissue"]].tolist()[1:], 1):
        starts = role in (Role.LIMB, Role.TENTACLE) and (side != 0 or tissue != Tissue.SHELLED or row in legs)
        limbs.append(limbs[parent] or (row if starts else 0))
    return np.array(limbs)


def _share_out(world: World, masses: Array) -> Array:
    """The mass of muscle that works the joint at the start of each bone."""
    links, axes, limbs = world[LINKS], world[AXES], _limbs(world)
    needs = np.zeros(len(masses))
    np.maximum.at(needs, links["bone"][axes["link"]], axes["need"])
    wings = np.isin(np.arange(len(needs)), links["bone"][world[WINGS]["link"]])
    pools, claims = np.bincount(limbs, masses), needs * ~wings
    hips = (limbs > 0) & (limbs == np.arange(len(limbs)))
    own = claims * np.where(hips, HIP_CLAIM, 1)
    shares: Array = (limbs > 0) * pools[limbs] * own / np.maximum(np.bincount(limbs, own)[limbs], 1e-30)
    if wings.any():
        shares[wings] = WING_SHARE * pools[0] * needs[wings] / needs[wings].sum()
    claims *= (limbs == 0) | hips
    shares += (1 - WING_SHARE * wings.any()) * pools[0] * claims / max(claims.sum(), 1e-30)
    return shares


def _adapt_to_loads(world: World, shares: Array) -> Array:
    """The trunk's spare muscle goes to its weak joints and to weak legs, and a leg's to its weak joints."""
    links, axes, limbs = world[LINKS], world[AXES], _limbs(world)
    firm = (links["stiffness"] >= 0) & ~np.isin(np.arange(len(links)), world[WINGS]["link"])
    torque_a_kilogram = TORQUE_A_KILOGRAM * links["lever"]
    loads = np.zeros(len(shares))  # The mass of muscle that would just bear each joint's load.
    np.maximum.at(loads, links["bone"][axes["link"]], axes["load"] * (firm / torque_a_kilogram)[axes["link"]])
    trunk, hips = np.flatnonzero((limbs == 0) & (loads > 0)), np.unique(limbs[world[LEGS]["root"]])
    legs = [np.flatnonzero((limbs == hip) & (loads > 0)) for hip in hips]
    had, wanted = (np.concatenate([of[trunk], [of[leg].sum() for leg in legs]]) for of in (shares, loads))
    evened, adapted = _even_out(had, wanted, np.arange(len(had)) < len(trunk)), shares.copy()
    adapted[trunk] = evened[: len(trunk)]
    for leg, gained in zip(legs, (evened - had)[len(trunk) :], strict=True):
        adapted[leg[:1]] += gained
        adapted[leg] = _even_out(adapted[leg], loads[leg], np.ones(len(leg), bool))
    return adapted


def _favour_knees(world: World, flesh: Array) -> None:
    """Much of a thigh's muscle really crosses the knee, which bears the most in a run. The total stays the same.

    `flesh` is the muscle on each bone. A knee that can barely walk has already been given all that it can take.
    """
    masses, owners = world[MUSCLES]["mass"], world[LINKS]["bone"][world[AXES]["link"]]
    loads = world[AXES]["load"] / (TORQUE_A_KILOGRAM * world[LINKS]["lever"][world[AXES]["link"]])
    for leg in world[LEGS]:
        rows = leg["axes"][: leg["limb_axes"]]
        joints = rows[np.sort(np.unique(owners[rows], return_index=True)[1])]
        if len(joints) < 2:
            continue
        at_hip, share = owners[rows] == owners[rows[0]], KNEE_SHARE * (len(joints) - 1)
        hip, knees = masses[joints[0]], masses[joints[1:]].sum()
        spare = min(MOST_TO_KNEES * hip, hip - HIP_SAFETY * loads[rows[at_hip]].max(), THIGH_SHARE * flesh[leg["root"]])
        safety = (masses[rows] / (loads[rows] + 1e-30))[~at_hip].min()
        moved = max(min((share * hip - knees) / (1 + share), spare), 0) * np.clip(safety - 1, 0, 1)
        masses[rows] *= np.where(at_hip, 1 - moved / (hip + 1e-30), 1 + moved / (knees + 1e-30))


def _favour_back(world: World) -> None:
    """A gallop loads the back, so a body on four upright legs moves its tail's spare muscle there."""
    masses, axes, habits = world[MUSCLES]["mass"], world[AXES], world[HABITS]
    back, tail = habits["stretch"] == BACK, (habits["stretch"] == TAIL) & (habits["driven"] == 0)
    if len(world[LEGS]) != 4 or not back.any() or np.isinf(world[STEPS]["longest"]).any():
        return
    owners, loads = world[LINKS]["bone"][axes["link"]], np.zeros(len(world[BONES]))
    np.maximum.at(loads, owners, axes["load"] / (TORQUE_A_KILOGRAM * world[LINKS]["lever"][axes["link"]]))
    spare = np.clip(masses - SAFETY * loads[owners], 0, MOST_SPARED * masses) * tail
    masses -= spare
    masses[back] += spare[np.unique(owners, return_index=True)[1]].sum() / len(set(owners[back]))


def _keep_legs_gentle(world: World) -> None:
    """Limit the share of its strength that each leg joint walks with. A small animal has far more than it needs."""
    axes, build = world[AXES], world[BUILDS][0]
    shares = axes["load"] / np.maximum(axes["strength"], 1e-30)
    for leg in world[LEGS]:
        build["leg_load"] = shares[leg["axes"][: leg["limb_axes"]]].max(initial=build["leg_load"])
        rows = leg["axes"][: leg["limb_axes"] + leg["ankle_axes"]]
        loads = axes["load"][rows].clip(0.3 * axes["load"][rows].max(initial=0))
        axes["gentle"][rows] = np.minimum(GENTLE * loads / np.maximum(axes["strength"][rows], 1e-30), 1)


def _even_out(masses: Array, loads: Array, donors: Array) -> Array:
    """Raise the weakest to the highest safety factor that the donors can pay for. The total stays the same."""
    factors = np.linspace(0, SAFETY, 61)[:, None]
    lacking = (factors * loads - masses).clip(0, MOST_GAINED * masses)
    spare = (masses - factors * loads).clip(0, MOST_SPARED * masses) * donors
    best = np.flatnonzero(lacking.sum(1) <= spare.sum(1))[-1]
    evened: Array = masses + lacking[best] - spare[best] * lacking[best].sum() / max(spare[best].sum(), 1e-30)
    return evened


def _pull_straps(world: World) -> None:
    """An added muscle turns each joint between its ends, with the lever that it really has about each axis."""
    links, axes, muscles, carried = world[LINKS], world[AXES], world[MUSCLES], carried_links(world)
    about = links["frame"][axes["link"], :, axes["number"]]
    for strap in world[STRAPS]:
        first, second = world[BONES]["link"][[strap["bone"], strap["other"]]]
        crossed, section = (carried[:, first] != carried[:, second])[axes["link"]], math.pi * strap["girth"] ** 2
        turning = np.cross(strap["start"] - links["pivot"][axes["link"]], unit(strap["end"] - strap["start"]))
        axes["strength"] += crossed * STRESS * section * np.abs((turning * about).sum(1))
        muscles["mass"] += crossed * strap["mass"] / max(len(set(axes["link"][crossed])), 1)
        muscles["section"] += crossed * section


def _gear_legs(world: World, radii: Array) -> None:
    """How fast each leg's joints can turn. A slender leg has long fibres on short levers, and small muscle is quick."""
    axes, mass = world[AXES], world[BUILDS]["mass"][0]
    for leg in world[LEGS]:
        rows = leg["axes"][: leg["limb_axes"] + leg["ankle_axes"]]
        hip, last = radii[leg["axes"][[0, max(leg["limb_axes"] - 1, 0)]]] if len(rows) else (1, 1)
        gear = min(leg["reach"] / math.sqrt(hip * last) / SLENDER, 1) ** GEARING
        gear *= SHELL_GEAR if world[BONES]["tissue"][leg["root"]] == Tissue.SHELLED else 1
        axes["top_rate"][rows] = TOP_RATE * gear * (mass / RATED_MASS) ** RATE_SCALING * axes["quickness"][rows]


def _load_bones(world: World) -> None:
    """Each leg takes its share of the weight, and each of its bones is bent by how far it lies from over the foot."""
    bones, legs, muscles = world[BONES], world[LEGS], world[MUSCLES]
    load = world[BUILDS]["mass"][0] * EARTH_GRAVITY / max(len(legs), 2)
    for number, leg in enumerate(legs):
        own = leg["axes"][: leg["limb_axes"] + leg["ankle_axes"]]
        path = bones[limb_path(world, int(leg["last"]))]
        middles = path["start"] + path["frame"][:, :, 1] * path["length"][:, None] / 2
        levers = np.linalg.norm((middles - leg["support"])[:, :2], axis=1)
        stresses = load / (math.pi * path["core"] ** 2) * (1 + 4 * levers / path["core"])
        muscles["leg"][own], muscles["bone_stress"][own] = number, stresses.max()
