import math

import pytest

from oe.core.errors import InputError
from oe.core.quantities import format_quantity, in_imperial, parse_quantity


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


@pytest.mark.parametrize(
    ("metric", "imperial"),
    [
        ("It weighs 1.2 t, and muscle can flap about 40 kg.", "It weighs 2650 lb, and muscle can flap about 88.2 lb."),
        (
            "Its density is 1200 kg/m³, and the water's is 1026.",
            "Its density is 74.9 lb/ft³, and the water's is 64.1 lb/ft³.",
        ),
        ("It needs 2 m² of wing. Make the limb 15 cm long.", "It needs 21.5 ft² of wing. Make the limb 5.91 in long."),
        (
            "It went from 1 to 2 m/s, and its falls from 3 to 0.",
            "It went from 2.24 mph to 4.47 mph, and its falls from 3 to 0.",
        ),
        ("It goes 10 m/s with the water at -3 m.", "It goes 22.4 mph with the water at -9.84 ft."),
    ],
)
def test_a_warning_is_put_into_imperial_units(metric, imperial):
    assert in_imperial(metric) == imperial


@pytest.mark.parametrize(
    "sentence",
    [
        "'about 5 kg or so' is not a number.",
        "creatures/My 12 kg dragon.creature: it is empty.",
        "C:\\My 12 kg dragon.creature: it is empty.",
        "It takes 20 W/kg for 3 min, 2 times, at 9.8 m/s².",
    ],
)
def test_what_was_typed_and_paths_and_other_units_stay_as_they_are(sentence):
    assert in_imperial(sentence) == sentence


@pytest.mark.parametrize(
    ("value", "text"), [(3312.0, "3310"), (1.234e-5, "0.0000123"), (2e11, "200000000000"), (-0.0, "0")]
)
def test_no_figure_is_shown_with_an_exponent(value, text):
    assert format_quantity(value, "") == text
