"""What a challenge's TOML file holds. The modding reference is made from these declarations."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from game.crater.terrain import RIM_RADIUS
from oe.blueprint.blueprint import is_unprintable
from oe.blueprint.parameters import Record
from oe.core.elements import Element
from oe.habitat.conditions import EARTH, Conditions

Medal = Literal["bronze", "silver", "gold"]
MEDALS: tuple[Medal, ...] = get_args(Medal)
Goal = Literal["race", "distance", "stages", "height", "endure"]
Feature = Literal["legs", "wings", "fins", "gills"]
FARTHEST = RIM_RADIUS + 100  # metres from the middle


def _number(low: float, high: float, about: str) -> Meta:
    return Meta(ge=low, le=high, description=about)


def _text(most: int, about: str, least: int = 0) -> Meta:
    return Meta(min_length=least, max_length=most, description=about)


East = Annotated[float, _number(-FARTHEST, FARTHEST, "Metres east of the island's middle.")]
North = Annotated[float, _number(-FARTHEST, FARTHEST, "Metres north of it.")]
Heading = Annotated[float, _number(-360, 360, "Degrees clockwise from north.")]
Height = Annotated[
    Annotated[float, Meta(ge=-400, le=400)] | None,
    Meta(description="Metres above the land or the water's surface, or below it. By default, on the surface."),
]
Score = Annotated[float, _number(0.001, 1e5, "The score that wins it.")]


class Place(Record, frozen=True, kw_only=True):
    """Where a try starts."""

    x: East
    y: North
    z: Height = None
    heading: Heading = 0.0
    crater: Annotated[int, _number(0, 999_999, "The crater's seed.")] = 0


class Gate(Record, frozen=True, kw_only=True):
    """A ring to pass through. Gates are passed in order."""

    x: East
    y: North
    z: Height = None
    radius: Annotated[float, _number(0.1, 100, "The body's middle must come within this many metres.")] = 3.0
    worth: Annotated[float, _number(0, 1e4, "For `stages`: the score for passing it, in metres.")] = 0.0
    leap: Annotated[float, _number(0, 100, "The autopilot leaps when it is this many metres away.")] = 0.0


class Rules(Record, frozen=True, kw_only=True):
    """Which bodies may enter, and what ends a try early. Death always does."""

    forbidden: Annotated[tuple[Feature, ...], Meta(max_length=4, description="What the body may not have.")] = ()
    lightest: Annotated[float, _number(0, 1e7, "The least mass, in kg.")] = 0.0
    stay: Annotated[
        Literal["land", "water", "air", "anywhere"], Meta(description="The try ends soon after it leaves this.")
    ] = "anywhere"
    ring: Annotated[float, _number(0, 500, "It must keep within this many metres of the start, unless 0.")] = 0.0
    on_its_feet: Annotated[bool, Meta(description="Whether a fall ends the try.")] = False
    ration: Annotated[float, _number(0, 1e6, "Its muscles may do this many joules for each kg, unless 0.")] = 0.0
    load: Annotated[float, _number(0, 1e5, "The mass of a stone that it drags on a rope, in kg.")] = 0.0


class Medals(Record, frozen=True, kw_only=True):
    """Seconds or metres, as the goal scores."""

    bronze: Score
    silver: Score
    gold: Score


class Prop(Record, frozen=True, kw_only=True):
    """A piece of scenery."""

    file: Annotated[str, _text(250, "A .glb or .gltf, from the mod's folder.", 1)]
    x: East
    y: North
    z: Annotated[float, _number(-400, 400, "Metres above the ground, or the lake's bed.")] = 0.0
    heading: Heading = 0.0
    scale: Annotated[float, _number(0.001, 1000, "Against the file's own size, in metres.")] = 1.0
    solid: Annotated[bool, Meta(description="Whether each separate piece of it collides, as its convex hull.")] = False
    deck: Annotated[
        bool, Meta(description="Whether its top is a solid, level floor. A try starts on it, and ends below it.")
    ] = False
    taken_at_gate: Annotated[int, _number(0, 1000, "It vanishes once this many gates are passed, unless 0.")] = 0
    taken_at_score: Annotated[float, _number(0, 1e5, "It vanishes once the score is this high, unless 0.")] = 0.0


class Rival(Record, frozen=True, kw_only=True):
    """Another animal, which goes for the player's."""

    creature: Annotated[str, _text(250, "A starter's name, or a .creature file from the mod's folder.", 1)]
    x: East
    y: North
    does: Annotated[
        Literal["hunt", "shove"],
        Meta(description="A hunter ends the try by wounding its prey or running it down. A shover only pushes."),
    ] = "hunt"
    waits: Annotated[float, _number(0, 600, "The seconds before it sets off.")] = 0.0


class Challenge(Record, frozen=True, kw_only=True):
    """The top of the file."""

    name: Annotated[str, _text(40, "In the list.", 1)]
    about: Annotated[str, _text(240, "The job, in a sentence or two.")] = ""
    tip: Annotated[str, _text(240, "What to try in the editor.")] = ""
    order: Annotated[int, _number(0, 10_000, "Its place in the list.")] = 1000
    element: Annotated[Element, Meta(description="In the air, the autopilot takes off and flies.")] = "land"
    budget: Annotated[int, _number(1, 1_000_000, "The most that a body may cost.")]
    goal: Annotated[
        Goal,
        Meta(
            description="What is scored. `race`: the seconds to pass every gate. `distance`: the metres gained round "
            "the gates. `stages`: the `worth` of the last gate passed. `height`: the greatest height within the first "
            "gate's radius. `endure`: the seconds that it lasts, and gates only guide the autopilot."
        ),
    ] = "race"
    by_mouth: Annotated[bool, Meta(description="For `height`: whether it is the mouth's height that counts.")] = False
    seconds: Annotated[float, _number(1, 600, "The time allowed.")] = 60.0
    effort: Annotated[float, _number(-1, 1, "The autopilot's: 1 sprints, 0 walks, and -1 glides.")] = 1.0
    place: Annotated[Place, Meta(description="Where it starts.")]
    conditions: Annotated[Conditions, Meta(description="Water, air and gravity, as in `crater.json`.")] = EARTH
    rules: Annotated[Rules, Meta(description="By default, none.")] = Rules()
    medals: Annotated[Medals, Meta(description="All three.")]
    gates: Annotated[tuple[Gate, ...], Meta(min_length=1, max_length=200, description="At least one.")]
    props: Annotated[tuple[Prop, ...], Meta(max_length=200, description="Its scenery.")] = ()
    rival: Annotated[Rival | None, Meta(description="By default, none.")] = None

    def __post_init__(self) -> None:
        if any(map(is_unprintable, self.name + (self.about + self.tip).replace("\n", ""))):
            raise ValueError("Its name or its text holds a control character")
        bronze, silver, gold = (getattr(self.medals, medal) for medal in MEDALS)
        if not (self.beats(gold, silver) and self.beats(silver, bronze)):
            way = "lower" if self.goal == "race" else "higher"
            raise ValueError(f"At medals: silver must be {way} than bronze, and gold {way} than silver")
        if self.unit == "s" and max(bronze, gold) > self.seconds:
            raise ValueError(f"At medals: a medal's time is over the {self.seconds:g} seconds that are allowed")
        if self.goal == "stages" and gold > max(gate.worth for gate in self.gates):
            raise ValueError("At medals: no gate's worth is enough for gold")
        if self.by_mouth and self.goal != "height":
            raise ValueError("At by_mouth: it is only for the goal 'height'")

    @property
    def unit(self) -> str:
        return "s" if self.goal in ("race", "endure") else "m"

    def beats(self, score: float, other: float) -> bool:
        return score < other if self.goal == "race" else score > other

    def medal_for(self, score: float | None) -> Medal | None:
        won = (medal for medal in MEDALS[::-1] if score and not self.beats(getattr(self.medals, medal), score))
        return next(won, None)
