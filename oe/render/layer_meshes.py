"""The meshes that the muscle, organ and skeleton views show, solid or as glass."""

from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parts.organs import System
from oe.blueprint.sketch import Shape
from oe.body.components import FITTINGS, MEMBRANES, WEBS
from oe.body.growth.depots import swollen
from oe.body.growth.membranes import make_membranes
from oe.body.growth.webs import make_webs
from oe.core.world import World
from oe.geometry.mesh import Mesh, joined
from oe.mesh.anatomy.musculature import make_muscles
from oe.mesh.anatomy.viscera import make_viscera
from oe.mesh.coverings.outfit import Outfit
from oe.mesh.coverings.plants import make_plant_meshes
from oe.mesh.fittings import make_fittings
from oe.mesh.models import make_models
from oe.physiology.systems import OrganSystems
from oe.render.layers import Layer
from oe.render.surfaces import SURFACE_KINDS


class LayerMeshes(NamedTuple):
    skin: Mesh  # as glass
    outer: Mesh
    inner: Mesh
    wood: Mesh


def meshes_by_name(made: Outfit | LayerMeshes) -> dict[str, Mesh]:
    """The meshes, by the names of the CreatureView's nodes that draw them."""
    return {name: getattr(made, name) for name in SURFACE_KINDS} if isinstance(made, Outfit) else made._asdict()


def make_layer_meshes(
    blueprint: Blueprint, world: World, skin: Mesh, layer: Layer, focus: System | None = None
) -> LayerMeshes:
    """`focus` is the one organ system to show solid."""
    fittings, webs, fat = world[FITTINGS], make_webs(world[WEBS]), swollen(skin, world, blueprint.fatness)
    models, _, replaced = make_models(blueprint, world, with_plants=False)
    fittings, webs = fittings[~replaced], joined([webs, models])
    inside, shapes = fittings["inner"], fittings["shape"]
    webs = joined([webs, make_membranes(world[MEMBRANES], 0)])
    wood = make_plant_meshes(blueprint, world, bare=True).wood
    if blueprint.is_rooted:
        return LayerMeshes(fat, make_fittings(fittings), joined([]), wood)
    if layer == Layer.ORGANS:
        shown, rest = make_viscera(OrganSystems(blueprint, world), focus)
        return LayerMeshes(joined([fat, webs, rest, make_fittings(fittings[~inside])]), joined([]), shown, joined([]))
    shells = np.isin(shapes, (Shape.SEGMENT, Shape.BALL, Shape.DETAIL)) & ~inside & (layer == Layer.MUSCLE)
    muscles = [make_muscles(blueprint, world, skin)] if layer == Layer.MUSCLE else []
    glass = joined([fat, webs, make_fittings(fittings[shells])])
    inner = joined([make_fittings(fittings[inside]), *muscles])
    return LayerMeshes(glass, make_fittings(fittings[~inside & ~shells]), inner, wood)
