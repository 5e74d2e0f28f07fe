"""A creature's blood: its pigment, and whether its circulation is open or closed."""

from typing import Annotated, Literal, NamedTuple

from oe.blueprint.parameters import Record, option

BloodType = Literal["red", "blue", "green", "violet", "clear"]


class Pigment(NamedTuple):
    """The properties of one kind of blood. Each number is relative to red blood's."""

    carrying: float  # oxygen, for each stroke of a pump
    holding: float  # oxygen in store, for a held breath
    thinnest: float  # the lowest pressure of oxygen at which the blood still takes it up
    poisoning: float
    upkeep: float
    tint: str


PIGMENTS: dict[BloodType, Pigment] = {
    "red": Pigment(carrying=1.0, holding=1.0, thinnest=1.0, poisoning=1.0, upkeep=1.0, tint="#c4282c"),
    "blue": Pigment(carrying=0.75, holding=0.9, thinnest=0.3, poisoning=1.0, upkeep=0.8, tint="#2f8fd6"),
    "green": Pigment(carrying=0.7, holding=0.8, thinnest=1.0, poisoning=0.2, upkeep=0.8, tint="#4fae45"),
    "violet": Pigment(carrying=0.6, holding=3.0, thinnest=0.8, poisoning=1.0, upkeep=1.2, tint="#a850c8"),
    "clear": Pigment(carrying=0.3, holding=0.6, thinnest=1.0, poisoning=0.7, upkeep=0.0, tint="#d8d2a4"),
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
