"""The physics rig as MJCF, for MuJoCo. It stands on a plane, with a servo on each axis that holds the rest pose."""

import math
import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import rgb
from oe.blueprint.parts.links import FORMS
from oe.body.components import AXES, BLOCKS, BODIES, COLLIDERS, LINKS
from oe.body.grow import grow
from oe.botany.growth import grow_plants
from oe.core.arrays import Table
from oe.core.world import NO_ROW, World
from oe.export.names import bone_names
from oe.geometry.frames import length
from oe.habitat.conditions import EARTH_GRAVITY
from oe.render.studio import bounds
from oe.sim.simulation import rigged
from oe.sim.stages import BASE_RATE, step_rate

FULL_TORQUE_AT, TOP_SPEED = 0.3, 6.0  # radians off its target, and radians in sqrt(hip height / g)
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
        time_scale = math.sqrt((world[BODIES]["hip_height"][0] or 0.3 * size) / EARTH_GRAVITY)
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
    colliders, links, names = world[COLLIDERS], world[LINKS], bone_names(blueprint, world)
    lowest = (colliders["ends"][..., 2] - colliders["radii"]).min()
    placed, seen = {NO_ROW: (worldbody, np.array((0, 0, lowest)))}, list[str]()
    for row, link in enumerate(links):
        (parent, origin), name = placed[link["parent"]], names[link["bone"]]
        seen.append(name)
        name += f".{seen.count(name)}" * (seen.count(name) > 1)  # A wide twist has a link of its own.
        own = _add(parent, "body", name=name, pos=link["centre"] - origin)
        _add(own, "inertial", pos=(0, 0, 0), mass=link["mass"], diaginertia=link["inertia"])
        placed[row] = own, link["centre"]
        if link["parent"] == NO_ROW:
            _free(own, blueprint.movement.planar)
        for axis in world[AXES][world[AXES]["link"] == row]:
            joint, stops, most = f"{name}.{'xyz'[axis['number']]}", (axis["low"], axis["high"]), axis["strength"]
            # A servo's damping is unstable at its torque limit. A joint's is not, and sets a top speed as muscle does.
            damping, hinge = most * time_scale / TOP_SPEED, link["frame"][:, axis["number"]]
            drag = {"damping": damping, "armature": 2 * damping * step}
            _add(own, "joint", name=joint, pos=link["pivot"] - link["centre"], axis=hinge, range=stops, **drag)
            gain = most / FULL_TORQUE_AT
            _add(servos, "position", name=joint, joint=joint, kp=gain, ctrlrange=stops, forcerange=(-most, most))
        _add_shapes(own, world, link, colliders[colliders["link"] == row])


def _free(body: Element, planar: bool) -> None:
    if not planar:
        _add(body, "freejoint")
        return
    for kind, axis in (("slide", (0, 1, 0)), ("slide", (0, 0, 1)), ("hinge", (1, 0, 0))):
        _add(body, "joint", type=kind, axis=axis)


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
