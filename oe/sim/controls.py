"""The controls that a player, a mind or a host holds."""

import math
from collections.abc import Callable
from difflib import get_close_matches
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from oe.core.errors import InputError

EASY_RUN = 0.4  # The effort of a trot or a jog.


class Keys(NamedTuple):
    """One moment's values of `Controls`."""

    forward: float = 0.0
    sideways: float = 0.0
    turn: float = 0.0
    rise: float = 0.0
    effort: float = 0.0
    bite: float = 0.0


def _control(name: str, lowest: float, meaning: str) -> Any:
    def get(controls: "Controls") -> float:
        return float(controls._row()[name])

    def put(controls: "Controls", value: float) -> None:
        if not isinstance(value, Real | np.bool_) or math.isnan(value):
            raise InputError(f"controls.{name} must be a number from {lowest} to 1, not {value!r}.")
        controls._row()[name] = min(max(float(value), lowest), 1)

    return property(get, put, doc=meaning)


class Controls:
    """What a creature is asked to do. Each holds until it is set again, and acts after the creature's reaction time.

    They have no unit, and a value out of range counts as the nearest in range.
    """

    __slots__ = ("_row",)
    _row: Callable[[], Any]

    forward: float = _control("forward", -1, "From -1, backwards, to 1, forwards.")
    sideways: float = _control("sideways", -1, "From -1, to step left, to 1, to step right.")
    turn: float = _control("turn", -1, "From -1, to the right, to 1, to the left, which increases `heading`.")
    rise: float = _control("rise", -1, "From -1, to dive or land, to 1, to jump, take off or climb.")
    effort: float = _control("effort", 0, "From 0, a walk, to 1, a sprint.")
    bite: float = _control("bite", 0, "From 0 to 1, which works the jaws and closes the hands.")

    def __init__(self, row: Callable[[], Any]) -> None:
        self._row = row

    def __setattr__(self, name: str, value: Any) -> None:
        if not hasattr(Controls, name):
            nearest = get_close_matches(name, Keys._fields, 1, 0)[0]
            raise AttributeError(f"There is no control called {name!r}. The nearest is {nearest!r}.")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"Controls({', '.join(f'{name}={getattr(self, name):g}' for name in Keys._fields)})"


def set_controls(controls: Controls, keys: Keys) -> None:
    for name, value in keys._asdict().items():
        setattr(controls, name, value)
