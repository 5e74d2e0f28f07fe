"""Organs, and the tubes that join them. What an organ is good for is in its tier, which comes from a mod.

An organ's size is a share of the body's mass, so it keeps up with the sculpting. Its real size is settled later.
"""

import math
from typing import Annotated, ClassVar, Literal, Self, get_args

import numpy as np
from msgspec import Meta

from oe.blueprint.parameters import Record, colour, number, option
from oe.blueprint.parts.base import CENTRE_SNAP, Attached, FarPart, Handle, Part, Seated
from oe.blueprint.rails import Rail, Site, point_rail
from oe.blueprint.sketch import Sketch
from oe.core.arrays import Array
from oe.geometry.frames import frame_along, length, vec

System = Literal["circulatory", "respiratory", "digestive", "nervous", "reproductive"]
SYSTEMS: tuple[System, ...] = get_args(System)
Cargo = Literal["air", "food", "seed", "blood"]
Look = Literal[
    "heart", "tube heart", "bean", "lung", "air sacs", "book", "tufts", "gill", "frill", "pore", "stomach", "coil",
    "liver", "balls", "gland", "sac", "spout",
]  # fmt: skip
Method = Literal["deposited", "pollen", "spores", "organ contact", "any contact", "sprayed", "self"]
ON_SURFACE, FARTHEST = 0.85, 4.0  # offsets, in the parent's radii
MAX_BALLS = 24
BROOD_SPREAD, BROOD_DEPTH = 1.7, 0.55  # of a full sac's bulge, in the radii of the flesh round it
LOOSEST = 9.0
Reach = Annotated[float, Meta(ge=-LOOSEST, le=LOOSEST)]
ABOUT_OFFSET = "From the parent's axis (0), through its skin (1)."


class Tier(Record, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=60)]
    efficiency: Annotated[float, number("Efficiency", "", 0.01, 10, "What each kilogram does, against the usual.")]
    mass: Annotated[float, number("Mass", "%", 1e-5, 0.2, "Of one of the usual size, as a share of the body's.")]
    upkeep: Annotated[float, number("Upkeep", "", 0, 100, "Watts for each kilogram, in a body of 70 kg.")]
    look: Look
    tint: Annotated[str, colour("Colour", "As it is drawn.")]
    paired: bool = False  # Whether it is mirrored when it is dropped off the centre line.


class Organ(Seated, frozen=True, kw_only=True):
    offset_x: Annotated[float, number("Offset X", "", -FARTHEST, FARTHEST, ABOUT_OFFSET)] = 0.0
    offset_y: Annotated[float, number("Offset Y", "", -FARTHEST, FARTHEST, ABOUT_OFFSET)] = 0.0
    offset_z: Annotated[float, number("Offset Z", "", -FARTHEST, FARTHEST, ABOUT_OFFSET)] = 0.0
    tier: Tier
    size: Annotated[float, number("Size", "", 0.05, 8, "Its mass, against the usual for this body.")] = 1.0

    system: ClassVar[System]
    takes: ClassVar[tuple[Cargo, ...]] = ()  # besides blood, which any organ takes from a pump
    density: ClassVar[float] = 1050.0  # kg/m3 of the room that it takes, with any air or food in it
    supplies_oxygen: ClassVar[bool] = False  # It takes oxygen in, or pumps it round.
    needs_conduit: ClassVar[bool] = False  # With open circulation, a tube must bring it blood.
    can_leave_skin = True
    has_surface = False
    carries = False
    is_internal = True
    moves_to_forks = False
    takes_mesh = True
    mesh_has_root = False

    @property
    def is_bilateral(self) -> bool:
        return True  # It does not show in the skin.

    @property
    def superficial(self) -> bool:
        """Whether the organ must lie on the body's surface."""
        return False

    @property
    def bulk(self) -> float:
        """The factor by which the organ's own shape multiplies its mass."""
        return 1.0

    def bulked(self, factor: float, at: float) -> Self:
        return self.changed(size=self.size * factor**2)

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        at, offset = rail.locate(rail.skin_near(point) if self.superficial else point)
        return self.seated_at(parent, at, rail.snapped_to_centre(offset, CENTRE_SNAP / 2))

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        outward = site.frame @ (self.offset / site.radii)
        frame = frame_along(site.frame[:, 1] * (1 if site.frame[1, 1] > -0.3 else -1), vec(1, 0, 0))
        sketch.organ(site.bone, site.position, frame, np.abs(frame.T @ site.frame) @ site.radii, outward)
        return point_rail(site, np.eye(3), float(site.radii.min()))

    def shape_handles(self) -> list[Handle]:
        """The handles that reshape the organ, in its own axes and units."""
        return []


class Opening(Organ, frozen=True, kw_only=True):
    @property
    def superficial(self) -> bool:
        return True


class Pump(Organ, frozen=True, kw_only=True, tag="pump"):
    density = 650.0
    label = "Pump"
    supplies_oxygen = True
    system = "circulatory"


class Filter(Organ, frozen=True, kw_only=True, tag="filter"):
    label = "Blood filter"
    system = "circulatory"
    takes = ("food",)


class Gill(Opening, frozen=True, kw_only=True, tag="gill"):
    label = "Gill"
    supplies_oxygen = True
    needs_conduit = True
    system = "respiratory"


class Lung(Organ, frozen=True, kw_only=True, tag="lung"):
    density = 300.0
    label = "Lung"
    supplies_oxygen = True
    needs_conduit = True
    system = "respiratory"
    takes = ("air",)


class Tracheae(Lung, frozen=True, kw_only=True, tag="tracheae"):
    """Fine air tubes that reach the flesh with no help from blood, but only through a thin body."""

    label = "Tracheae"
    needs_conduit = False


class Nostril(Opening, frozen=True, kw_only=True, tag="nostril"):
    label = "Air hole"
    senses = ("smell",)
    system = "respiratory"
    takes = ("air",)


class Mouth(Opening, frozen=True, kw_only=True, tag="mouth"):
    label = "Mouth"
    system = "digestive"
    takes = ("food", "air")


class Digester(Organ, frozen=True, kw_only=True):
    system = "digestive"
    takes = ("food",)


class Stomach(Digester, frozen=True, kw_only=True, tag="stomach"):
    chambers: Annotated[int, number("Chambers", "", 1, 4, "More get more from plants, and weigh more.")] = 1
    acidity: Annotated[float, number("Acidity", "", 0, 1, "Acid gets more from meat, and harms bacteria.")] = 0.5

    density = 500.0
    label = "Stomach"

    @property
    def bulk(self) -> float:
        return 0.6 + 0.4 * self.chambers


class Intestine(Digester, frozen=True, kw_only=True, tag="intestine"):
    bacteria: Annotated[float, number("Bacteria", "", 0, 1, "They get more from plants, and make gas.")] = 0.4
    width: Annotated[float, number("Width", "", 0.3, 3, "Of the clump, against the usual.")] = 1.0
    length: Annotated[float, number("Length", "", 0.3, 3, "Of the clump, against the usual.")] = 1.0
    height: Annotated[float, number("Height", "", 0.3, 3, "Of the clump, against the usual.")] = 1.0

    density = 480.0
    label = "Intestine"

    @property
    def stretch(self) -> Array:
        return vec(self.width, self.length, self.height)

    @property
    def bulk(self) -> float:
        return self.width * self.length * self.height

    def shape_handles(self) -> list[Handle]:
        return [
            Handle(name, reach, f"Drag: the clump's {name}", anchor=np.zeros(3), sliding=True)
            for name, reach in zip(("width", "length", "height"), np.diag(self.stretch), strict=True)
        ]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        return self.changed(**{handle.name: handle.reach_to(target)})


class Liver(Digester, frozen=True, kw_only=True, tag="liver"):
    label = "Gut filter"


class Vent(Opening, frozen=True, kw_only=True, tag="vent"):
    solid: Annotated[bool, option("Solid", "It voids what was not digested.")] = True
    liquid: Annotated[bool, option("Liquid", "It voids what the blood filters take out.")] = False
    gas: Annotated[bool, option("Gas", "It voids what bacteria make.")] = False

    label = "Outlet"
    system = "digestive"
    takes = ("food",)


class Ball(Record, frozen=True, kw_only=True):
    """One lobe of a brain, in units of the radius of a brain of the usual size."""

    x: Annotated[float, number("Outward", "", -4, 4, "The ball's place, side to side.")] = 0.0
    y: Annotated[float, number("Forward", "", -4, 4, "The ball's place, back to front.")] = 0.0
    z: Annotated[float, number("Height", "", -4, 4, "The ball's height.")] = 0.0
    radius: Annotated[float, number("Radius", "", 0.15, 2, "Of this ball.")] = 1.0

    @property
    def place(self) -> Array:
        return vec(self.x, self.y, self.z)


class Brain(Organ, frozen=True, kw_only=True, tag="brain"):
    balls: Annotated[tuple[Ball, ...], Meta(min_length=1, max_length=MAX_BALLS)] = (Ball(),)

    label = "Brain"
    needs_conduit = True
    system = "nervous"

    @property
    def bulk(self) -> float:
        """The balls' volume, with overlaps counted once, from a spiral of points through each."""
        k = np.arange(0.5, 96)
        z, turn = 1 - k / 48, k * math.pi * (3 - math.sqrt(5))
        spiral = np.column_stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z])
        spiral *= np.cbrt((k * 0.7549 % 1)[:, None])
        places, radii = np.array([b.place for b in self.balls]), np.array([b.radius for b in self.balls])
        points = places[:, None] + radii[:, None, None] * spiral
        covers = (np.linalg.norm(points[:, :, None] - places, axis=3) <= radii).sum(2)
        return float(radii**3 @ (1 / np.maximum(covers, 1)).mean(1))

    @property
    def point_count(self) -> int:
        return len(self.balls)

    def with_ball(self, index: int, **values: float) -> Self:
        return self.changed(balls=(*self.balls[:index], self.balls[index].changed(**values), *self.balls[index + 1 :]))

    def shape_handles(self) -> list[Handle]:
        hint = "Drag: move this ball of tissue   Wheel: its size   Delete: remove it"
        return [Handle("ball", ball.place, hint, k) for k, ball in enumerate(self.balls)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        return self.with_ball(handle.number, x=target[0], y=target[1], z=target[2])


class Breeder(Organ, frozen=True, kw_only=True):
    system = "reproductive"
    takes = ("seed",)


class Gland(Breeder, frozen=True, kw_only=True, tag="gland"):
    sex: Annotated[Literal["female", "male"], option("Sex", "One body may have glands of both.")] = "female"

    label = "Gland"


class BroodSac(Breeder, frozen=True, kw_only=True, tag="brood sac"):
    bears: Annotated[Literal["eggs", "young"], option("Bears", "Young are fewer and heavier.")] = "eggs"
    fill: Annotated[float, number("Carrying", "%", 0, 1, "How full it is. It swells the body, and weighs.")] = 0.0

    label = "Brood sac"

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        if self.fill:
            way = self.offset + site.frame.T @ vec(0, 0, -0.05)
            skin = site.position + site.frame @ ((way / max(length(way), 1e-9) - self.offset) * site.radii)
            radius = math.sqrt(site.radii[0] * site.radii[2])
            depth = BROOD_DEPTH * self.fill * self.size ** (1 / 3) * (1.3 if self.bears == "young" else 1)
            sketch.depot(site.bone, skin, BROOD_SPREAD * radius, depth * radius, brood=True)
        return super().grow(site, sketch)


class Transfer(Breeder, frozen=True, kw_only=True, tag="transfer"):
    method: Annotated[Method, option("Type", "Two creatures can breed only if their types match.")] = "organ contact"

    label = "Transfer organ"

    @property
    def superficial(self) -> bool:
        return self.method != "self"


class Tube(Attached, frozen=True, kw_only=True, tag="tube"):
    """A tube from its parent organ to the organ `to`. If there is no such organ, it dangles and ends at `loose`."""

    to: FarPart = 0
    loose: tuple[Reach, Reach, Reach] = (0.0, 0.6, 0.0)  # in the radii of the flesh round it

    label = "Tube"
    is_internal = True
    can_be_grabbed = False
    can_be_boxed = False
    can_be_bulked = False
    has_surface = False
    carries = False

    @property
    def is_bilateral(self) -> bool:
        return True

    def can_sit_on(self, parent: Part) -> bool:
        return isinstance(parent, Organ)
