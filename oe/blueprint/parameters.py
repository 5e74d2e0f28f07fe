"""Each parameter is declared once, on its struct. Validation, clamping and the inspector all read that."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, Self, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta, Struct

from oe.core.errors import InputError

SIGNIFICANT_DIGITS = 6  # Keeps files readable.
NEGLIGIBLE = 1e-9
VAST = 1e7  # A range that reaches this serves bodies of every size, so none of its values is negligible.
SHORTEST, LONGEST = 1e-6, 200.0  # metres, for any one part
Scaling = Literal["", "length", "girth"]


def number(label: str, unit: str, low: float, high: float, about: str, scaling: Scaling = "") -> Meta:
    return Meta(ge=low, le=high, title=label, description=about, extra={"unit": unit, "scaling": scaling})


def size(label: str, about: str, scaling: Scaling) -> Meta:
    return number(label, "m", SHORTEST, LONGEST, about, scaling)


def angle(label: str, about: str, limit: float = math.pi) -> Meta:
    return number(label, "rad", -limit, limit, about)


def option(label: str, about: str) -> Meta:
    """Declare a switch (`bool`) or a choice (`Literal`)."""
    return Meta(title=label, description=about)


def colour(label: str, about: str) -> Meta:
    return Meta(pattern=r"^#[0-9a-fA-F]{6}\Z", title=label, description=about)


def rgb(text: str) -> tuple[float, float, float]:
    red, green, blue = bytes.fromhex(text[1:])
    return red / 255, green / 255, blue / 255


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    about: str
    kind: Any  # float, int, bool, or str for a colour or a choice
    annotation: Any
    unit: str
    low: float
    high: float
    scaling: Scaling
    choices: tuple[str, ...]

    def conform(self, value: Any) -> Any:
        """Clamp a number into the parameter's range. Any other value must already be valid."""
        if self.kind in (float, int):
            if not math.isfinite(value):
                raise InputError(f"{self.label} must be a finite number.")
            rounded = round(value) if self.kind is int else tidy(value, NEGLIGIBLE * (self.high < VAST))
            return self.kind(min(max(rounded, self.low), self.high))
        try:
            return msgspec.convert(value, self.annotation)
        except msgspec.ValidationError:
            raise InputError(f"{self.label} cannot be {value!r}.") from None


def tidy(value: float, negligible: float = NEGLIGIBLE) -> float:
    return float(f"{value:.{SIGNIFICANT_DIGITS}g}") if abs(value) > negligible else 0.0


@cache
def parameters(struct: type) -> dict[str, Parameter]:
    """The labelled fields of a struct, in order."""
    found = {}
    for name, annotation in get_type_hints(struct, include_extras=True).items():
        if get_origin(annotation) is not Annotated:
            continue
        kind, meta = get_args(annotation)
        if meta.title:
            choices, extra = get_args(kind), meta.extra or {}
            found[name] = Parameter(
                name=name,
                label=meta.title,
                about=meta.description,
                kind=str if choices else kind,
                annotation=annotation,
                unit=extra.get("unit", ""),
                low=meta.ge,
                high=meta.le,
                scaling=extra.get("scaling", ""),
                choices=choices,
            )
    return found


class Record(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, cache_hash=True):
    """An immutable piece of a blueprint."""

    def changed(self, **values: Any) -> Self:
        """A copy with new values, each brought within its declared range."""
        declared = parameters(self.__class__)
        conformed = {key: declared[key].conform(v) if key in declared else v for key, v in values.items()}
        return msgspec.structs.replace(self, **conformed)

    def scaled(self, length: float, girth: float) -> Self:
        """A copy with its lengths and its girths multiplied."""
        factors = {"length": length, "girth": girth}
        declared = parameters(self.__class__).values()
        return self.changed(**{p.name: getattr(self, p.name) * factors[p.scaling] for p in declared if p.scaling})
