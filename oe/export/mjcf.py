"""The physics rig as MJCF, for MuJoCo. It stands on a plane, with a servo on each axis that holds its stance."""

import math
import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import rgb
from oe.blueprint.parts.links import FORMS
from oe.body.components import AXES, BLOCKS, BODIES, COLLIDERS, LEGS, LINKS
from oe.body.grow import grow
from oe.botany.growth import grow_plants
from oe.control.mover import BUILDS
from oe.core.arrays import Array, Table
from oe.core.world import NO_ROW, World
from oe.export.names import bone_names
from oe.export.standing_rig import Branch, branches_of, stance_of
from oe.geometry.frames import length
from oe.habitat.conditions import EARTH_GRAVITY
from oe.render.studio import bounds
from oe.sim.simulation import rigged
from oe.sim.stages import BASE_RATE, step_rate

FULL_TORQUE_AT, TOP_SPEED = 0.3, 6.0  # radians off its target, and radians in sqrt(hip height / g)
LEAST_STEPS = 120  # in sqrt(h / g)
LEGLESS_SLOWING = 3.0  # The many joints of a long body add up, so each turns this many times slower than a leg's.
STIFFNESS = 20.0  # A walker's servo is at least this many times as stiff as would just keep its load from toppling.
HOLDING = 1.5  # And one in its neck or tail gives at least this many times the torque of that weight.
MOST_STEMS = 24  # of one part
LEAST_INERTIA = 1e-14  # MuJoCo refuses less, in any units.
NOT_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")  # Characters that a name can have, and XML cannot.


def make_mjcf(blueprint: Blueprint) -> bytes:
    world, model = (
        (grow if blueprint.is_rooted else rigged)(blueprint),
        Element("mujoco", model=NOT_XML.sub("?", blueprint.name)),
    )
    step = 0.5 / (BASE_RATE if blueprint.is_rooted else step_rate(world))
    size = length(bounds(world)[1] - bounds(world)[0])
    time_scale = math.sqrt((world[BODIES]["hip_height"][0] or 0.1 * size) / EARTH_GRAVITY)
    step = min(step, time_scale / LEAST_STEPS)
    time_scale *= 1 if len(world[LEGS]) else LEGLESS_SLOWING
    _add(model, "compiler", angle="radian", balanceinertia="true", boundinertia=LEAST_INERTIA, boundmass=LEAST_INERTIA)
    _add(model, "option", timestep=step, integrator="implicitfast")
    defaults = _add(model, "default")
    _add(defaults, "geom", conaffinity=0, solref=(4 * step, 1), rgba=(*rgb(blueprint.coat.layers[0].colour), 1))
    _add(defaults, "joint", solreflimit=(4 * step, 1))
    worldbody, servos = _add(model, "worldbody"), _add(model, "actuator")
    _add(worldbody, "light", pos=(0, 0, 3 * size), directional="true")
    floor = {"size": (0, 0, size), "contype": 0, "conaffinity": 1, "friction": (0, 0, 0), "rgba": (0.4, 0.45, 0.5, 1)}
    _add(worldbody, "geom", name="floor", type="plane", **floor)

    if blueprint.is_rooted:
        _add_plant(worldbody, blueprint, world, size)
    else:
        _add_rig(worldbody, servos, blueprint, world, time_scale, step)
    indent(model)
    return bytes(tostring(model, "utf-8", xml_declaration=True)) + b"\n"


def _add_plant(worldbody: Element, blueprint: Blueprint, world: World, size: float) -> None:
    """One fixed body, in the shape of its stems."""
    body, plant = world[BODIES][0], _add(worldbody, "body", name="plant")
    _add(plant, "inertial", pos=body["centre"], mass=body["mass"], diaginertia=np.full(3, body["mass"] * size**2 / 24))
    for tubes in (growth.tubes[0] for growth in grow_plants(blueprint) if growth.tubes and not growth.buried):
        for points, girths in zip(tubes.points[:MOST_STEMS], tubes.girths, strict=False):
            for k in np.flatnonzero(np.linalg.norm(np.diff(points, axis=0), axis=1) > 1e-4 * size):
                _add(plant, "geom", type="capsule", size=max(girths[k], 1e-4 * size), fromto=points[k : k + 2])


def _add_rig(
    worldbody: Element, servos: Element, blueprint: Blueprint, world: World, time_scale: float, step: float
) -> None:
    colliders, links, names, stance = world[COLLIDERS], world[LINKS], _link_names(blueprint, world), stance_of(world)
    placed = {NO_ROW: (worldbody, np.eye(3), np.array((0, 0, stance.soles(world)[:, 2].min())))}
    for branch in branches_of(world):
        (parent, above, origin), link = placed[branch.parent], links[branch.link]
        turn, centre = stance.turns[branch.link], stance.centres[branch.link]
        own = _add(parent, "body", name=names[branch.link], pos=(centre - origin) @ above, xyaxes=(turn.T @ above)[:2])
        _add(own, "inertial", pos=(0, 0, 0), mass=link["mass"], diaginertia=link["inertia"])
        placed[branch.link] = own, turn, centre
        if branch.parent == NO_ROW:
            _free(own, blueprint.movement.planar, turn)
        rows, sense = np.flatnonzero(world[AXES]["link"] == branch.joint), 1 if branch.joint == branch.link else -1
        for row in rows[::sense] if branch.parent != NO_ROW else ():
            axis, pivot = world[AXES][row], links["pivot"][branch.joint] - link["centre"]
            name, stops = (
                f"{names[branch.link]}.{'xyz'[axis['number']]}",
                np.array((axis["low"], axis["high"])) - stance.angles[row],
            )
            way, arms = sense * stance.directions[row], stance.centres[branch.carried] - centre - turn @ pivot
            most, gain, holding = _servo(world, branch, row, arms, way)
            # A servo's damping is unstable at its torque limit. A joint's is not, and sets a top speed as muscle does.
            damping = most * time_scale / TOP_SPEED
            drag = {"damping": damping, "armature": 2 * (damping + gain * step) * step}
            _add(own, "joint", name=name, pos=pivot, axis=way @ turn, range=stops, **drag)
            position_servo = {"gainprm": gain, "biastype": "affine", "biasprm": (holding, -gain, 0)}
            _add(servos, "general", name=name, joint=name, ctrlrange=stops, forcerange=(-most, most), **position_servo)
        _add_shapes(own, world, link, colliders[colliders["link"] == branch.link])


def _link_names(blueprint: Blueprint, world: World) -> list[str]:
    """A wide twist has a link of its own, so two links may share a bone."""
    names = np.take(bone_names(blueprint, world), world[LINKS]["bone"]).tolist()
    return [name + f".{names[: k + 1].count(name)}" * (name in names[:k]) for k, name in enumerate(names)]


def _servo(world: World, branch: Branch, row: int, arms: Array, way: Array) -> tuple[float, float, float]:
    """An axis's most torque, its stiffness, and the torque that holds up what it carries, at the ends of `arms`.

    A walker's are set so that it stands with no controller.
    """
    build, strength = world[BUILDS][0], float(world[AXES]["strength"][row])
    if not build["leg_count"]:
        return strength, strength / FULL_TORQUE_AT, 0.0
    weights = EARTH_GRAVITY * world[LINKS]["mass"][branch.carried]
    toppling, holding = weights @ np.linalg.norm(arms, axis=1), float(np.cross(weights @ arms, (0, 0, 1)) @ way)
    if np.isin(world[LEGS]["tip_link"], branch.carried).any() or row in world[LEGS]["axes"]:
        toppling, holding = (
            toppling + EARTH_GRAVITY * build["mass"] * build["stand_height"] / max(build["leg_count"], 2),
            0.0,
        )
    strength = max(strength, HOLDING * abs(holding))
    return strength, max(strength / FULL_TORQUE_AT, STIFFNESS * toppling), holding


def _free(body: Element, planar: bool, turn: Array) -> None:
    if not planar:
        _add(body, "freejoint")
        return
    for kind, axis in (("slide", (0, 1, 0)), ("slide", (0, 0, 1)), ("hinge", (1, 0, 0))):
        _add(body, "joint", type=kind, axis=axis @ turn)


def _add_shapes(body: Element, world: World, link: Table, colliders: Table) -> None:
    """A hull of two spheres becomes the larger sphere, and a capsule as thin as the smaller."""
    centre, friction = link["centre"], (link["friction"], 0, 0)
    for block in world[BLOCKS][np.unique(colliders["block"][colliders["block"] != NO_ROW])]:
        form, (x, y, z), frame = FORMS[block["form"]], block["half_size"], block["frame"]
        shapes = {"box": ("box", (z, x, y)), "sphere": ("ellipsoid", (z, x, y)), "cylinder": ("cylinder", (x, y))}
        kind, size = shapes[form]
        _add(body, "geom", type=kind, size=size, pos=block["start"] - centre, xyaxes=frame.T[[2, 0]], friction=friction)
    for collider in colliders[colliders["block"] == NO_ROW]:
        ends, radii = collider["ends"] - centre, collider["radii"]
        _add(body, "geom", size=radii.max(), pos=ends[radii.argmax()], friction=friction)
        if length(ends[1] - ends[0]) > 0.05 * radii.max():
            _add(body, "geom", type="capsule", size=radii.min(), fromto=ends, friction=friction)


def _add(parent: Element, tag: str, **values: object) -> Element:
    def text(value: object) -> str:
        if isinstance(value, str):
            return NOT_XML.sub("?", value)
        return " ".join(f"{v:.7g}" for v in np.asarray(value, float).ravel())

    return SubElement(parent, tag, {key: text(value) for key, value in values.items()})
