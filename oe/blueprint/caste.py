"""A body's place in its species."""

from typing import Annotated

from msgspec import Meta

from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.parameters import Record, number, option

MOST_CASTES, LONGEST_NAME = 8, 24


class Caste(Record, frozen=True, kw_only=True):
    id: Annotated[int, Meta(ge=1, le=1_000_000)] = 1  # Castes are listed in this order.
    name: Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)] = "Adult"
    share: Annotated[int, number("Births", "", 0, 100, "Its share of births, against the other castes' numbers.")] = 1
    needed: Annotated[bool, option("Needed", "With none of this caste alive, the species has no births.")] = True
    behaviour: BehaviourMap | None = None  # With none, it has the stock map that suits its body.
