"""Measuring a body for the running controller, and giving it its gaits."""

import math

import numpy as np

from oe.blueprint.gaits import CUSTOM, GAIT_NAMES, GAITS, WALK
from oe.blueprint.movement import Movement
from oe.body.components import AXES, LEGS, LINKS
from oe.control.clearance.tables import LANES
from oe.control.components import BACK, HABITS, STEPS
from oe.control.mover import BUILDS
from oe.control.run.carriage import add_carriage
from oe.control.run.repertoire import chosen_gaits, landings
from oe.control.run.speeds import SWING_TIME
from oe.control.run.tables import EARLIER_POSES, RUNNERS, STRIDES
from oe.control.run.tuning import HOPPING, MANY_LEGS, TWO_LEGS
from oe.control.walk.leg_kinematics import LegChains
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.habitat.conditions import EARTH_GRAVITY

BRACING = 2.7  # Tensed muscle takes bending off a bone, so it bears this many times the push that it could at rest.
HEAVING, SWING_ARC = 1.75, 1.6  # A swing takes this many sqrt(inertia / torque), and turns a hip this many radians.
LOW_HIPS, SPRAWL, LEAST_SHARE = 0.4, 0.4, 0.02  # A stance shortens by this power of hip height over leg length.
STOOP = 0.2  # radians, for a trunk that stands quite upright
WALKING_RATE, RUNNING_RATE = 0.3, 0.55  # The shares of a hip's top rate that it can use.
KNEE_LEVER, SHARED_BEND = 0.22, 0.8  # A knee's mean lever in leg lengths, and the power of more knees that lessens it.
RELIEF = 0.7  # Strong hind legs take weight by this power of their strength,
MOST_RELIEF = 0.2  # and for that they land up to this many leg lengths farther forward.
STRONG, GENTLEST, STRAIGHT_CONTACT = 1.6, 0.4, 0.6  # A capacity, a share of its acceleration, and L for each capacity.
MOST_ROCKING, HASTIEST = 1.15, 0.9  # A pitching acceleration times a swing's time squared, and the least `swing`.
SCURRYING, SCURRYING_SWING = 0.3, 1.05  # A least duty, and the `swing` that goes with it.
# Legs that work this hard even at a walk would buckle suddenly, so they spend less time in the air and keep a margin.
LADEN, LADEN_SHARE = (0.45, 0.9), 0.65
BRIEFEST_OF_TWO, BRIEFEST_OF_MORE = 0.21, 0.17  # The least duties that runners reach, by how many legs they have.
# Legs that can crouch only to these shares of standing height have little room for bumps, so keep these margins.
CROUCHES, MARGINS = (0.45, 0.6, 0.8), (0.15, 0.55, 0.7)
SUPPLE = 0.5  # A back that flexes carries the hips along, and lengthens a stance by this share for each radian.
TOP_HEAVY = 1.45  # A biped that stands this many times as high as its legs are long only walks.
# A crouched body on four legs pitches over its short front ones, so it takes these shares of the usual numbers.
CROUCHING = {"most_upset": 0.6, "acceleration": 0.7, "swing": 0.85}
LANE, FLARE = 1.2, 0.4  # How far out the outer leg of two lands, and swings beyond that, in the width of both feet.
TWIN_TRACK = 1.9  # The least distance between a left and a right foot, against the gap at which they would touch.
OVERTAKING = (1.3, 1.7)  # Feet whose places are the first of these stances apart always meet, and the second never.
# With its feet the first of these leg lengths apart, an animal's shins cross at every stride, and at the second never.
CROSSING = (0.52, 0.7)
CROSSED_LANES = (0.07, 0.04)  # In leg lengths: how much farther out the outer leg then runs, and the inner one in.
CROSSED = {"acceleration": 0.6, "swing": 0.85}  # It takes these shares of the usual numbers, for a shorter stride.


def add_runner(world: World, bone_loads: Array) -> None:
    """`bone_loads` is for each axis: the share of its breaking stress that standing puts on its leg's weakest bone."""
    build, legs, links, axes = world[BUILDS][0], world[LEGS], world[LINKS], world[AXES]
    runner = world.add(RUNNERS, 0, 1, fastest_walk=math.inf)[0]
    world.add(EARLIER_POSES, 0, len(links))
    strides = world.add(STRIDES, 0, len(legs))
    if len(legs) < 2 or not legs["limb_axes"].all():
        return
    centre, up, hips = links["mass"] @ links["centre"] / build["mass"], build["stance_up"], legs["axes"][:, 0]
    squares = links["mass"] @ ((links["centre"] - centre) @ np.array([(1, 0, 0), np.cross(up, (1, 0, 0)), up]).T) ** 2
    runner["gyration"] = (squares.sum() - squares + links["inertia"].sum(0)) / build["mass"]
    runner["length"] = length = math.sqrt(legs["reach"].min() * legs["reach"].mean())
    runner["stoop"] = STOOP * max(build["long_axis"] @ up, 0) ** 2
    runner["heaving"] = max(_heaving(world, row) for row in range(len(legs)))
    runner["fastest_walk"] = WALKING_RATE * (axes["top_rate"][hips] * legs["reach"]).min()

    ahead = world[STEPS]["neutral"][:, 1]
    spread = ahead - ahead.mean()
    shares = (1 / len(legs) - ahead.mean() * spread / (spread @ spread + 0.05 * length**2)).clip(LEAST_SHARE)
    strides["share"], strides["length"] = shares / shares.sum(), np.minimum(world[STEPS]["longest"], legs["reach"])
    room = min(build["hip_height"] / length, 1) ** LOW_HIPS * build["stride_share"]
    strides["sweep"] = np.sqrt(legs["reach"] * length) * room
    strides["breaking"] = BRACING / bone_loads[hips] / len(legs)
    strides["folded"] = _folded_lengths(world)
    crouched = (strides["folded"] + legs["sole"] - world[STEPS]["hip_offset"][:, 2]).max() / build["stand_height"]
    runner["margin"] = np.interp(crouched, CROUCHES, MARGINS)


def _folded_lengths(world: World) -> Array:
    """From each hip to its tip, as short as its joints go. A sprawled leg lifts at the hip, and so counts as 0."""
    legs = world[LEGS]
    folded = LegChains(world).reaching(legs["hip"] + (legs["tip"] - legs["hip"]) / 3)
    return np.array(np.linalg.norm(folded.tip - legs["hip"], axis=1) * np.isfinite(world[STEPS]["longest"]))


def set_gaits(world: World, movement: Movement) -> None:
    """Give the one creature in a World its natural gaits, or the one that the player chose."""
    runner, build, strides, legs = world[RUNNERS][0], world[BUILDS][0], world[STRIDES], world[LEGS]
    if not runner["length"]:
        return
    gaits = chosen_gaits(world, movement)
    tuning = MANY_LEGS if len(legs) > 2 else HOPPING if gaits.fast == "hop" else TWO_LEGS
    for name, value in tuning._asdict().items():
        runner[name] = value
    runner["gaits"] = [GAIT_NAMES.index(name) for name in gaits]
    for k, name in enumerate(gaits[1:]):
        strides["lands"][:, k] = landings(legs, name)
        runner["least_duty"][k], runner["flexes"][k] = GAITS[name].least_duty, GAITS[name].flex
    _place_feet(world)
    if len(legs) == 4 and GAITS[gaits.fast].least_duty < SCURRYING:
        _load_hind_legs(world)
    add_carriage(world)
    _spare_legs(world, gaits.fast)
    _widen_tracks(world)
    build["top_speed"] = estimate_top_speed(world)
    _uncross_legs(world)
    top_heavy = len(legs) == 2 and build["stand_height"] > TOP_HEAVY * runner["length"]
    slow = runner["fastest_walk"] * RUNNING_RATE / WALKING_RATE < math.sqrt(EARTH_GRAVITY * build["hip_height"])
    runner["runs"] = not (slow or top_heavy or build["sidles"])
    if movement.gait == gaits.slow:
        runner["runs"] = runner["always"] = movement.gait != WALK
        if len(movement.footfalls) == len(legs):
            _set_footfalls(world, np.array(movement.footfalls))
            add_carriage(world)


def estimate_top_speed(world: World) -> float:
    """In m/s on Earth, from the shortest stance that its knees, its bones and its gait allow.

    It scales the throttle, and the card quotes it until it has run. A run at full effort is not held to it.
    """
    runner, strides = world[RUNNERS][0], world[STRIDES]
    duties = (KNEE_LEVER / _capacity(world), (strides["share"] / strides["breaking"]).max())
    least = max(runner["least_duty"][1], BRIEFEST_OF_TWO if len(strides) == 2 else BRIEFEST_OF_MORE)
    duty = float(np.clip(math.pi / 2 * max(duties), least, 0.6))
    swing = runner["swing"] * _swing_time(runner)
    by_stance = runner["contact"] * strides["sweep"].mean() * (1 - duty) / (duty * swing)
    return float(min(by_stance, runner["fastest_walk"] * RUNNING_RATE / WALKING_RATE))


def _swing_time(runner: Table) -> float:
    """The seconds that its legs call for, on Earth."""
    return float(SWING_TIME * math.sqrt(runner["length"] / EARTH_GRAVITY) + runner["heaving"])


def _capacities(world: World) -> Array:
    """For each leg, the torque of its weakest joint, over that joint's lever times the weight that the leg bears."""
    legs, axes, shares = world[LEGS], world[AXES], world[STRIDES]["share"]
    limbs = [axes[leg["axes"][: leg["limb_axes"]]] for leg in legs]
    knees = np.array([len(set(limb["link"])) - 1 for limb in limbs]).clip(1)
    moments = shares * world[BUILDS]["mass"][0] * EARTH_GRAVITY * legs["reach"] / knees**SHARED_BEND
    return np.array([limb["strength"].min() for limb in limbs] / moments)


def _capacity(world: World) -> float:
    return float(1 / (world[STRIDES]["share"] @ (1 / _capacities(world))))


def _load_hind_legs(world: World) -> None:
    """Hind legs that are stronger than the front ones land farther under the body, and so take more of its weight."""
    strides, capacities = world[STRIDES], _capacities(world)
    front, hind = strides["home"][:2, 1].mean(), strides["home"][2:, 1].mean()
    if front > 0 > hind:
        wanted = hind * min(capacities[:2].mean() / capacities[2:].mean(), 1) ** RELIEF
        moved = min(wanted - hind, MOST_RELIEF * world[RUNNERS]["length"][0])
        strides["home"][2:, 1] += moved
        strides["share"][2:] *= hind / (hind + moved)
        strides["share"] /= strides["share"].sum()


def _spare_legs(world: World, gait: str) -> None:
    """Weak legs speed up gently and stay straight, and close ones take short steps so as not to meet."""
    runner, legs, habits, capacity = world[RUNNERS][0], world[LEGS], world[HABITS], _capacity(world)
    runner["acceleration"] *= np.clip(capacity / STRONG, GENTLEST, 1)
    # With little or no flight, only quick swings make it faster.
    if GAITS[gait].least_duty >= SCURRYING or (gait == "hop" and len(legs) == 4):
        runner["swing"] = SCURRYING_SWING
    if gait == "amble":
        runner["stretch"] = 1.0
    runner["contact"] = min(runner["contact"], STRAIGHT_CONTACT * capacity)
    if len(legs) == 4 and GAITS[gait].flex:  # A short body rocks in a gallop, by the square of its stride's time.
        runner["contact"] *= 1 + SUPPLE * np.abs(habits["flex"][habits["stretch"] == BACK, 0]).sum()
        rocking = EARTH_GRAVITY * world[BUILDS]["spread"][0, 1] / 2 / runner["gyration"][0]
        runner["swing"] = np.clip(
            math.sqrt(MOST_ROCKING / (rocking + 1e-9)) / _swing_time(runner), HASTIEST, runner["swing"]
        )
    if len(legs) == 4 and gait in ("bound", "hop"):
        for name, share in CROUCHING.items():
            runner[name] *= share
    if GAITS[gait].least_duty < SCURRYING:
        laden = np.interp(world[BUILDS]["leg_load"][0], LADEN, (1, LADEN_SHARE))
        runner["swing"], runner["boldness"] = runner["swing"] * laden, runner["boldness"] * math.sqrt(laden)
        runner["contact"] *= laden
    if len(legs) > 4 and GAITS[gait].behind == 0.5:
        spacing = world[BUILDS]["spread"][0, 1] / max(legs["rank"].max(), 1)
        runner["contact"] *= np.clip(spacing / (runner["contact"] * world[STRIDES]["sweep"].mean()), 0.5, 1)


def _heaving(world: World, row: int) -> float:
    """A heavy leg on a weak hip swings slowly, and so does one whose muscles are slow. In seconds."""
    leg, axes = world[LEGS][row], world[AXES]
    own, hip = world[LINKS][np.unique(axes["link"][axes["leg"] == row])], axes[leg["axes"][0]]
    inertia = own["mass"] @ ((own["centre"] - leg["hip"]) ** 2).sum(1) + own["inertia"][:, 0].sum()
    return math.hypot(HEAVING * math.sqrt(inertia / hip["strength"]), SWING_ARC / hip["top_rate"])


def _place_feet(world: World) -> None:
    """A runner draws its feet in, unless they sprawl. Two must be under its weight."""
    runner, steps, home = world[RUNNERS][0], world[STEPS], world[STRIDES]["home"]
    hips, many = steps["hip_offset"][:, 0], len(steps) > 2
    out = steps["neutral"][:, 0] - hips
    sprawl = np.minimum(np.abs(out) / (SPRAWL * runner["length"]), 1) * many
    home[:, 0] = hips * runner["width"] + out * (runner["width"] + (1 - runner["width"]) * sprawl)
    home[:, 1] = steps["neutral"][:, 1] - (0 if many else steps["neutral"][:, 1].mean())


def _widen_tracks(world: World) -> None:
    """Twins run far enough apart to pass. In a fast run a hind foot overtakes the front one, in a lane beside it."""
    strides, lanes, sides = world[STRIDES], world[LANES][~world[LANES]["in_file"]], world[LEGS]["side"]
    twins = sides[lanes["legs"]].sum(1) == 0
    for rows, gap in lanes[["legs", "gap"]][twins].tolist():
        strides["home"][rows, 0] += sides[rows] * max(TWIN_TRACK * gap - np.ptp(strides["home"][rows, 0]), 0) / 2
    strides["track"], strides["flare"] = strides["home"][:, :1], 0
    for lane in lanes[~twins]:
        (left, right), side = strides[lane["legs"]], sides[lane["legs"][0]]
        sweep = world[RUNNERS]["contact"][0] * (left["sweep"] + right["sweep"]) / 2
        overtaking = np.interp((abs(right["home"][1] - left["home"][1]) - lane["abreast"]) / sweep, OVERTAKING, (1, 0))
        outer, lacking = strides[lane["legs"][int(side > 0)]], LANE * lane["gap"] - right["home"][0] + left["home"][0]
        outer["track"][1] += side * overtaking * max(lacking, 0)
        outer["flare"] = side * overtaking * FLARE * lane["gap"]


def _uncross_legs(world: World) -> None:
    """Long legs on a short back pass each other at the shin, where their lanes are narrower than at the foot."""
    runner, build, strides, sides = world[RUNNERS][0], world[BUILDS][0], world[STRIDES], world[LEGS]["side"]
    lanes = world[LANES][~world[LANES]["in_file"]]
    twins = sides[lanes["legs"]].sum(1) == 0
    crossing = np.interp(build["spread"][1] / build["leg_length"], CROSSING, (1, 0))
    if twins.all() or not crossing:
        return
    narrowest = TWIN_TRACK / 2 * lanes["gap"][twins].max(initial=0)
    out, inwards = crossing * runner["length"] * np.array(CROSSED_LANES)
    for rows in lanes["legs"][~twins]:
        side = sides[rows[0]]
        inner, outer = (strides["track"][row] for row in rows[::side])
        outer[1] += side * out
        inner[1] -= side * np.clip(side * inner[1] - narrowest, 0, inwards)
    strides["track"][:, 0] += crossing * np.diff(strides["track"])[:, 0]
    for name, share in CROSSED.items():
        runner[name] *= 1 + (share - 1) * crossing


def _set_footfalls(world: World, lands: Array) -> None:
    runner, steps = world[RUNNERS][0], world[STEPS]
    world[STRIDES]["lands"] = lands[:, None]
    runner["gaits"][int(runner["runs"]) :] = GAIT_NAMES.index(CUSTOM)
    if not runner["runs"]:
        steps["offset"], steps["rank"] = -lands, 0
