"""Brush strokes. Each is stored in its part's own coordinates, so it stays in place as the part is reshaped."""

from typing import Annotated, Literal

from msgspec import Meta

from oe.blueprint.coat import FurDensity, FurLength, Growth
from oe.blueprint.parameters import Record, colour, number, option

Effect = Literal["paint", "erase", "tighten", "loosen", "bare", "cover", "fur", "shave", "comb"]
Texture = Literal["plain", "stripes", "spots", "patches", "scales", "mandelbrot", "velvet"]
MAX_DABS, MOST_IN_ALL = 1000, 25_000  # A stroke counts as 10 dabs more, for its brush.
FARTHEST = 1e4
Offset = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
# How far along the part, the offset from its axis, and the radius. The last four are in the part's radii there.
Dab = tuple[Annotated[float, Meta(ge=0, le=1)], Offset, Offset, Offset, Annotated[float, Meta(gt=0, le=FARTHEST)]]
COLOUR, SECOND = colour("Colour", "The paint's colour."), colour("Second", "The colour of its texture's marks.")


class Brush(Record, frozen=True, kw_only=True, omit_defaults=True):
    effect: Effect = "paint"
    size: Annotated[float, number("Size", "%", 0.003, 0.2, "Its radius, against the creature's size.")] = 0.03
    softness: Annotated[float, number("Softness", "%", 0, 1, "How far in from its edge it fades.")] = 0.4
    opacity: Annotated[float, number("Opacity", "%", 0.02, 1, "How much one stroke does.")] = 1.0
    texture: Annotated[Texture, option("Texture", "The pattern within the paint.")] = "plain"
    tint: Annotated[str, COLOUR] = "#c8402e"
    second: Annotated[str, SECOND] = "#f0c860"
    third: Annotated[str, colour("Third", "The colour that those marks shade into.")] = "#3a1c18"
    scale: Annotated[float, number("Fineness", "", 4, 80, "How often its texture repeats along the body.")] = 30.0
    bares: Annotated[Literal["beak", "horn", "bone"], option("Bares", "What lies under the skin.")] = "horn"
    grows: Annotated[Growth, option("Grows", "What the brush plants.")] = "fur"
    length: FurLength = 0.7
    density: FurDensity = 1.0


class BrushMark(Record, frozen=True, kw_only=True):
    """The dabs that one brush stroke left on one part."""

    order: Annotated[int, Meta(ge=0, le=2**31 - 1)]  # Later strokes lie over earlier ones, on whatever part.
    brush: Brush
    sides: Literal["both", "right", "left"] = "both"
    dabs: Annotated[tuple[Dab, ...], Meta(min_length=1, max_length=MAX_DABS)]
