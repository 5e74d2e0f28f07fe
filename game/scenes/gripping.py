"""What the test drive says about a creature's grips: what it is doing, which keys work, and what went wrong."""

import math

from oe.analysis.climbing import Climbing
from oe.control.grip.tables import (
    APPROACH,
    CLIMB,
    FETCH,
    GRIP_NAMES,
    HANG,
    ON_BOUGH,
    OUT_OF_REACH,
    RISE,
    SLIPPED,
    TOO_HEAVY,
)
from oe.core.quantities import format_quantity
from oe.sim import Gripping, LandscapeSimulation

CLIMBING = (
    "<Forward> <Back>: climb   <Turn left> <Turn right>: turn   <Step left> <Step right>: sidestep   <Sprint>: hurry"
)
HANGING = "<Forward>: climb back   <Rise>: let go"
MISHAPS = {
    SLIPPED: "It lost its hold.",
    OUT_OF_REACH: "It could not reach that.",
    TOO_HEAVY: "That was too heavy for it, or was knocked from its grip.",
}


def is_hanging(gripping: Gripping) -> bool:
    return bool(gripping.row["activity"] == HANG and ON_BOUGH in gripping.grips["on"])


def grip_doing(gripping: Gripping) -> str:
    """A word or two for the readout, or nothing if its grips are not what it is busy with."""
    activity = gripping.row["activity"]
    if activity == CLIMB:
        doing = "climbing" if abs(gripping.row["pace"]).max() > 0.1 else "clinging"
        return f"{doing} at {math.degrees(gripping.row['steepness']):.0f}°"
    if is_hanging(gripping):
        return f"hanging by its {GRIP_NAMES[gripping.grips['kind'][gripping.grips['on'] == ON_BOUGH][0]]}"
    return {HANG: "reaching", APPROACH: "fetching", FETCH: "reaching", RISE: "standing up"}.get(int(activity), "")


def moving_hint(gripping: Gripping) -> str:
    """The keys that move a climber, or nothing if it is not climbing."""
    if is_hanging(gripping):
        return HANGING
    return f"{CLIMBING}   <Rise>: let go" if gripping.row["activity"] in (CLIMB, HANG) else ""


def prompt(simulation: LandscapeSimulation, entity: int, climbing: Climbing | None) -> str:
    """What it could do with its grips here and now, if anything."""
    gripping, offers = simulation.gripping[entity], []
    row = gripping.row
    if thing := gripping.carried:
        holder = GRIP_NAMES[gripping.fetcher["kind"]]
        offers.append(f"<Bite>: drop the {thing.name} ({format_quantity(thing.mass, 'kg')}) from its {holder}")
    elif thing := gripping.thing:
        offers.append(f"<Bite>: leave the {thing.name}")
    elif not row["activity"] and (thing := simulation.nearest_thing(entity)):
        offers.append(f"<Bite>: pick up the {thing.name}")
    if row["bough_near"] and row["willing"] and row["activity"] != HANG:
        offers.append("<Dive>: hang from the bough")
    elif row["willing"] and not row["activity"]:
        where = "Walk up to a trunk or a cliff" if climbing else "Walk under a low bough"
        offers.append(f"{where}   <Climb B>: stop")
    return "   ".join(offers)


def grip_warnings(gripping: Gripping, climbing: Climbing | None) -> list[str]:
    row, found = gripping.row, []
    if row["mishap"]:
        found.append(MISHAPS[int(row["mishap"])])
    if row["willing"] and not climbing:
        found.append("It takes three legs or sucker arms to climb, but it can hang from a bough that it reaches.")
    elif row["willing"] and climbing and climbing.rock_degrees < 90:
        found.append(f"It can climb {climbing.summary}. {climbing.advice}")
    return found
