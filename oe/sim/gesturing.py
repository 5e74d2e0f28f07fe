"""Asking an enlivened creature for gestures, and carrying a gesture over from one simulation to another."""

from typing import NamedTuple

from oe.control.gesture.kinds import NO_GESTURE
from oe.control.gesture.posture_table import POSTURES
from oe.control.gesture.tables import FOLDS, GESTURERS
from oe.control.mover import BUILDS
from oe.core.arrays import Table
from oe.core.world import World


class GestureOrders(NamedTuple):
    """The columns of GESTURERS that are asked of a body."""

    gesture: int = NO_GESTURE
    food_height: float = 0.0  # metres over the ground
    attention: tuple[float, float, float] | None = None  # A place to look at.
    panting: float = 0.0
    lameness: float = 0.0


class GestureState(NamedTuple):
    """Copies of one creature's rows, in the middle of a gesture."""

    gesturers: Table
    folds: Table
    postures: Table
    builds: Table


def gesturer_of(world: World, entity: int) -> Table | None:
    """A creature's row of GESTURERS, or None if it has not been enlivened."""
    gesturers = world[GESTURERS]
    row = int(gesturers["entity"].searchsorted(entity))
    return gesturers[row] if row < len(gesturers) and gesturers["entity"][row] == entity else None


def ask_gesture(world: World, entity: int, orders: GestureOrders) -> None:
    """A creature that has not been enlivened takes no notice."""
    if (own := gesturer_of(world, entity)) is not None:
        own["gesture"], own["food_height"], attention, own["panting"], own["lameness"] = orders
        own["attending"] = attention is not None
        if attention is not None:
            own["attention"] = attention


def gesture_state(world: World) -> GestureState | None:
    """Of the one creature in a World, or None if it has not been enlivened."""
    tables = (GESTURERS, FOLDS, POSTURES, BUILDS)
    return GestureState(*(world[table].copy() for table in tables)) if len(world[GESTURERS]) else None


def resume_gesture(world: World, state: GestureState | None, scale: float) -> None:
    """Let the one creature in a World go on from a state of its own body, which was `scale` times smaller or larger."""
    if state is None or not len(world[GESTURERS]) or len(world[FOLDS]) != len(state.folds):
        return
    for name in ("shown", "stoop", "lying", "folding", "gaze"):
        world[GESTURERS][name] = state.gesturers[name]
    postures, builds = world[POSTURES], world[BUILDS]
    world[FOLDS]["crouched"], postures[:] = state.folds["crouched"], state.postures
    postures["usual_height"], postures["usual_up"] = builds["stand_height"], builds["stance_up"]
    builds["stand_height"], builds["stance_up"] = state.builds["stand_height"] * scale, state.builds["stance_up"]
