"""The flags that set the crater up. Their ranges are those that the panel has."""

import re
from typing import Annotated, NamedTuple

import typer

from game.cli.output import within
from game.crater.setup import WATER_LEVELS, Setup
from oe.blueprint.parameters import parameters
from oe.core import strict
from oe.core.errors import InputError
from oe.habitat.conditions import AIRS, GASES, Air, Conditions

AirDensity = Annotated[str | None, typer.Option(metavar="KG_M3", help="Earth's is 1.225.")]
AirPreset = Annotated[str | None, typer.Option(metavar="PRESET", help=f"One of: {', '.join(AIRS)}.")]
Gravity = Annotated[str | None, typer.Option(metavar="M_S2", help="Earth's is 9.81.")]
Water = Annotated[str | None, typer.Option(metavar="dry|island|shallow|deep|M", help="A preset, or a level.")]


class SetupFlags(NamedTuple):
    water: str | None = None
    air: str | None = None
    gases: str | None = None
    temperature: str | None = None
    air_density: str | None = None
    wind: str | None = None
    wind_towards: str | None = None
    gravity: str | None = None
    crater: str | None = None
    daylight: str | None = None

    def applied_to(self, setup: Setup) -> Setup:
        """The air's flags act in order: the preset, the gases and the temperature at its pressure, then the density."""
        air = setup.conditions.air if self.air is None else AIRS[_word("--air", "air", self.air, list(AIRS))]
        if self.gases is not None:
            air = air.remixed(_mix(self.gases))
        for flag, name, text in (
            ("--temperature", "temperature", self.temperature),
            ("--air-density", "density", self.air_density),
        ):
            if text is not None:
                air = air.adjusted(name, _number(flag, text, Air, name))
        values = {
            "wind": self.wind,
            "wind_towards": self.wind_towards,
            "gravity": self.gravity,
            "daylight": self.daylight,
        }
        numbers = {
            name: _number(f"--{name.replace('_', '-')}", text, Conditions, name)
            for name, text in values.items()
            if text is not None
        }
        if self.water is not None and re.search(r"\d", self.water):
            numbers["water_level"] = _number("--water", self.water, Conditions, "water_level")
        elif self.water is not None:
            numbers["water_level"] = WATER_LEVELS[_word("--water", "water", self.water, list(WATER_LEVELS))]
        seed = setup.seed if self.crater is None else _number("--crater", self.crater, Setup, "seed")
        if seed != int(seed):
            raise InputError(f"--crater: {self.crater} is not a whole number.")
        return setup.with_conditions(air=air, **numbers).changed(seed=seed)


def _number(flag: str, text: str, record: type, name: str) -> float:
    declared = parameters(record)[name]
    return within(flag, text, declared.unit, declared.low, declared.high)


def _word(flag: str, noun: str, text: str, known: list[str]) -> str:
    if (word := text.strip().lower().removesuffix("-like")) not in known:
        raise InputError(f"{flag}: {strict.unknown(noun, text, known)}. The choices are: {', '.join(known)}.")
    return word


def _mix(text: str) -> dict[str, float]:
    shares = dict.fromkeys(GASES, 0.0)
    for term in re.split(r"[,;]\s*(?=[A-Za-z])", text):
        name, _, amount = term.partition("=")
        gas = _word("--gases", "gas", name, list(GASES))
        shares[gas] += within("--gases", amount.removesuffix("%") or "1", "", 0, 100)
    if not (total := sum(shares.values())):
        raise InputError("--gases: some gas must have a share above 0. For no air, use --air vacuum.")
    return {name: share / total for name, share in shares.items()}
