"""What the player sets about life in a world."""

from typing import Annotated

from oe.blueprint.parameters import Record, number, option


class Rules(Record, frozen=True, kw_only=True):
    mutation: Annotated[
        float,
        number(
            "Mutation",
            "%",
            0,
            1,
            "The chance, at a birth, that each of lungs, gills, heart, gut and filters changes size.",
        ),
    ] = 0.25
    new_bodies: Annotated[
        float,
        number(
            "New bodies",
            "%",
            0,
            0.5,
            "The share of broods with a changed body, coat or gait. Each needs trials of its own, so more is slower.",
        ),
    ] = 0.01
    selection: Annotated[
        bool,
        option("Selection", "When this is off, genes still mutate and are passed on, but do nothing. It is a control."),
    ] = True
    forage: Annotated[float, number("Wild food", "%", 0, 1, "How rich the turf and the plankton are.")] = 0.5
    max_population: Annotated[int, number("Most", "", 10, 20_000, "A species with this many alive has no births.")] = (
        1000
    )
