"""Edits to muscle, tendons and fat."""

from collections.abc import Iterable

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Fat
from oe.blueprint.parts.skeleton.bone import Limb
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import length, mirror_x

DAB_DEPTH, DAB_SPACING = 0.2, 0.55  # shares of the flesh's radius, and of a dab's own
THINNEST_DAB = 0.02


def grow_muscle(blueprint: Blueprint, part_id: int, start: float, end: float, factor: float) -> Blueprint:
    """Multiply the muscle between two places on a part."""
    return edits.replace(blueprint, blueprint.part(part_id).with_muscle(start, end, factor))


def add_tendon(blueprint: Blueprint, parts: Iterable[int], amount: float) -> Blueprint:
    """Add `amount` times the usual tendon to those of the parts that can have any. A negative amount thins it."""
    limbs = (part for part in map(blueprint.part, parts) if isinstance(part, Limb))
    return edits.replace(blueprint, *(limb.changed(tendon=limb.tendon + amount) for limb in limbs))


def dab_fat(blueprint: Blueprint, part_id: int, points: list[Array], amount: float) -> Blueprint:
    """Thicken or thin the fat along a stroke over a part. Each dab that the stroke meets changes once."""
    if (part := blueprint.part(part_id)).has_shell or not part.carries:
        raise InputError(f"Fat cannot gather on the {part.label.lower()}.")
    layout, met = lay_out(blueprint), set[int]()
    rail = layout.rails[part_id]
    dabs = {d.id: (layout.sites[d.id].position, d) for d in blueprint.children(part_id) if isinstance(d, Fat)}
    for point in points:
        point = rail.skin_near(mirror_x(point, -1 if point[0] < 0 and rail.is_central else 1))
        radius = float(rail.site(rail.locate(point)[0]).radii[::2].mean())
        reach = (DAB_SPACING if amount > 0 else 1.0) * radius
        near = [k for k, (place, dab) in dabs.items() if length(place - point) < reach * dab.spread]
        for k in set(near) - met:
            thickness = dabs[k][1].thickness + DAB_DEPTH * amount
            thin = thickness < THINNEST_DAB
            blueprint = edits.delete(blueprint, k) if thin else edits.set_values(blueprint, k, thickness=thickness)
        met.update(near)
        if not near and amount > 0:
            dab = Fat(id=1, thickness=DAB_DEPTH * amount).seated(part, rail, point)
            blueprint, k = placing.graft(blueprint, [dab], part_id)
            dabs[k] = point, dab
            met.add(k)
    return blueprint
