"""Between the sandbox and gestures in Bullet: what a body type reached, and what a near animal is asked for."""

import numpy as np

from oe.control.gesture.kinds import BROWSING, GRAZING, SLEEPING
from oe.core.arrays import Array, Table
from oe.sim import GestureOrders
from oe.tasks.locomotion import GaitFrame, LocomotionProfile

SOUND, LAME = 0.9, 0.5  # An animal limps with less health than the first, and limps worst with the second.
LEAST_DEPTH = 0.3  # One that is deeper than this in a recording enters Bullet from it.


def fill_reach(body_type: Table, profile: LocomotionProfile) -> None:
    """Set the columns of a row of BODY_TYPES that its gestures measured. A body with none is not limited by them."""
    if not (recorded := profile.gestures):
        body_type["highest_bite"] = body_type["height"]
        return
    body_type["gestures"], body_type["mouth_ahead"], body_type["moment"] = True, recorded.mouth_ahead, recorded.moment
    body_type["lowest_bite"], body_type["usual_bite"], body_type["highest_bite"] = recorded.bites
    body_type["gesture_times"] = recorded.stooping.seconds, recorded.stretching.seconds, recorded.lying.seconds


def lameness(animals: Table) -> Array:
    return np.asarray(np.clip((SOUND - animals["health"]) / (SOUND - LAME), 0, 1))


def gesture_orders(animal: Table) -> GestureOrders:
    x, y, z = animal["attention"].tolist()
    return GestureOrders(
        gesture=int(animal["gesture"]),
        food_height=float(animal["food_height"]),
        attention=(x, y, z) if animal["attending"] else None,
        panting=float(animal["panting"]),
        lameness=float(lameness(animal)) if animal["health"] < SOUND else 0.0,
    )


def gesture_frame(animal: Table, profile: LocomotionProfile) -> GaitFrame | None:
    """The recorded frame of an animal that is stooping, stretching or lying down."""
    if not (recorded := profile.gestures) or animal["recording_depth"] < LEAST_DEPTH:
        return None
    paths = {GRAZING: recorded.stooping, BROWSING: recorded.stretching, SLEEPING: recorded.lying}
    path = paths.get(int(animal["recording"]))
    return path.frames[round(animal["recording_depth"] * (len(path.frames) - 1))] if path else None
