"""Quantities as people type and read them: `2m`, `6 ft`, `1,5 kg`."""

import math
import re
from decimal import Decimal

from oe.core.errors import InputError

_INCH, _FOOT, _DEGREE = 0.0254, 0.3048, math.pi / 180
# For each SI unit, what a typed unit is worth in it. The empty key is a bare number.
_UNITS: dict[str, dict[str, float]] = {
    "m": {"": 1, "m": 1, "mm": 1e-3, "cm": 0.01, "km": 1e3, "in": _INCH, '"': _INCH, "ft": _FOOT, "'": _FOOT},
    "kg": {"": 1, "kg": 1, "mg": 1e-6, "g": 1e-3, "t": 1e3, "lb": 0.45359237, "oz": 0.028349523125},
    "s": {"": 1, "s": 1, "ms": 1e-3, "min": 60},
    "Hz": {"": 1, "hz": 1},
    "%": {"": 0.01, "%": 0.01},
    "W": {"W": 1, "µW": 1e-6, "mW": 1e-3, "kW": 1e3, "MW": 1e6},
    "Pa": {"Pa": 1, "kPa": 1e3, "MPa": 1e6},
    "kg/m3": {"": 1},
    "m/s": {"": 1, "m/s": 1, "km/h": 1 / 3.6, "mph": 0.44704, "kn": 1852 / 3600},
    "m/s2": {"": 1, "g": 9.81},
    "C": {"": 1, "c": 1, "°c": 1, "°": 1},
    "rad": {"": _DEGREE, "°": _DEGREE, "deg": _DEGREE, "rad": 1},
    "": {"": 1, "%": 0.01},
}
_METRIC = {
    "m": ("m", "cm", "mm"),
    "kg": ("t", "kg", "g", "mg"),
    "W": ("MW", "kW", "W", "mW", "µW"),
    "Pa": ("MPa", "kPa", "Pa"),
    "%": ("%",),
}
_IMPERIAL = {"m": ("ft", "in"), "kg": ("lb", "oz"), "m/s": ("mph",)}
_WRITTEN = {"kg/m3": "kg/m³", "m/s2": "m/s²", "m2": "m²", "C": "°C"}
_TERM = re.compile(r"\s*(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?\s*([^\d\s.,+-]*)")
_POUND = _UNITS["kg"]["lb"]
# Units that only sentences convert: each one's imperial counterpart, and what that is worth in it.
_COMPOUND = {"m²": ("ft²", _FOOT**2), "kg/m²": ("lb/ft²", _POUND / _FOOT**2), "kg/m³": ("lb/ft³", _POUND / _FOOT**3)}
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
_WRITTEN_METRIC = re.compile(
    r"""(?<!\w)(?:'.*?'|".*?")(?!\w)"""  # Something quoted, or:
    rf"|(?<!\S)(?:(?P<start>{_NUMBER}) to )?(?P<number>{_NUMBER}) (?P<unit>kg/m[²³]|m²|m/s|[mck]?m|[mk]?g|t)(?![\w/])"
    rf"(?:(?P<words>,[^.\d]* )(?P<compared>{_NUMBER})(?=\.(?!\d)))?"  # As in "70 kg/m², and the air allows 25."
)
_PATH = re.compile(r"\\|/(?!s\b|m[²³]|kg\b)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def parse_quantity(text: str, unit: str, imperial: bool = False) -> float:
    """The value of `text` in the SI `unit`. A bare angle is in degrees, and terms add up: `5 ft 6 in`."""
    units = _UNITS[unit] | ({"": _UNITS[unit][_IMPERIAL[unit][0]]} if imperial and unit in _IMPERIAL else {})
    rest = text.strip().lower().replace("\N{MINUS SIGN}", "-").replace("²", "2").replace("³", "3")
    rest = rest.removesuffix(unit) if unit[-1:].isdigit() else rest  # Or its digit would start another term.
    sign = -1 if rest.startswith("-") else 1
    rest = rest.removeprefix("-").removeprefix("+")
    terms = _TERM.findall(rest)
    if not terms or _TERM.sub("", rest).strip() or (len(terms) > 1 and not all(term[2] for term in terms)):
        raise InputError(f"'{text}' is not a number.")
    total = 0.0
    for digits, exponent, typed_unit in terms:
        if _THOUSANDS.fullmatch(digits):
            plain, decimal = digits.replace(",", ""), digits.replace(",", ".")
            raise InputError(f"'{text}' could mean {plain} or {decimal}. Type one of those.")
        if typed_unit not in units:
            known = ", ".join(name for name in units if name)
            raise InputError(f"'{text}' has the unit '{typed_unit}'. The units that fit here are: {known}.")
        total += float(digits.replace(",", ".") + exponent) * units[typed_unit]
    if not math.isfinite(total):
        raise InputError(f"'{text}' is too large.")
    return sign * total


def rounded_text(value: float, figures: int = 3) -> str:
    """To so many significant figures, and never with an exponent."""
    return f"{Decimal(f'{value + 0.0:.{figures}g}'):f}"


def format_quantity(value: float, unit: str, imperial: bool = False) -> str:
    """About three significant figures, in the unit that suits the size."""
    if unit == "rad":
        return f"{round(math.degrees(value), 1) + 0.0:g}°"
    if isinstance(value, int) and not unit:
        return str(value)
    names = (_METRIC | _IMPERIAL if imperial else _METRIC).get(unit, ())
    scales = [(name, _UNITS[unit][name]) for name in names] or [(unit, 1)]
    fitting = ((n, s) for n, s in scales if abs(value) >= 0.9995 * s)
    name, scale = next(fitting, scales[-1] if value or imperial else (unit, 1))
    return f"{rounded_text(value / scale)} {_WRITTEN.get(name, name)}".strip()


def in_imperial(sentence: str) -> str:
    """Convert the metric quantities that a sentence has. Quoted words, and a sentence that names a path, are kept.

    Warnings are written in metric, in other processes or before the player has chosen, and converted as they are shown.
    """

    def convert(found: re.Match[str]) -> str:
        if not found["unit"]:
            return found[0]
        first = " to ".join(_as_imperial(float(end), found["unit"]) for end in found.group("start", "number") if end)
        if not found["compared"]:
            return first
        return first + found["words"] + _as_imperial(float(found["compared"]), found["unit"])

    return sentence if _PATH.search(sentence) else _WRITTEN_METRIC.sub(convert, sentence)


def _as_imperial(value: float, metric_unit: str) -> str:
    if metric_unit in _COMPOUND:
        name, scale = _COMPOUND[metric_unit]
        return f"{format_quantity(value / scale, '')} {name}"
    unit = next(unit for unit in _IMPERIAL if metric_unit in _UNITS[unit])
    return format_quantity(value * _UNITS[unit][metric_unit], unit, imperial=True)
