"""Scaling a whole creature to a wanted length, width, height or mass."""

from functools import partial
from typing import Literal

from oe.blueprint import castes, edits
from oe.blueprint.blueprint import Blueprint
from oe.body.components import BODIES
from oe.body.grow import grow
from oe.core.errors import InputError
from oe.core.quantities import format_quantity
from oe.core.world import World

Measure = Literal["length", "width", "height", "mass"]
UNITS: dict[Measure, str] = {"length": "m", "width": "m", "height": "m", "mass": "kg"}
SMALLEST, LARGEST = 0.005, 91.44  # metres along the longest side: 5 mm and 300 ft
SLACK = 1e-4
SIMULATED = (0.001, 200.0)  # The same for the physics, which leaves room for sculpting after sizing.


def measures(world: World) -> dict[Measure, float]:
    body = world[BODIES][0]
    width, length, height = (body["high"] - body["low"]).tolist()
    return {"length": length, "width": width, "height": height, "mass": float(body["mass"])}


def size_refusal(world: World) -> str:
    """Why the physics will not take a body of this size, if it will not."""
    longest = float((world[BODIES]["high"] - world[BODIES]["low"]).max())
    if SIMULATED[0] <= longest <= SIMULATED[1]:
        return ""
    now, least, most = (format_quantity(metres, "m") for metres in (longest, *SIMULATED))
    return f"It spans {now}, and the physics takes bodies from {least} to {most}. Resize it."


def check_size(blueprint: Blueprint, world: World) -> None:
    if refusal := size_refusal(world):
        raise InputError(f"{blueprint.name}: {refusal}")


def factor_range(world: World) -> tuple[float, float]:
    """The least and the most that a creature may be scaled by."""
    longest = float((world[BODIES]["high"] - world[BODIES]["low"]).max())
    return SMALLEST / longest, LARGEST / longest


def resize(blueprint: Blueprint, measure: Measure, wanted: float, every_caste: bool = False) -> Blueprint:
    world, power = grow(blueprint), 3 if measure == "mass" else 1
    now = measures(world)[measure]
    least, most = (now * factor**power for factor in factor_range(world))
    if not least * (1 - SLACK) <= wanted <= most * (1 + SLACK):
        low, high = (format_quantity(end, UNITS[measure]) for end in (least, most))
        raise InputError(f"Its {measure} can be from {low} to {high}, since sizing goes from 5 mm to 300 ft.")
    scale = partial(edits.scale, factor=(wanted / now) ** (1 / power))
    return castes.each_caste(blueprint, scale) if every_caste else scale(blueprint)
