"""Parts that are a path of many bones, joined as a joint run: the spine, its branches, and tentacles."""

from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple, Self

import numpy as np

from oe.blueprint.parameters import number, option
from oe.blueprint.parts.base import Handle, Part, Seated
from oe.blueprint.parts.skeleton import paths
from oe.blueprint.parts.skeleton.joint_runs import Stiffer, TailMoves, TailShare, add_run_joint
from oe.blueprint.parts.skeleton.paths import PathPoint, Points
from oe.blueprint.parts.tissues import TRUNK_MUSCLE, WORM_MUSCLE, muscle_swelling
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site
from oe.blueprint.ranges import Override, Ranges, even_ranges
from oe.blueprint.sketch import MUSCLE, NONE, TRUNK, Role, Shape, Sketch, Tissue
from oe.core.arrays import Array
from oe.geometry import curves
from oe.geometry.frames import cross, frame_along, length, smoothstep, vec

CURVE_STEPS = 16  # in each span, for measuring the curve
RIB_EVERY = 3  # One drawn rib stands for this many.
RIB_CAGE = (0.42, 0.62)  # Ribs set in between these shares of the greatest girth.
SLACK, RIB_STIFFNESS = 0.2, 0.3  # How much narrower a ribless trunk is, and how much stiffer a fully ribbed one.
SUCKER_FRICTION, SUCKER_PINK, RING_PINK = 3.0, (0.96, 0.8, 0.74), (0.86, 0.55, 0.55)
Bones = Annotated[int, number("Bones", "", 4, 120, "How many vertebrae or rings it has.")]
Suckers = Annotated[float, number("Suckers", "", 0, 1, "How much of it, from its free end, has cups that grip.")]


class Strand(Part, frozen=True, kw_only=True):
    """The methods that paths share. Each kind declares the fields, so that it keeps its own defaults."""

    if TYPE_CHECKING:  # Declared here, they would change the order of the fields in a file.
        points: Points
        bones: int
        suckers: float
        ranges: Ranges
        stiffer: Stiffer

    is_main_spine: ClassVar[bool] = False  # Whether it is the body itself, with its free end first.
    has_free_end = True

    @property
    def point_count(self) -> int:
        return len(self.points)

    @property
    def has_vertebrae(self) -> bool:
        raise NotImplementedError

    def with_point(self, index: int, point: PathPoint) -> Self:
        if self.is_main_spine:
            point = point.transformed(np.diag((0.0, 1, 1)))
        elif index == 0:
            point = point.moved(np.zeros(3))
        return self.changed(points=(*self.points[:index], point, *self.points[index + 1 :]))

    def scaled(self, length: float, girth: float) -> Self:
        points = tuple(point.transformed(np.eye(3) * length).scaled(1, girth) for point in self.points)
        return self.changed(points=points)

    def rotated(self, rotation: Array) -> Self:
        return self.changed(points=tuple(point.transformed(rotation) for point in self.points))

    def shares(self, at: float) -> list[float]:
        """The share that each point takes of an edit made at `at` along the path."""
        return [max(0.0, 1 - abs(k - at * (len(self.points) - 1))) for k in range(len(self.points))]

    def bulked(self, factor: float, at: float) -> Self:
        points = tuple(p.scaled(1, factor**s) for p, s in zip(self.points, self.shares(at), strict=True))
        return self.changed(points=points)

    def with_muscle(self, start: float, end: float, factor: float) -> Self:
        shares = np.max([self.shares(at) for at in np.linspace(start, end, 4 * len(self.points))], axis=0)
        points = (p.changed(muscle=p.muscle * factor**share) for p, share in zip(self.points, shares, strict=True))
        return self.changed(points=tuple(points))

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        hint = "Drag: bend   Click: shape the section here   Wheel: girth   Delete: remove the point"
        last, found = len(self.points) - 1, []
        for k, point in enumerate(self.points):
            name = "point" if k or self.is_main_spine else "seat"
            found.append(Handle(name, site.position + point.place, hint, k, self.is_main_spine, at=k / last))
        if focus is not None and focus <= last:
            frame = rail.site(focus / last).frame
            found += paths.point_handles(self.points, site.position, focus, frame, self.is_main_spine)
        return found

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        point = paths.dragged_point(self.points[handle.number], handle, target - site.position)
        return self.with_point(handle.number, point)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        stations = _stations(self.points, self.bones, site.position, self.is_main_spine)
        girth, top, bottom, width, wrap, muscle = stations.section.values()
        caged = smoothstep(*RIB_CAGE, girth / girth.max()) * self.has_vertebrae
        swelling, brawn = muscle_swelling(muscle, TRUNK_MUSCLE if self.has_vertebrae else WORM_MUSCLE)
        girth, inward = girth * swelling, 1 / np.maximum(swelling, 1)  # More muscle leaves the skeleton as it was.
        width = width * (1 - SLACK * caged * (0.7 - wrap))
        radii = girth * (top + bottom) / 2
        ups = np.array([*stations.frames, stations.frames[-1]])[:, :, 2]
        centres = stations.points + ups * (girth * (top - bottom) / 2)[:, None]
        squashes, eggs = _between(girth * width / radii), _between(0.7 * (top - bottom) / (top + bottom))
        flares = np.clip(np.diff(np.log(girth * width / radii)), -0.4, 0.4).round(3)
        ridge = stations.points + ups * (0.6 * caged * girth * inward * top)[:, None]  # Vertebrae lie along the back.

        role = Role.SPINE if self.has_vertebrae or self.is_main_spine else Role.TENTACLE
        density = getattr(self, "density", TRUNK) if self.has_vertebrae else MUSCLE
        lobe, bones = sketch.lobe(site.lobe, 0.0 if self.is_main_spine else 0.6 * girth[0]), [site.bone]
        tissue, chords = Tissue.WRAPPED if self.has_vertebrae else Tissue.FILLED, np.diff(stations.points, axis=0)
        reach = np.stack([girth * width, radii, radii], axis=1)
        sections, vertebrae = reach * inward[:, None], np.minimum(0.6 * girth, 0.15 * girth.max()) * inward
        for k, frame in enumerate(stations.frames):
            start, span = stations.points[k], length(chords[k])
            bone = sketch.bone(bones[-1], role, start, frame, span, -frame[:, 2], tissue=tissue, brawn=brawn[k])
            if bones[-1] != NONE and not k:
                sketch.joint(bone, self.ranges, stiffer=self.stiffer[0] if self.stiffer else 0.0)
            add_run_joint(self, sketch, bone, k, self.is_main_spine, RIB_STIFFNESS * caged[k] * wrap[k])
            squash, warp = (squashes[k], 1), (eggs[k], 0, 0, flares[k])
            sketch.flesh(bone, lobe, centres[k : k + 2], radii[k : k + 2], frame[:, 0], squash, warp, density)
            if self.has_vertebrae:
                _vertebra(sketch, bone, ridge[k : k + 2], frame, vertebrae[k])
                if k % RIB_EVERY == 1 and caged[k] > 0.5 and wrap[k] > 0.03:
                    form = (round(wrap[k] * 20) / 20, 0, 0)
                    sketch.fitting(bone, Shape.RIB, centres[k], frame, sections[k] * 0.88, inner=True, form=form)
            else:
                sketch.fitting(bone, Shape.RING, centres[k], frame, sections[k] * 0.86, RING_PINK, inner=True)
            if (k + 0.5 if self.is_main_spine else self.bones - k - 0.5) < self.suckers * self.bones:
                _suckers(sketch, bone, centres[k : k + 2], frame, radii[k], span)
            bones.append(bone)
        return Rail(
            stations.at, centres, np.array([*stations.frames, stations.frames[-1]]), reach, tuple(bones[1:]), lobe
        )


class Spine(Strand, frozen=True, kw_only=True, tag="spine"):
    """The body's own path, on the centre plane. Its points run from tail to neck."""

    points: Points
    bones: Bones = 28
    boneless: Annotated[bool, option("Boneless", "Make the body a wormacle: rings of muscle, and no ribs.")] = False
    density: Annotated[
        float, number("Density", "kg/m3", 600, 1100, "Of a bony trunk with its lungs or swim bladder. The sea is 1026.")
    ] = TRUNK
    suckers: Suckers = 0.0
    tail: TailShare = 0.0
    tail_motion: TailMoves = "balance"
    ranges: Ranges = even_ranges(8, 5, 10)
    overrides: tuple[Override, ...] = ()
    stiffer: Stiffer = ()

    label = "Spine"
    can_be_root = True
    can_be_trunk = True
    is_main_spine = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(point.x or (point.tangent and point.tangent[0]) for point in self.points):
            raise ValueError("The spine lies on the centre plane, so every x must be 0")

    @property
    def has_vertebrae(self) -> bool:
        return not self.boneless


class Branch(Strand, Seated, frozen=True, kw_only=True, tag="branch"):
    """A fork of a spine. Its points are measured from its seat."""

    points: Points
    bones: Bones = 12
    suckers: Suckers = 0.0
    tail: TailShare = 0.0
    tail_motion: TailMoves = "sway"
    ranges: Ranges = even_ranges(8, 5, 10)
    overrides: tuple[Override, ...] = ()
    stiffer: Stiffer = ()

    label = "Spine branch"
    own_tool = "draw"
    thumbnail = Thumbnail("front")
    depth = 0.6
    end_snap = 0.12

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.points[0].place.any():
            raise ValueError("The first point is the part's seat, so it must be at 0, 0, 0")

    @property
    def has_vertebrae(self) -> bool:
        return True


class Tentacle(Branch, frozen=True, kw_only=True, tag="tentacle"):
    bones: Bones = 16
    ranges: Ranges = even_ranges(18, 6, 18)

    label = "Tentacle"
    senses = ("touch",)
    limb_element = "land"

    @property
    def has_vertebrae(self) -> bool:
        return False


class _Stations(NamedTuple):
    at: Array
    points: Array
    frames: list[Array]
    section: dict[str, Array]


def _stations(path: Points, bones: int, origin: Array, is_main_spine: bool) -> _Stations:
    """Equally spaced stations along a path, and frames carried between them with no twist."""
    fine = np.linspace(0, 1, CURVE_STEPS * (len(path) - 1) + 1)
    # The small addition keeps `at` rising even where points coincide.
    travelled = curves.arc_lengths(curves.bezier(*paths.controls(path), fine)) + fine * 1e-9
    at = np.interp(np.linspace(0, travelled[-1], bones + 1), travelled, fine)
    points, section = paths.sample(path, at)
    across = cross(points[-1] - points[0], vec(0, 0, 1))
    across = vec(1, 0, 0) if is_main_spine or length(across) < 1e-6 * travelled[-1] else across / length(across)
    frames = []
    for chord in np.diff(points, axis=0):
        frames.append(frame_along(chord, across))
        across = frames[-1][:, 0]
    return _Stations(at, origin + points, frames, section)


def _between(values: Array) -> list[float]:
    means: list[float] = ((values[1:] + values[:-1]) / 2).tolist()
    return means


def _vertebra(sketch: Sketch, bone: int, ends: Array, frame: Array, radius: float) -> None:
    chord = ends[1] - ends[0]
    sketch.drawn_at[bone] = ends[0]
    sketch.skeleton_piece(bone, Shape.VERTEBRA, ends[0], frame_along(chord, frame[:, 0]), length(chord), radius)


def _suckers(sketch: Sketch, bone: int, ends: Array, frame: Array, radius: float, span: float) -> None:
    sketch.update_bone(bone, friction=SUCKER_FRICTION)
    for share, lean in ((0.25, 0.45), (0.75, 0.45), (0.25, -0.45), (0.75, -0.45)):
        facing = frame @ frame_along(vec(lean, 0, -1), vec(0, 1, 0))
        seat = ends[0] + (ends[1] - ends[0]) * share + facing[:, 1] * 0.86 * radius
        sketch.fitting(bone, Shape.CUP, seat, facing, vec(1, 1, 1) * min(0.4 * radius, 0.27 * span), SUCKER_PINK)
