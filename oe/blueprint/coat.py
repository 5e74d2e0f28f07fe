"""The skin's colours and pattern."""

from typing import Annotated, Literal

from oe.blueprint.parameters import Record, colour, number, option

Pattern = Literal["plain", "stripes", "spots", "patches"]


class Coat(Record, frozen=True, kw_only=True):
    back: Annotated[str, colour("Back", "The main colour.")] = "#5f9484"
    belly: Annotated[str, colour("Belly", "The colour underneath, which hides the body's own shadow.")] = "#eadfc2"
    pattern: Annotated[Pattern, option("Pattern", "The markings over the back and limbs.")] = "spots"
    marks: Annotated[str, colour("Markings", "The pattern's colour.")] = "#2c5450"
    scales: Annotated[float, number("Scales", "", 0, 1, "From smooth skin (0) to clear small scales (1).")] = 0.6
    repeats: Annotated[float, number("Fineness", "", 3, 60, "How often the pattern repeats along the body.")] = 18.0
