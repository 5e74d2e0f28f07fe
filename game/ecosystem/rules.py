"""What the player sets about life in a world."""

from typing import Annotated

from oe.blueprint.parameters import Record, number, option
from oe.habitat.conditions import Conditions


class Rules(Record, frozen=True, kw_only=True):
    mutation: Annotated[
        float,
        number(
            "Mutation",
            "%",
            0,
            1,
            "The chance, at a birth or a seeding, that each gene changes a little.",
        ),
    ] = 0.25
    variation: Annotated[
        float, number("Variation", "%", 0, 3, "How much those that you release differ from each other.")
    ] = 1.0
    new_bodies: Annotated[
        float,
        number(
            "New bodies",
            "%",
            0,
            0.5,
            "The share of broods with a new limb, fin, shell or the like, in a herd of up to 200. More is slower.",
        ),
    ] = 0.01
    selection: Annotated[
        bool,
        option("Selection", "When this is off, genes still mutate and are passed on, but do nothing. It is a control."),
    ] = True
    forage: Annotated[float, number("Wild food", "%", 0, 1, "How rich the turf and the plankton are.")] = 0.5
    barrier: Annotated[
        float,
        number(
            "Species gap", "", 8, 40, "How unlike two must be not to breed. Two that you release differ by about 6."
        ),
    ] = 12.0
    territory: Annotated[
        float,
        number("Territory", "", 0, 60, "A hunter with three of its kind within this many body lengths does not breed."),
    ] = 0.0
    seasons: Annotated[
        float, number("Seasons", "", 0, 40, "How many degrees Celsius summer is above the mean, and winter below.")
    ] = 5.0
    max_population: Annotated[
        int, number("Most animals", "", 10, 20_000, "A species with this many alive has no births.")
    ] = 20_000
    max_plants: Annotated[
        int, number("Most plants", "", 10, 20_000, "A species with this many alive has no seedlings.")
    ] = 5000
    max_bodies: Annotated[
        int, number("Most bodies", "", 1, 500, "While this many different bodies are alive, no new one appears.")
    ] = 200


class ClimateChange(Record, frozen=True, kw_only=True):
    """A change that a ready-made world has in store."""

    at: Annotated[float, number("At", "s", 0, 1e9, "When it comes.")]
    temperature: Annotated[float, number("Temperature", "C", -200, 500, "The air's new mean.")]

    @property
    def text(self) -> str:
        return f"The climate changed: the mean is now {self.temperature:.0f} °C."

    def applied_to(self, conditions: Conditions) -> Conditions:
        return conditions.changed(air=conditions.air.adjusted("temperature", self.temperature))
