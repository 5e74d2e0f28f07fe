"""A behaviour map: senses feed conditions, priorities and timers, and those feed actions. The strongest action wins."""

from collections import Counter
from functools import cache
from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta

from oe.blueprint.parameters import Record, number, option
from oe.core import strict
from oe.core.documents import Format
from oe.plugins import load_plugins

EXTENSION = ".behaviour"
MOST_NODES, MOST_INPUTS, MOST_TIMERS, MOST_PLUGGED = 63, 4, 8, 8
Family = Literal["sense", "condition", "priority", "timer", "action"]
Quarry = Literal["food", "prey", "mate", "queen", "stranger"]
FAMILIES: tuple[Family, ...] = get_args(Family)
QUARRIES: tuple[Quarry, ...] = get_args(Quarry)
Id = Annotated[int, Meta(ge=1, le=1_000_000)]
Place = Annotated[float, Meta(ge=-20_000, le=20_000)]


class NodeKind(NamedTuple):
    family: Family
    about: str
    setting: str = ""  # The one field of `Node` that this kind uses.
    points: bool = False  # Whether a sense finds a target, or an action needs one.
    optional: bool = False  # Whether it may go without an input.


KINDS = {
    "sight": NodeKind("sense", "How near the nearest is that it can see. It needs eyes, and light.", "of", True),
    "touch": NodeKind(
        "sense", "Whether it is touching one. It needs whiskers, feelers, tentacles or paws.", "of", True
    ),
    "smell": NodeKind(
        "sense", "How near the nearest is that it can smell. It needs a nose, feelers or gills.", "of", True
    ),
    "hunger": NodeKind("sense", "How empty its stores are. It needs a gut."),
    "breath": NodeKind("sense", "How short of breath it is. It needs lungs or gills."),
    "pain": NodeKind("sense", "How badly it has just been hurt, and by whom. It needs a brain.", points=True),
    "kin": NodeKind("sense", "How near the nearest of its species is. It needs sight or smell.", points=True),
    "threat": NodeKind("sense", "How near the nearest is that would hunt it. It needs sight or smell.", points=True),
    "above": NodeKind("condition", "On while its input is over the threshold.", "threshold"),
    "below": NodeKind("condition", "On while its input is on, but under the threshold.", "threshold"),
    "all": NodeKind("condition", "On while every input is."),
    "any": NodeKind("condition", "Passes on its strongest input."),
    "not": NodeKind("condition", "On while its input is off."),
    "priority": NodeKind("priority", "While every input is on, it is as strong as its level.", "level", optional=True),
    "hold": NodeKind("timer", "Stays on for a time after its input stops, and remembers the place.", "seconds"),
    "after": NodeKind("timer", "Comes on once its input has lasted for a time.", "seconds"),
    "every": NodeKind("timer", "On for a time, and then off for as long.", "seconds", optional=True),
    "wander": NodeKind("action", "Roam. With no input, it is what is left to do.", "hurry", optional=True),
    "seek": NodeKind("action", "Go to it.", "hurry", True),
    "flee": NodeKind("action", "Get away from it.", "hurry", True),
    "follow": NodeKind(
        "action", "Catch up with it and keep its course. Any food that it carries is handed over.", "hurry", True
    ),
    "eat": NodeKind("action", "Go to it, and eat what its mouth and gut allow.", "hurry", True),
    "bite": NodeKind("action", "Run it down and attack it.", "hurry", True),
    "grab": NodeKind("action", "Hold a creature, or pick up food. It needs jaws, hands or tentacles.", "hurry", True),
    "mate": NodeKind("action", "Go to it, and breed as its organs allow.", "hurry", True),
    "rest": NodeKind("action", "Keep still. With no input, it is what is left to do.", optional=True),
    "surface": NodeKind("action", "Swim up for air.", "hurry"),
    "take off": NodeKind(
        "action", "Stay in the air while this is on. The next strongest action steers. It needs wings."
    ),
}


@cache
def kinds() -> dict[str, NodeKind]:
    """Every kind of node, by name: the built-in KINDS, and the senses that plug-ins add."""
    senses = list(load_plugins().senses.items())[:MOST_PLUGGED]
    return KINDS | {name: NodeKind("sense", read.__doc__ or "A sense from a plug-in.") for name, read in senses}


class Node(Record, frozen=True, kw_only=True, omit_defaults=True):
    id: Id
    kind: Annotated[str, Meta(min_length=1, max_length=60)]  # One that is not known is kept, and reported.
    inputs: Annotated[tuple[Id, ...], Meta(max_length=MOST_INPUTS)] = ()
    of: Annotated[Quarry, option("Of", "What it looks for. A queen is a fertile female of its species.")] = "food"
    threshold: Annotated[float, number("Threshold", "%", 0, 1, "A sense reads 100% at its nearest or worst.")] = 0.5
    level: Annotated[int, number("Level", "", 1, 10, "Higher wins. A sense wired straight in is at most 1.")] = 5
    seconds: Annotated[float, number("Time", "s", 0.5, 600, "In seconds of play.")] = 3.0
    hurry: Annotated[float, number("Hurry", "%", 0, 1, "From a walk to a sprint.")] = 0.0
    x: Place = 0.0
    y: Place = 0.0

    @property
    def title(self) -> str:
        known = kinds().get(self.kind)
        return f"{self.kind} of {self.of}" if known and known.setting == "of" else self.kind


class BehaviourMap(Record, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=60)]
    nodes: Annotated[tuple[Node, ...], Meta(max_length=MOST_NODES)] = ()

    def __post_init__(self) -> None:
        for number_, count in Counter(node.id for node in self.nodes).most_common(1):
            if count > 1:
                raise ValueError(f"Two nodes have the id {number_}")

    def find(self, node_id: int) -> Node | None:
        return next((node for node in self.nodes if node.id == node_id), None)


FORMAT = Format("behaviour", lambda body: strict.convert(body, BehaviourMap))
