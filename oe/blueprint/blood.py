"""A creature's blood: its pigment, and whether its circulation is open or closed."""

from typing import Annotated, Literal, NamedTuple

from oe.blueprint.parameters import Record, option

BloodType = Literal["red", "blue", "green", "violet", "clear"]


class Pigment(NamedTuple):
    """The properties of one kind of blood. Each number is relative to red blood's."""

    carrying: float  # oxygen, for each stroke of a pump
    holding: float  # oxygen in store, for a held breath
    thinnest: float  # the least oxygen that it still takes up
    poisoning: float
    upkeep: float
    tint: str


PIGMENTS: dict[BloodType, Pigment] = {
    "red": Pigment(1.0, 1.0, 1.0, 1.0, 1.0, "#c4282c"),
    "blue": Pigment(0.75, 0.9, 0.3, 1.0, 0.8, "#2f8fd6"),
    "green": Pigment(0.7, 0.8, 1.0, 0.2, 0.8, "#4fae45"),
    "violet": Pigment(0.6, 3.0, 0.8, 1.0, 1.2, "#a850c8"),
    "clear": Pigment(0.3, 0.6, 1.0, 0.7, 0.0, "#d8d2a4"),
}


class Blood(Record, frozen=True, kw_only=True):
    pigment: Annotated[
        BloodType,
        option(
            "Blood",
            "Red carries most oxygen. Blue takes it from thin air, green resists poison, violet stores it for dives, "
            "and clear costs nothing.",
        ),
    ] = "red"
    circulation: Annotated[
        Literal["closed", "open"],
        option("Circulation", "Closed grows its own vessels. Open is slower and cheaper, and needs conduits."),
    ] = "closed"
