import math

import pytest

from oe.core.errors import InputError
from oe.core.quantities import format_quantity, parse_quantity


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("2m", "m", 2),
        (" 6 FT ", "m", 1.8288),
        ("5 ft 6 in", "m", 1.6764),
        ("1,5 kg", "kg", 1.5),
        ("0,125", "m", 0.125),
        ("-90", "rad", -math.pi / 2),
        ("1e-3 m", "m", 0.001),
        ("50%", "", 0.5),
    ],
)
def test_typed_quantities_take_units_and_a_decimal_comma(text, unit, value):
    assert parse_quantity(text, unit) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a number"),
        ("nan", "not a number"),
        ("1 2", "not a number"),
        ("2 kg", "units that fit"),
        ("1,500", "could mean"),
        ("1e999", "too large"),
    ],
)
def test_unclear_quantities_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_quantity(text, "m")


@pytest.mark.parametrize(
    ("value", "unit"), [(0.005, "m"), (-91.4, "m"), (0, "m"), (2e-5, "kg"), (4100, "kg"), (1, "rad")]
)
def test_what_is_shown_can_be_typed_back(value, unit):
    assert parse_quantity(format_quantity(value, unit), unit) == pytest.approx(value, rel=0.005)
