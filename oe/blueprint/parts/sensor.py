"""A sensor for the lab's networks. It weighs nothing, and its kinds are in `oe.blueprint.sensor_kinds`."""

import math
from typing import TYPE_CHECKING, Annotated, Literal, Self

from oe.blueprint.parameters import angle, number, option, size
from oe.blueprint.parts.base import CENTRE_SNAP, Handle, Part, Seated
from oe.blueprint.parts.links import BRASS
from oe.blueprint.parts.traits import Sensation, Thumbnail
from oe.blueprint.rails import Rail, Site, point_rail
from oe.blueprint.sensor_kinds import SENSOR_KINDS, SensorKind, Stimulus
from oe.blueprint.sketch import Shape, Sketch
from oe.core import strict
from oe.core.arrays import Array
from oe.geometry import frames
from oe.geometry.frames import vec

if TYPE_CHECKING:
    Sense = str
else:
    Sense = Literal[tuple(SENSOR_KINDS)]
ABOUT_KINDS = f"One of: {'; '.join(kind.about for kind in SENSOR_KINDS.values())}."


class Sensor(Seated, frozen=True, kw_only=True, tag="sensor"):
    sense: Annotated[Sense, option("Senses", ABOUT_KINDS)] = "touch"
    girth: Annotated[float, size("Size", "Its radius, as it is drawn.", "girth")] = 0.04
    reach: Annotated[float, size("Reach", "How far off it feels a contact, or an obstacle.", "length")] = 0.3
    field: Annotated[float, number("Field", "rad", 0.05, math.pi, "How far to either side it sees.")] = 1.6
    heading: Annotated[float, angle("Heading", "Outwards from facing straight ahead.")] = 0.0
    pitch: Annotated[float, angle("Pitch", "Upwards from level.")] = 0.0

    label = "Sensor"
    thumbnail = Thumbnail("block", close_up=True)
    carries = False
    has_surface = False
    can_leave_skin = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sense not in SENSOR_KINDS:
            raise ValueError(strict.unknown("kind of sensor", self.sense, list(SENSOR_KINDS)))

    @property
    def sensor_kind(self) -> SensorKind:
        return SENSOR_KINDS[self.sense]

    @property
    def frame(self) -> Array:
        return frames.heading_frame(self.heading, self.pitch)

    @property
    def unused(self) -> tuple[str, ...]:
        return tuple(name for name in ("reach", "field") if name not in self.sensor_kind.uses)

    @property
    def senses(self) -> tuple[Sensation, ...]:
        return self.sensor_kind.senses

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        at, offset = rail.locate(point)
        return self.seated_at(parent, at, rail.snapped_to_centre(offset, CENTRE_SNAP))

    def rotated(self, rotation: Array) -> Self:
        heading, pitch, _ = frames.heading_angles(rotation @ self.frame)
        return self.changed(heading=heading, pitch=pitch)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame, ball, tint = self.frame, vec(1, 1, 1) * self.girth, self.sensor_kind.tint
        if self.sensor_kind.stimulus == Stimulus.TARGET:
            sketch.fitting(site.bone, Shape.EYEBALL, site.position, frame, ball, tint)
        else:
            sketch.fitting(site.bone, Shape.BALL, site.position, frame, ball * 0.8, tint)
        sketch.fitting(site.bone, Shape.RING, site.position, frame, ball * (1.1, 2.5, 1.1), BRASS)
        if self.sensor_kind.stimulus == Stimulus.RAY:
            sketch.fitting(site.bone, Shape.HOOF, site.position, frame, ball * (0.7, 1.8, 0.7), tint)
        row = list(SENSOR_KINDS).index(self.sense)
        sketch.sensor(site.bone, row, site.position, frame[:, 1], self.reach, self.field)
        return point_rail(site, frame, self.girth)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        if focus is None or self.sensor_kind.stimulus not in (Stimulus.TARGET, Stimulus.RAY):
            return []
        reach = self.reach if self.sensor_kind.stimulus == Stimulus.RAY else 6 * self.girth
        return [Handle("aim", site.position + self.frame[:, 1] * reach, "Drag: aim it", anchor=site.position)]

    def dragged(self, handle: Handle, target: Array, site: Site) -> Self:
        way = target - site.position
        aimed = self.rotated(frames.turned_to(self.frame, frames.unit(way)) @ self.frame.T)
        return aimed.changed(reach=frames.length(way)) if self.sensor_kind.stimulus == Stimulus.RAY else aimed
