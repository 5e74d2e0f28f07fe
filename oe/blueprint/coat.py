"""The skin's layers of colour, and the fur or feathers that grow on it by rule."""

from typing import Annotated, Literal

from msgspec import Meta

from oe.blueprint.parameters import Record, colour, number, option
from oe.core import images

Pattern = Literal["base", "countershading", "stripes", "spots", "patches", "scales", "mandelbrot", "velvet", "image"]
Mapping = Literal["along the body", "triplanar", "spherical"]
Growth = Literal["fur", "feathers"]
MAX_LAYERS = 8
# How many of a pattern's marks lie across its picture.
FEATURES = {"base": 4, "countershading": 4, "stripes": 6, "spots": 6, "patches": 5, "scales": 12, "velvet": 2}
FurLength = Annotated[float, number("Length", "", 0.05, 2, "Against the thickness of the flesh under it.")]
FurDensity = Annotated[float, number("Density", "%", 0.02, 1, "How closely it grows.")]
FIRST, SECOND = colour("Colour", "Its main colour."), colour("Second", "The colour that it shades into.")


class CoatLayer(Record, frozen=True, kw_only=True):
    pattern: Annotated[Pattern, option("Pattern", "What this layer is.")] = "base"
    colour: Annotated[str, FIRST] = "#5f9484"
    second: Annotated[str, SECOND] = "#4f8474"
    scale: Annotated[float, number("Fineness", "", 0.25, 200, "How often it repeats along the body.")] = 18.0
    seed: Annotated[int, number("Seed", "", 0, 999, "Another seed gives another of the same pattern.")] = 0
    cover: Annotated[float, number("Cover", "%", 0, 1, "How much of the skin the pattern takes.")] = 0.5
    reach: Annotated[
        float, number("Reach", "%", 0, 1, "How far it goes from the back. Countershading starts below.")
    ] = 1.0
    opacity: Annotated[float, number("Opacity", "%", 0, 1, "How much it hides the layers under it.")] = 1.0
    mapping: Annotated[Mapping, option("Mapping", "How its picture is laid on the body.")] = "along the body"
    image: Annotated[bytes, Meta(max_length=images.MOST_STORED)] = b""  # A PNG, for the pattern "image".

    def __post_init__(self) -> None:
        if self.image:
            images.check_stored(self.image)


class Coat(Record, frozen=True, kw_only=True):
    """The layers of colour on a creature, from the skin outwards."""

    layers: Annotated[tuple[CoatLayer, ...], Meta(min_length=1, max_length=MAX_LAYERS)] = (
        CoatLayer(),
        CoatLayer(pattern="countershading", colour="#eadfc2", second="#e2d4b2", reach=0.5),
        CoatLayer(pattern="spots", colour="#2c5450", second="#35625c", reach=0.55, mapping="triplanar"),
    )
    gloss: Annotated[float, number("Gloss", "%", 0, 1, "From dry to wet.")] = 0.3


class Pelt(Record, frozen=True, kw_only=True):
    grows: Annotated[Literal["nothing", "fur", "feathers"], option("Grows", "By rule, besides any brushed on.")] = (
        "nothing"
    )
    where: Annotated[Literal["all over", "body", "back", "belly"], option("Where", "Body leaves out the limbs.")] = (
        "all over"
    )
    length: FurLength = 0.4
    density: FurDensity = 1.0
    rise: Annotated[float, number("Rise", "%", 0, 1, "From lying flat to standing on end.")] = 0.25
    droop: Annotated[
        float, number("Comb", "", -1, 1, "Combed upwards (-1), towards the tail (0) or downwards (1).")
    ] = 0.3
    style: Annotated[Literal["cards", "pieces"], option("Made of", "Fine flat cards, or solid pieces.")] = "cards"


def patterned_coat(back: str, belly: str, pattern: Pattern = "base", marks: str = "#000000", scale: float = 18) -> Coat:
    """A coat of a back colour, a pale belly and markings. The pattern "base" leaves the markings out."""
    layers = [
        CoatLayer(colour=back, second=shaded(back, 0.88)),
        CoatLayer(pattern="countershading", colour=belly, second=shaded(belly, 0.95), reach=0.5),
    ]
    if pattern != "base":
        mapping = "along the body" if pattern == "stripes" else "triplanar"
        top = CoatLayer(pattern=pattern, colour=marks, second=shaded(marks, 1.2), reach=0.58, opacity=0.92)
        layers.append(top.changed(scale=scale, mapping=mapping))
    return Coat(layers=tuple(layers))


def shaded(text: str, factor: float) -> str:
    return "#" + bytes(min(round(channel * factor), 255) for channel in bytes.fromhex(text[1:])).hex()
