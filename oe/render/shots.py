"""What a still picture shows, and from where. Making one draws nothing, so any process can do it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import Coat, patterned_coat
from oe.blueprint.edits import path_edits, placing
from oe.blueprint.edits.link_edits import convert_link
from oe.blueprint.edits.plant_edits import new_plant
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Blossom, Bone, Foliage, FreeLink, Jaw, Link, Organ, Part, Pin, Sensor, Solid, Spine, Stem
from oe.blueprint.parts.skeleton.paths import PathPoint
from oe.body.components import BODIES, FITTINGS
from oe.body.grow import grow
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.core.world import World
from oe.geometry.frames import about_y, length, vec
from oe.geometry.mesh import Mesh
from oe.mesh.anatomy.viscera import placed_organ
from oe.mesh.coverings import patterns
from oe.mesh.coverings.outfit import Outfit, OutfitCache
from oe.mesh.coverings.paint import Paint, Painter
from oe.mesh.fittings import make_fittings
from oe.mesh.skin import make_skin
from oe.mods.manifest import Item
from oe.render.cameras import Orbit
from oe.render.layer_meshes import make_layer_meshes, meshes_by_name
from oe.render.layers import Layer, Style
from oe.render.studio import bounds, outline_points

THUMBNAIL_TRIANGLES = 16_000
CLAY = patterned_coat("#c79a62", "#efe0c2")


class Shot(NamedTuple):
    blueprint: Blueprint
    world: World
    meshes: dict[str, Mesh]
    outfit: Outfit | None
    tiles: Array
    paint: Paint | None
    layer: Layer
    style: Style
    camera: Orbit
    floor: float
    has_plinth: bool


def attempt(set_up: Callable[[], Shot]) -> Shot | InputError:
    """A shot, or why there is none: a mod's part may have no place on the stump that parts are shown on."""
    try:
        return set_up()
    except InputError as error:
        return error


def of_creature(
    blueprint: Blueprint,
    size: tuple[int, int],
    layer: Layer = Layer.SKIN,
    triangles: int = THUMBNAIL_TRIANGLES,
    style: Style = Style.NATURAL,
) -> Shot:
    return _shot(blueprint, size, layer, triangles, None, style)


def of_item(item: Item, size: tuple[int, int]) -> Shot:
    """A picture of a catalogue item, attached to a short stump of body."""
    root, pose = item.pieces[0], item.pieces[0].thumbnail
    stump = tuple(PathPoint(y=y, z=0.8, girth=0.2, width=1) for y in (-0.1, 0.1))
    blueprint = Blueprint(name=item.name, coat=CLAY, parts=(Spine(id=1, points=stump, bones=4),))
    if isinstance(root, Organ):
        return _of_organ(root, blueprint, size)
    if root.is_plant:
        return _of_plant(item, size)
    if pose.mount == "block":
        return _of_block(item, size)
    bare = len(item.pieces) == 1 and pose.skeleton
    parent, point = 1, vec(0, 0.3, 0.8) if pose.mount == "front" else vec(0.17, 0, 0.86)
    if pose.mount == "back":
        point = vec(0, 0.05, 1)
    if bare or pose.mount in ("limb", "digit"):
        limb = Bone(id=1, length=0.4, girth=0.09, swing=1.5 if pose.mount == "digit" else 0.3)
        blueprint, parent = placing.attach(blueprint, [limb], 1, vec(0.17, 0, 0.86))
        point = lay_out(blueprint).rails[parent].points[-1]
    if pose.mount == "jaw":
        jaw = Jaw(id=1, length=0.9, height=0.3, width=0.4)
        blueprint, parent = placing.attach(blueprint, [jaw], 1, vec(0, 0.3, 0.8))
        point = lay_out(blueprint).rails[parent].site(0.95, vec(0.7, 0, 0.7)).position
    if item.tool.startswith("fork"):
        upright = (PathPoint(y=0, z=0.5, girth=0.07), PathPoint(y=0, z=0.8, girth=0.07))
        blueprint = path_edits.split(edits.set_values(blueprint, 1, points=upright), 1, 1, int(item.tool[-1]))
        placed = 1
    else:
        blueprint, placed = placing.attach(blueprint, item.pieces, parent, point, item.fit)
    parts = np.array([part.id for part in blueprint.branch(placed)])
    if bare and root.is_joint:
        blueprint, _ = placing.attach(blueprint, [Bone(id=1)], placed, point)
    if placed != 1 and not pose.pair:
        blueprint = edits.replace(blueprint, *(part.changed(sides="right") for part in blueprint.children(1)))
    if root.is_covering:
        parts = np.array([1])
    elif placed != 1 and lay_out(blueprint).is_central(placed) and not pose.close_up:  # No stump needed.
        blueprint = edits.replace(blueprint, blueprint.spine.scaled(1, 0.3))
    return _shot(blueprint, size, Layer.SKELETON if bare else Layer.SKIN, THUMBNAIL_TRIANGLES, parts)


def of_coat(coat: Coat, size: tuple[int, int]) -> Shot:
    """A picture of a coat on an egg shape, with its patterns enlarged so that they show."""
    egg = tuple(PathPoint(y=y, z=0.8, girth=girth, width=1) for y, girth in ((-0.16, 0.16), (0.1, 0.2)))
    coarser = coat.changed(layers=tuple(layer.changed(scale=layer.scale / 4) for layer in coat.layers))
    blueprint = Blueprint(name="Swatch", coat=coarser, parts=(Spine(id=1, points=egg, bones=8),))
    return _shot(blueprint, size, Layer.SKIN, THUMBNAIL_TRIANGLES // 3, np.array([1]))


def _of_plant(item: Item, size: tuple[int, int]) -> Shot:
    """A plant part in the ground, or on a stump if it grows on wood."""
    blueprint, parent, root = new_plant(), 1, item.pieces[0]
    if getattr(root, "form", "") in ("bracket", "mycelium") or getattr(root, "habit", "") == "vine":
        blueprint, parent = placing.graft(blueprint, [Stem(id=1, length=1.2, girth=0.12, taper=0.9, lean=0)], 1)
    point = lay_out(blueprint).rails[parent].site(0.75, vec(0.8, 0, -0.6) * (parent > 1)).position
    blueprint, placed = placing.attach(blueprint, item.pieces, parent, point)
    if isinstance(root, Blossom):
        blueprint = edits.set_values(blueprint, placed, stalk=0.8)
    if isinstance(root, Foliage):
        blueprint = edits.replace(blueprint, root.changed(id=placed, parent=1, many=3, tilt=1.1))
    framed = np.array([part.id for part in blueprint.branch(placed)])
    return _shot(blueprint, size, Layer.SKIN, THUMBNAIL_TRIANGLES, framed)


def _of_block(item: Item, size: tuple[int, int]) -> Shot:
    """A link by itself, a pin between two links, or a sensor on one."""
    root, base = item.pieces[0], FreeLink(id=1, length=0.4, width=0.3, height=0.3, tint="#8a94a3")
    parts: tuple[Part, ...] = (base, root.changed(id=2, parent=1, offset_y=0.1)) if isinstance(root, Sensor) else ()
    if isinstance(root, Solid):
        parts = (convert_link(FreeLink, root),)
    elif isinstance(root, Pin):
        hanging = Link(id=3, parent=2, length=0.35, pitch=0.6, tint=base.tint)
        parts = (base, root.changed(id=2, parent=1, offset_z=1), hanging)
    shown = np.array([2] if isinstance(root, Sensor) else [1, 3])
    return _shot(Blueprint(name=item.name, parts=parts), size, Layer.SKIN, THUMBNAIL_TRIANGLES, shown)


def _of_organ(organ: Organ, stump: Blueprint, size: tuple[int, int]) -> Shot:
    world, upright = grow(stump), about_y(1.0) if organ.superficial else np.eye(3)
    mesh = placed_organ(organ, 0.12 * upright, vec(0, 0, 0.8))
    camera = Orbit.three_quarter_view(outline_points(world), size)
    camera.fit(mesh.vertices["vertex"][::7].astype(float), 0.6 if organ.tier.look == "pore" else 0.8)
    tiles = patterns.tiles_of(stump.coat.layers)
    return Shot(stump, world, {"inner": mesh}, None, tiles, None, Layer.ORGANS, Style.NATURAL, camera, 0, False)


def _shot(
    blueprint: Blueprint,
    size: tuple[int, int],
    layer: Layer,
    triangles: int,
    parts: Array | None,
    style: Style = Style.NATURAL,
) -> Shot:
    """The whole creature on its plinth, or a close view of some of its `parts`."""
    world = grow(blueprint)
    skin, body = make_skin(world, triangles), world[BODIES][0]
    outfit = OutfitCache(style == Style.PLATED).get(blueprint, world, skin) if layer == Layer.SKIN else None
    meshes = meshes_by_name(outfit or make_layer_meshes(blueprint, world, skin, layer))
    tiles, paint = (
        patterns.tiles_of(blueprint.coat.layers),
        Painter().paint(blueprint, length(body["high"] - body["low"])),
    )

    uprooted = blueprint.is_rooted and layer != Layer.SKIN
    floor = float((bounds(world, True)[0] if uprooted else body["low"])[2])
    fleshy = np.array([part.id for part in blueprint.parts if not part.is_sheet])
    points = outline_points(world, fleshy if layer in (Layer.MUSCLE, Layer.ORGANS) else parts, uprooted)
    camera = Orbit.three_quarter_view(points, size)
    if parts is not None and blueprint.is_rooted:
        camera = Orbit(size=size, pitch=-0.55)
    if parts is not None and blueprint.part(parts[0]).thumbnail.close_up:
        points = make_fittings(world[FITTINGS][world[FITTINGS]["part"] == parts[0]]).vertices["vertex"]
        camera = Orbit(size=size, yaw=2.3, pitch=-0.4)
    elif outfit and outfit.cloth:
        points = np.vstack([points, outfit.cloth.points])
    camera.fit(points, 0.8 if parts is None else 0.78 if len(points) > 20 else 0.45)
    return Shot(blueprint, world, meshes, outfit, tiles, paint, layer, style, camera, floor, parts is None)
