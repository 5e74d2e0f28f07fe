"""What is worn on a body: webs of skin, flight feathers, and loose things such as hair and cloth."""

from typing import Annotated, Literal, Self

from oe.blueprint.parameters import colour, number, option, size
from oe.blueprint.parts.base import Attached, Handle, Part, Seated, Spanning
from oe.blueprint.parts.traits import Thumbnail
from oe.blueprint.rails import Rail, Site, point_rail
from oe.blueprint.sketch import Sketch
from oe.core.arrays import Array
from oe.geometry.frames import vec

WRAP_GIRTH = 1.4  # A new wrap's, against the radius of the thicker part that it goes round.
Tint = Annotated[str, colour("Colour", "Its main colour.")]
Fringe = Annotated[str, colour("Edge", "Its colour at the edge.")]


class Membrane(Spanning, frozen=True, kw_only=True, tag="web"):
    """A web of skin. Its free edge joins its two ends, and it fills the gap between that edge and the skeleton."""

    tightness: Annotated[
        float, number("Tightness", "%", 0, 1, "Tight runs straight across. Loose sags and swings.")
    ] = 0.9
    scallop: Annotated[float, number("Scallop", "%", 0, 1, "How far its free edge curves inwards.")] = 0.15
    tint: Tint = "#a8604c"
    fringe: Fringe = "#6e382e"

    label = "Web"
    is_covering = True
    starts_on_centre = True
    sits_anywhere = True
    depth = 0.3

    def bulked(self, factor: float, at: float) -> Self:
        return self.changed(tightness=self.tightness + 1 - factor)


class Feathers(Attached, frozen=True, kw_only=True, tag="flight feathers"):
    """Flight feathers, which sit on a limb's first bone and grow along the whole limb."""

    length: Annotated[float, size("Length", "Of those that trail behind the limb.", "length")] = 0.4
    tip: Annotated[float, size("Tip", "Of those that carry on past its end.", "length")] = 0.5
    tint: Tint = "#6f8fa8"
    fringe: Fringe = "#26323f"

    label = "Flight feathers"
    is_covering = True
    can_be_grabbed = False
    can_be_boxed = False
    carries = False

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        return point_rail(site, site.frame, float(site.radii.min()))

    def bulked(self, factor: float, at: float) -> Self:
        return self.scaled(factor, factor)


class Wrap(Spanning, frozen=True, kw_only=True, tag="wrap"):
    fit: Annotated[Literal["tightness", "fixed girth"], option("Fit", "It follows the flesh, or keeps one width.")] = (
        "tightness"
    )
    tightness: Annotated[float, number("Tightness", "%", 0, 1, "A loose one drapes.")] = 0.85
    girth: Annotated[float, size("Girth", "Its radius, if that is fixed and the flesh is thinner.", "girth")] = 0.1
    tint: Tint = "#3f6fa8"
    fringe: Fringe = "#e8d8a8"

    label = "Wrap"
    is_covering = True
    sits_anywhere = True
    depth = 0.0

    def bulked(self, factor: float, at: float) -> Self:
        return self.changed(tightness=self.tightness + 1 - factor, girth=self.girth * factor)

    def sized_for(self, radii: Array) -> Self:
        return self.changed(girth=WRAP_GIRTH * radii.max())


class Drape(Seated, frozen=True, kw_only=True, tag="drape"):
    form: Annotated[Literal["mane", "hair", "ribbon", "cape"], option("Form", "What hangs here.")] = "hair"
    length: Annotated[float, size("Length", "From its anchors to its ends.", "length")] = 0.4
    spread: Annotated[float, number("Spread", "%", 0.02, 1, "How far its anchors run, along the part or round it.")] = (
        0.4
    )
    body: Annotated[float, number("Body", "%", 0, 1, "How well it holds its shape against its weight.")] = 0.3
    tint: Tint = "#4a2c1c"
    fringe: Fringe = "#7a5030"

    label = "Loose thing"
    is_covering = True
    thumbnail = Thumbnail("back")
    carries = False
    has_surface = False
    sits_anywhere = True
    depth = 1.0

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        """This part, dropped at `point`. All forms but a ribbon go on the centre line of a central part."""
        if rail.is_central and self.form != "ribbon":
            point = point * (0, 1, 1) + vec(0, -0.1, 0.3) * abs(point[0])
        return super().seated(parent, rail, rail.skin_near(point))

    def bulked(self, factor: float, at: float) -> Self:
        return self.changed(length=self.length * factor)

    def handles(self, site: Site, rail: Rail, focus: int | None) -> list[Handle]:
        return [Handle("seat", site.position, "Drag: move its anchors over the body   Wheel: length")]
