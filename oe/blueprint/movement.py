"""What the player has set about movement: actuators, a sensor network, learned skills, and the lab's furniture."""

import math
import re
from typing import Annotated, Literal, Self

from msgspec import Meta

from oe.blueprint.gaits import AUTOMATIC, GAITS, MOST_LEGS
from oe.blueprint.parameters import Record, angle, number, option, size, tidy
from oe.core import strict
from oe.core.elements import Element

MOST_ACTUATORS, MOST_KEYS, MOST_HIDDEN, MOST_WIRES, MOST_PROPS = 160, 48, 12, 600, 40
DAMPER_SHARE, LONGEST_DELAY = 0.1, 20.0  # A damper's usual size against its spring, and seconds.
BIAS = "bias"
Id = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Index = Annotated[int, Meta(ge=0, le=10_000)]
Key = tuple[Annotated[float, Meta(ge=0)], Annotated[float, Meta(ge=-3.1416, le=3.1416)]]  # seconds, radians
Keys = Annotated[tuple[Key, ...], Meta(max_length=MOST_KEYS)]
Lane = Literal["keys", "switched"]
Way = Literal["walk", "crawl", "swim", "fly"]
_NODE = re.compile(r"bias|hidden \d{1,2}|actuator \d{1,10}|sensor \d{1,10}\.\d{1,5}")


def way_of_moving(element: Element, legged: bool) -> Way:
    ways: dict[Element, Way] = {"land": "walk" if legged else "crawl", "water": "swim", "air": "fly"}
    return ways[element]


def sensor_node(part: int, copy: int) -> str:
    return f"sensor {part}.{copy}"


def hidden_node(number: int) -> str:
    return f"hidden {number}"


class JointAxis(Record, frozen=True, kw_only=True):
    """One axis of the joint at the start of one bone."""

    part: Id
    copy: Index = 0
    bone: Index = 0  # Among those of the part, where it has many.
    axis: Literal["x", "y", "z"] = "x"


class Actuator(Record, frozen=True, kw_only=True):
    """A spring and damper on one joint axis. Its target is its keyframes plus noise, steering, sensor and network."""

    id: Id
    joint: JointAxis
    spring: Annotated[float, number("Spring", "", 1e-15, 1e15, "N·m for each radian off its target.")] = 10.0
    damper: Annotated[float, number("Damper", "", 0, 1e15, "N·m for each radian a second that it turns.")] = 1.0
    cycle: Annotated[float, number("Cycle", "s", 0.01, 120, "Its keys repeat after this long.")] = 1.0
    smooth: Annotated[bool, option("Smooth", "Ease from key to key, rather than jump to each.")] = False
    driven: Annotated[bool, option("On throttle", "Its cycle runs only while it is driven, forwards or back.")] = False
    steer: Annotated[float, angle("Steer", "Its target shifts by this in a full turn to the left.", 1.6)] = 0.0
    noise: Annotated[float, number("Noise", "rad", 0, 1.6, "How far fractal noise moves its target.")] = 0.0
    noise_rate: Annotated[float, number("Noise rate", "Hz", 0.02, 20, "How quickly that noise wanders.")] = 0.5
    sensor: str = ""
    effect: Annotated[Literal["shift", "switch"], option("Effect", "Shift its target, or switch to other keys.")] = (
        "shift"
    )
    shift: Annotated[float, angle("Shift", "How far a reading of 1 moves its target.")] = 0.5
    threshold: Annotated[float, number("Threshold", "", -1, 1, "It switches at readings above this.")] = 0.5
    keys: Keys = ()
    switched: Keys = ()

    def __post_init__(self) -> None:
        for keys in (self.keys, self.switched):
            times = [time for time, _ in keys]
            if times != sorted(set(times)) or max(times, default=0) >= self.cycle:
                raise ValueError("The times of keys must rise, and be less than the cycle")
        if self.sensor and not (self.sensor.startswith("sensor") and _NODE.fullmatch(self.sensor)):
            raise ValueError("'sensor' must be empty, or like 'sensor 12.0': a part's id, and which copy of it")

    @property
    def node(self) -> str:
        return f"actuator {self.id}"

    @property
    def switches(self) -> bool:
        return bool(self.sensor) and self.effect == "switch"

    def stretched(self, cycle: float) -> Self:
        """A copy with a new cycle length, and its keys scaled in time to match."""
        bare = self.changed(keys=(), switched=(), cycle=cycle)
        factor = bare.cycle / self.cycle
        return bare.changed(
            keys=ordered([(time * factor, turn) for time, turn in self.keys], bare.cycle),
            switched=ordered([(time * factor, turn) for time, turn in self.switched], bare.cycle),
        )


def ordered(keys: list[Key], cycle: float) -> Keys:
    """The keys, wrapped into the cycle and sorted. Of two at one time, the later in the list is kept."""
    by_time = {tidy(time % cycle) % cycle: tidy(min(max(turn, -math.pi), math.pi)) for time, turn in keys}
    return tuple(sorted(by_time.items()))


class Wire(Record, frozen=True, kw_only=True):
    source: str
    target: str
    weight: Annotated[float, number("Weight", "", -8, 8, "What the signal is multiplied by.")] = 1.0
    delay: Annotated[float, number("Delay", "s", 0, LONGEST_DELAY, "How long the signal takes.")] = 0.0

    def __post_init__(self) -> None:
        if not _NODE.fullmatch(self.source) or self.source.startswith("actuator"):
            raise ValueError("A wire's source must be 'bias', or like 'sensor 12.0' or 'hidden 1'")
        if not _NODE.fullmatch(self.target) or self.target.startswith(("sensor", BIAS)):
            raise ValueError("A wire's target must be like 'hidden 1' or 'actuator 3'")


class Skill(Record, frozen=True, kw_only=True):
    """Learned changes to one way of moving automatically, and the proportions of the body that learned them."""

    way: Way
    dials: Annotated[tuple[tuple[str, Annotated[float, Meta(ge=-10, le=10)]], ...], Meta(max_length=64)]
    shape: Annotated[tuple[Annotated[float, Meta(ge=-100, le=100)], ...], Meta(max_length=16)]
    solid: bool = False  # Whether it was learned with limbs that collide. The first release's did not.


class Prop(Record, frozen=True, kw_only=True):
    form: Literal["ramp", "steps", "wall", "ball"]
    x: Annotated[float, number("Right", "m", -1e4, 1e4, "Of where the creature starts.")] = 0.0
    y: Annotated[float, number("Ahead", "m", -1e4, 1e4, "Of where the creature starts.")] = 0.0
    heading: Annotated[float, angle("Heading", "Anticlockwise, seen from above.")] = 0.0
    length: Annotated[float, size("Length", "From front to back.", "length")] = 1.0
    width: Annotated[float, size("Width", "From side to side.", "length")] = 1.0
    height: Annotated[float, size("Height", "To its top.", "length")] = 0.2


class Load(Record, frozen=True, kw_only=True):
    part: Id
    copy: Index = 0
    mass: Annotated[float, number("Load", "kg", 0, 1e8, "A weight that this part carries, in the lab only.")] = 0.0


class Lab(Record, frozen=True, kw_only=True):
    element: Annotated[Element, option("Element", "Where it starts.")] = "land"
    gravity: Annotated[float, number("Gravity", "m/s2", 0, 30, "In the lab only.")] = 9.81
    props: Annotated[tuple[Prop, ...], Meta(max_length=MOST_PROPS)] = ()
    loads: Annotated[tuple[Load, ...], Meta(max_length=MOST_ACTUATORS)] = ()


class Movement(Record, frozen=True, kw_only=True):
    planar: Annotated[bool, option("Planar", "Confine it to the upright plane that it faces along.")] = False
    actuators: Annotated[tuple[Actuator, ...], Meta(max_length=MOST_ACTUATORS)] = ()
    hidden: Annotated[int, number("Hidden nodes", "", 0, MOST_HIDDEN, "Between the sensors and the actuators.")] = 3
    wires: Annotated[tuple[Wire, ...], Meta(max_length=MOST_WIRES)] = ()
    skills: Annotated[tuple[Skill, ...], Meta(max_length=4)] = ()
    lab: Lab = Lab()
    gait: str = AUTOMATIC  # Or the one of GAITS that it keeps to.
    # When each foot lands in that gait, in strides, in place of the gait's own times. Legs go from front to back.
    footfalls: Annotated[tuple[Annotated[float, Meta(ge=0, lt=1)], ...], Meta(max_length=MOST_LEGS)] = ()

    def __post_init__(self) -> None:
        if self.gait not in (known := [AUTOMATIC, *GAITS]):
            raise ValueError(f"{strict.unknown('gait', self.gait, known)}. The choices are: {', '.join(known)}")
        if self.footfalls and self.gait == AUTOMATIC:
            raise ValueError(f"'footfalls' are the times of one gait, so 'gait' must name it, and not be '{AUTOMATIC}'")
        if any(len({getattr(a, key) for a in self.actuators}) < len(self.actuators) for key in ("id", "joint")):
            raise ValueError("Two actuators have the same id, or the same joint")

    def actuator(self, actuator_id: int) -> Actuator | None:
        return next((actuator for actuator in self.actuators if actuator.id == actuator_id), None)

    def without(self, parts: set[int], actuators: frozenset[int] = frozenset()) -> Self:
        """A copy without the given actuators, or any actuator, wire or load that refers to the given parts."""

        def senses(node: str) -> bool:
            return node.startswith("sensor") and int(node.split()[1].split(".")[0]) in parts

        kept = [a for a in self.actuators if a.joint.part not in parts and a.id not in actuators]
        gone = {a.node for a in self.actuators} - {a.node for a in kept}
        return self.changed(
            actuators=tuple(a.changed(sensor="") if senses(a.sensor) else a for a in kept),
            wires=tuple(wire for wire in self.wires if not senses(wire.source) and wire.target not in gone),
            lab=self.lab.changed(loads=tuple(load for load in self.lab.loads if load.part not in parts)),
        )

    def resized(self, factor: float) -> Self:
        """A copy for a body `factor` times as long, which moves in the same way at the pace of its new size."""
        slower, lab = math.sqrt(factor), self.lab
        actuators = tuple(
            a.stretched(a.cycle * slower).changed(
                spring=a.spring * factor**4, damper=a.damper * factor**4 * slower, noise_rate=a.noise_rate / slower
            )
            for a in self.actuators
        )
        props = tuple(p.scaled(factor, factor).changed(x=p.x * factor, y=p.y * factor) for p in lab.props)
        loads = tuple(load.changed(mass=load.mass * factor**3) for load in lab.loads)
        wires = tuple(wire.changed(delay=wire.delay * slower) for wire in self.wires)
        return self.changed(actuators=actuators, wires=wires, lab=lab.changed(props=props, loads=loads))
