"""The parts of plants and fungi. They have no bones: `oe.botany` grows them, and whatever they sit on carries them."""

import math
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from msgspec import Meta

from oe.blueprint.parameters import colour, number, option, size
from oe.blueprint.parts.base import Handle, Part, Seated
from oe.blueprint.parts.foliage import Bloom, Leaf
from oe.blueprint.parts.ornaments import Ornament
from oe.blueprint.rails import Rail, Site, point_rail, straight_rail
from oe.blueprint.sketch import NONE, Role, Sketch, Skinning
from oe.core.arrays import Array
from oe.geometry.frames import about_x, frame_along, length, unit, vec

LAST_CODE, STATIONS, STIFF_STATIONS = 999_999, 25, 8
Code = Annotated[int, Meta(ge=0, le=LAST_CODE)]  # The seed of a part's shape, which the editor calls its number.
Firmness = Annotated[float, Meta(ge=-1, le=1)]
TIP = 0.95  # A drop farther than this along a stem lands on its tip.
SEED_SIZE = 1e-3  # of the plot. A world needs some flesh, so the ground has a speck.


class Ground(Part, frozen=True, kw_only=True, tag="ground"):
    """What a rooted organism has in place of a spine: the soil that it stands in, and its roots."""

    plot: Annotated[float, size("Plot", "How large the parts are that you drop on it.", "length")] = 0.6
    threads: Annotated[Literal["roots", "mycelium"], option("Has", "Mycelium feeds on dead matter.")] = "roots"
    depth: Annotated[float, size("Depth", "How far down they go.", "length")] = 1.0
    spread: Annotated[float, size("Spread", "How far out they go.", "length")] = 1.5
    suckers: Annotated[bool, option("Sprouting", "Whether new plants come up from them.")] = False
    code: Code = 0

    label = "Roots"
    can_be_root = True
    can_be_grabbed = False
    carries = False
    is_plant = True

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        upright, speck = about_x(math.pi / 2), SEED_SIZE * self.plot
        bone = sketch.bone(NONE, Role.SPINE, vec(0, 0, 0), upright, speck, vec(0, 0, -1))
        lobe = sketch.lobe(NONE, 0, shell=Skinning.HARD)
        points = np.outer((0, speck), vec(0, 0, 1))
        sketch.flesh(bone, lobe, points, np.full(2, speck), vec(1, 0, 0))
        return straight_rail(points, upright, np.full((2, 3), self.plot), bone, lobe)

    @staticmethod
    def snapped(offset: Array) -> Array:
        """The offset on the ground, or the very middle if that is near."""
        return offset * (1, 0, 1) if length(offset[::2]) > 0.3 else np.zeros(3)


class Stem(Ornament, frozen=True, kw_only=True, tag="stem"):
    offset_x: Annotated[float, number("Offset X", "", -4, 4, "From the parent's axis (0), through its skin (1).")] = 0.0
    offset_z: Annotated[float, number("Offset Z", "", -4, 4, "From the parent's axis (0), through its skin (1).")] = 0.0
    tissue: Annotated[Literal["wood", "green", "fungus"], option("Made of", "A green stem works as a leaf does.")] = (
        "wood"
    )
    section: Annotated[
        Literal["round", "square", "triangular", "fluted", "buttressed"], option("Section", "Its shape across.")
    ] = "round"
    width: Annotated[float, number("Width", "", 0.15, 3, "Side to side, against its girth.")] = 1.0
    taper: Annotated[float, number("Taper", "%", 0.02, 1.5, "Its tip's girth, against its foot's.")] = 0.3
    belly: Annotated[float, number("Belly", "", -0.5, 2, "How much it swells in the middle.")] = 0.0
    curve: Annotated[float, number("Curve", "", -1, 1, "How far it bows.")] = 0.0
    gnarl: Annotated[float, number("Gnarl", "%", 0, 1, "How crooked its number makes it.")] = 0.25
    bark: Annotated[Literal["furrowed", "smooth", "ringed", "flecked"], option("Bark", "Its markings.")] = "furrowed"
    tint: Annotated[str, colour("Colour", "Its bark's colour.")] = "#7a5c42"
    code: Code = 0
    firmness: Annotated[tuple[Firmness, ...], Meta(max_length=STIFF_STATIONS)] = ()  # From foot to tip.

    label = "Stem"
    drops_on_mesh = True
    own_tool = "grow"
    sits_anywhere = True
    is_plant = True
    can_leave_skin = True

    def firmness_at(self, at: Array) -> Array:
        return np.interp(at, np.linspace(0, 1, len(self.firmness) or 1), self.firmness or (0,))

    def stiffened(self, start: float, end: float, amount: float) -> Self:
        at = np.linspace(0, 1, STIFF_STATIONS)
        touched = (at > start - 1 / STIFF_STATIONS) & (at < end + 1 / STIFF_STATIONS)
        firmness = np.clip(self.firmness_at(at) + amount * touched, -1, 1).round(2) + 0.0
        return self.changed(firmness=tuple(firmness.tolist()) if firmness.any() else ())

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        at, offset = rail.locate(point)
        if isinstance(parent, Ground):
            return self.seated_at(parent, 0, parent.snapped(offset))
        placed = Seated.seated(self, parent, rail, point)
        outward = unit(rail.site(at).frame @ offset + vec(0, 0, 1e-6))
        if isinstance(parent, Stem):
            placed = placed.changed(offset_x=0, offset_y=0, offset_z=0)
        return placed.aimed(outward + vec(0, 0, 0.8))

    def bulked(self, factor: float, at: float) -> Self:
        return self.changed(girth=self.girth * factor)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        at, (across, along, back) = np.linspace(0, 1, STATIONS), self.frame.T
        waves = np.sin(np.pi * np.outer(at, (1, 2, 3, 5))) / (1, 1.5, 2, 4)
        wander = waves @ (np.random.default_rng(self.code).random((4, 2)) - 0.5) * 0.24 * self.gnarl
        wander[:, 1] -= self.curve * at * (1 - at)
        steps = np.diff(np.outer(at, along) + wander @ np.array((across, back)), axis=0)
        # Where it has been softened, it bends under its own weight.
        slump = np.cumsum(np.maximum(-self.firmness_at(at[1:]), 0) ** 2)[:, None] * 3 / STATIONS
        fall = unit(along * (1, 1, 0) + 0.05 * back) - vec(0, 0, 0.7)
        steps = unit(steps * STATIONS + slump * fall) * np.linalg.norm(steps, axis=1, keepdims=True)
        points = site.position + self.length * np.vstack([np.zeros(3), np.cumsum(steps, axis=0)])
        girths = self.girth * (1 + (self.taper - 1) * at**1.15) * (1 + self.belly * np.sin(np.pi * at**0.8))
        frames = np.array([frame_along(np.asarray(step), across) for step in np.gradient(points, axis=0)])
        # Parts are sized by the middle radius, so that those dropped on a stem suit its height.
        radii = np.column_stack([girths * self.width, np.full(STATIONS, self.length / 6), girths])
        return Rail(at, points, frames, radii, (site.bone,) * (STATIONS - 1), site.lobe)


class Sprig(Seated, frozen=True, kw_only=True):
    """One branch, leaf, flower or fungus, or many of them spread over a region of the parent."""

    offset_x: Annotated[float, number("Offset X", "", -4, 4, "From the parent's axis (0), through its skin (1).")] = 0.0
    offset_z: Annotated[float, number("Offset Z", "", -4, 4, "From the parent's axis (0), through its skin (1).")] = 0.0
    length: Annotated[float, size("Length", "Of the largest.", "length")] = 0.4
    many: Annotated[int, number("How many", "", 1, 400, "In its region.")] = 1
    extent: Annotated[float, number("Region", "%", 0, 1, "How much of its parent it fills, round its seat.")] = 0.0
    layout: Annotated[
        Literal["alternate", "opposite", "whorled", "clumped"],
        option("Layout", "One by one, in pairs, in rings or in bunches."),
    ] = "alternate"
    tilt: Annotated[float, number("Angle", "rad", 0, 2.6, "Away from its stem, or from standing straight out.")] = 1.0
    outline: Annotated[Literal["even", "round", "conical", "vase"], option("Outline", "Which of them are longest.")] = (
        "even"
    )
    code: Code = 0

    carries = False
    has_surface = False
    sits_anywhere = True
    is_plant = True
    can_leave_skin = True
    depth = 0.95
    drops_on_mesh = True
    own_tool = "grow"
    shelf: ClassVar[str] = "Fungi"  # Its heading in the Plant tab.
    grows_on_twigs: ClassVar[bool] = False  # Dropped on a branch, it becomes what the branch bears.

    @property
    def unused(self) -> tuple[str, ...]:
        return ("extent", "layout", "outline") if self.many == 1 else ()

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        at, offset = rail.locate(point)
        if isinstance(parent, Ground):
            return self.seated_at(parent, 0, parent.snapped(offset))
        if isinstance(parent, Stem):
            outward = unit(offset * (1, 0, 1) + 1e-9) * (1, 0, 1)
            return self.seated_at(parent, at, outward) if at < TIP else self.seated_at(parent, 1, np.zeros(3))
        return super().seated(parent, rail, rail.skin_near(point))

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        return point_rail(site, np.eye(3), self.length / 6)

    def bulked(self, factor: float, at: float) -> Self:
        return self.scaled(factor, factor)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        return [Handle("seat", site.position, "Drag: move it   Wheel: size")]


class Bough(Sprig, frozen=True, kw_only=True, tag="bough"):
    habit: Annotated[Literal["woody", "grassy", "frond", "vine"], option("Type", "How it grows.")] = "woody"
    thickness: Annotated[float, number("Thickness", "", 0.3, 8, "Against the usual for its length.")] = 1.0
    droop: Annotated[float, number("Droop", "", -1, 1, "From turning upwards to hanging.")] = -0.15
    forks: Annotated[int, number("Forks", "", 0, 5, "How many times it branches again.")] = 2
    twigs: Annotated[int, number("Twigs", "", 2, 12, "At each fork.")] = 4
    firmness: Annotated[float, number("Stiffness", "", -1, 1, "From floppy to rigid.")] = 0.0
    tint: Annotated[str, colour("Colour", "Of its bark.")] = "#6e543c"
    leaves: Annotated[int, number("Leaves", "", 0, 40, "On each twig.")] = 6
    leaf_size: Annotated[float, size("Leaf size", "A leaf's length.", "length")] = 0.07
    leaf: Leaf = Leaf()
    flowering: Annotated[
        float, number("Flowering", "%", 0, 1, "The share of its twigs that end in a flower or a cone.")
    ] = 0.0
    bloom_size: Annotated[float, size("Flower size", "A flower's radius.", "length")] = 0.03
    bloom: Bloom = Bloom()

    label = "Branch"
    shelf = "Branches"

    @property
    def unused(self) -> tuple[str, ...]:
        return super().unused + (() if self.forks else ("twigs",))

    def stiffened(self, start: float, end: float, amount: float) -> Self:
        return self.changed(firmness=self.firmness + amount)


class Foliage(Sprig, frozen=True, kw_only=True, tag="leaves"):
    leaf: Leaf = Leaf()

    label = "Leaves"
    shelf = "Leaves"
    takes_mesh = True
    mesh_has_top = True
    grows_on_twigs = True


class Blossom(Sprig, frozen=True, kw_only=True, tag="flowers"):
    stalk: Annotated[float, number("Stalk", "", 0, 12, "Its length, in the flower's radii.")] = 2.0
    bloom: Bloom = Bloom()

    label = "Flowers"
    shelf = "Flowers"
    takes_mesh = True
    grows_on_twigs = True


class Fungus(Sprig, frozen=True, kw_only=True, tag="fungus"):
    form: Annotated[Literal["cap", "bracket", "puffball", "mycelium"], option("Form", "What it is.")] = "cap"
    dome: Annotated[float, number("Dome", "", -0.6, 2, "From a funnel, through flat, to a tall bell.")] = 0.55
    stalk: Annotated[float, number("Stalk", "", 0, 8, "Its length, in the cap's radii.")] = 1.6
    spots: Annotated[float, number("Spots", "%", 0, 1, "How many warts it has.")] = 0.0
    tint: Annotated[str, colour("Colour", "Of its top.")] = "#c8402c"
    fringe: Annotated[str, colour("Edge", "Of its rim.")] = "#e87c3c"
    pulp: Annotated[str, colour("Flesh", "Of its stalk, gills and warts.")] = "#f0e8d4"

    label = "Fungus"

    @property
    def unused(self) -> tuple[str, ...]:
        by_form = {"cap": (), "mycelium": ("stalk", "dome", "spots", "tint", "fringe")}
        return super().unused + by_form.get(self.form, ("stalk",))


def leaf_of(part: Part | None) -> Leaf | None:
    """The shape of a part's leaves, if its kind has any."""
    return getattr(part, "leaf", None)


def bloom_of(part: Part) -> Bloom | None:
    """The shape of a part's flowers, if its kind has any."""
    return getattr(part, "bloom", None)
