"""Why a creature fell, crept along or was hurt. The report card and the HUD both ask here."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from oe.analysis.naming import joint_name, leg_name, part_of, underside_name
from oe.blueprint.sketch import Role
from oe.body.balance import balance_of
from oe.body.components import AXES, BONES, LEGS, LINKS
from oe.body.report import hindrances, leg_parts
from oe.checkup.strain import StrainRecord
from oe.control.components import DRAGGED, SANK, TIPPED_BACKWARDS, TIPPED_FORWARDS, TIPPED_SIDEWAYS
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.physiology.components import DEATHS, POISONED
from oe.physiology.rates import TIRING

# A joint is blamed if it spent these shares of the time at full strength, or against a stop.
GIVEN_WAY, WEAK_LEG, WEAK_TRUNK, JAMMED = 0.7, 0.2, 0.5, 0.3
ON_ROCKS = 0.1  # A rock is blamed if a foot spent this share of the time on or over one.
OFF_BALANCE = 0.08  # Weight this far outside the feet is blamed, in hip heights.
NARROW = 0.8  # And so are feet that span less than this, against the height of the weight.
FALL_WORDS = {
    TIPPED_FORWARDS: "tips forwards",
    TIPPED_BACKWARDS: "tips backwards",
    TIPPED_SIDEWAYS: "tips sideways",
    SANK: "sinks to the ground",
}


class Fault(Enum):
    BUILD = auto()  # One of the card's rules of thumb for that way of moving.
    FRONT_HEAVY = auto()
    BACK_HEAVY = auto()
    LOPSIDED = auto()
    NARROW_STANCE = auto()
    WEAK_MUSCLE = auto()
    TIGHT_JOINT = auto()
    HANGS_LOW = auto()
    TRIPPED = auto()
    CLUMSY = auto()  # Nothing in its build stands out.
    BREATHLESS = auto()
    WEAK_BURST = auto()
    TORN_MUSCLE = auto()
    BROKEN_LEG = auto()
    CANNOT_RISE = auto()
    DEAD = auto()
    BLEW_UP = auto()


class Cause(NamedTuple):
    fault: Fault
    sentence: str
    part: int  # The id of the part to look at.
    axis: int = NO_ROW  # The row in the creature's own axes table, if one joint is to blame.


def cause_of_fall(strain: StrainRecord) -> Cause:
    """Why a creature has just gone down."""
    body, mover = strain.body, strain.mover
    if not mover.build["leg_count"]:
        return cause_in_build(strain, "crawl") or Cause(Fault.CLUMSY, "It has rolled onto its back.", _limb(body))
    if cause := _broken_leg(strain) or cause_in_build(strain, "walk"):
        return cause
    if strain.on_rocks > ON_ROCKS:
        return _off_balance(strain) or Cause(Fault.TRIPPED, "It loses its footing on a rock.", _limb(body))
    if cause := _overload(strain):
        return cause
    if mover.status["fall_kind"] == DRAGGED:
        link = int(mover.status["fall_link"] - mover.build["first_link"])
        name = underside_name(body, link)
        return Cause(Fault.HANGS_LOW, f"Its {name} hangs so low that it drags on the ground.", part_of(body, link))
    if cause := _tight_joint(strain):
        return cause
    width = float(np.ptp(balance_of(body).footprint[:, 0]))
    if mover.status["fall_kind"] == TIPPED_SIDEWAYS and width < NARROW * mover.build["stand_height"]:
        sentence = "Its feet are too close together for its height, so it tips sideways."
        return Cause(Fault.NARROW_STANCE, sentence, _limb(body))
    way = FALL_WORDS.get(int(mover.status["fall_kind"]), "goes down")
    return Cause(Fault.CLUMSY, f"Its legs do not catch it in time, and it {way}.", _limb(body))


def cause_of_slowness(strain: StrainRecord, way: str) -> Cause:
    """Why a creature makes too little headway, or cannot keep its height, in that `way` of moving."""
    cause = _broken_leg(strain) or cause_in_build(strain, way)
    if way == "walk":
        cause = cause or _overload(strain) or _tight_joint(strain)
    if cause:
        return cause
    if strain.mover.energy["reserve"] < TIRING:
        return cause_of_tiring(strain)
    sentences = {"walk": "Its steps carry it too little.", "fly": "Its wings do not hold it up."}
    sentence = sentences.get(way, "Its strokes push it too little.")
    return Cause(Fault.CLUMSY, sentence, _limb(strain.body, way))


def cause_of_creeping(strain: StrainRecord) -> Cause:
    """Why a walker wanders off while it is asked to stand."""
    cause = _overload(strain) or _tight_joint(strain)
    sentence = "Its feet are too small a base, so it keeps stepping."
    return cause or Cause(Fault.NARROW_STANCE, sentence, _limb(strain.body))


def cause_of_tiring(strain: StrainRecord) -> Cause:
    energy, mass = strain.mover.energy, strain.mover.build["mass"]
    work, given = energy["work"] / strain.simulation.time / mass, energy["sustained"] / mass
    sentence = f"It works at {work:.1f} W/kg, and its heart, lungs and muscles can keep up {given:.1f}."
    return Cause(Fault.BREATHLESS, sentence, _limb(strain.body, "crawl"))


def cause_of_staying_grounded(strain: StrainRecord) -> Cause:
    wing = _limb(strain.body, "fly")
    if strain.mover.energy["reserve"] < TIRING:
        return Cause(Fault.WEAK_BURST, "Its wing muscles are spent before it is up to flying speed.", wing)
    return Cause(Fault.CLUMSY, "It loses its balance before it is up to flying speed.", wing)


def cause_of_death(strain: StrainRecord) -> Cause | None:
    death = int(strain.simulation.vitals[strain.mover.build["entity"]]["death"])
    if not death:
        return None
    return Cause(Fault.DEAD, f"It has {'been ' * (death == POISONED)}{DEATHS[death]}.", _limb(strain.body, "crawl"))


def cause_of_staying_down(strain: StrainRecord, rolled_over: bool) -> Cause:
    if rolled_over:
        sentence = "It rolls onto its belly, but its legs cannot lift it from there."
    else:
        sentence = "Its legs and back cannot roll it onto its belly."
    return Cause(Fault.CANNOT_RISE, sentence, _limb(strain.body))


def injury(strain: StrainRecord) -> Cause | None:
    """The creature's worst injury, with its remedy."""
    if cause := _broken_leg(strain):
        return cause
    torn = strain.muscles["torn"]
    if not torn.any():
        return None
    name, part, axis = _joint(strain.body, torn)
    sentence = f"The muscle of its {name} has torn. It needs more muscle there, or a longer lever."
    return Cause(Fault.TORN_MUSCLE, sentence, part, axis)


def _broken_leg(strain: StrainRecord) -> Cause | None:
    body, broken = strain.body, np.flatnonzero(strain.muscles["broken"])
    if not len(broken):
        return None
    leg = body[LEGS][strain.muscles["leg"][broken[0]] - strain.mover.build["first_leg"]]
    sentence = f"Its {leg_name(body, leg)} has broken under its weight. It needs thicker legs."
    return Cause(Fault.BROKEN_LEG, sentence, int(body[BONES]["part"][leg["root"]]))


def cause_in_build(strain: StrainRecord, way: str) -> Cause | None:
    """The first rule of thumb for that way of moving which the body breaks."""
    reasons = hindrances(strain.body, strain.simulation.conditions)[way]
    if not reasons:
        return None
    return Cause(Fault.BUILD, reasons[0].sentence, reasons[0].part or _limb(strain.body, way))


def _overload(strain: StrainRecord) -> Cause | None:
    """A muscle that was saturated. Bad balance overloads muscles too, so is blamed first unless a leg gave way."""
    body = strain.body
    in_legs = strain.saturated * _leg_axes(body)
    roles = body[LINKS]["role"][body[AXES]["link"]]
    in_trunk = strain.saturated * np.isin(roles, (Role.SPINE.value, Role.HEAD.value)) * strain.muscles["firm"]
    if in_legs.max(initial=0) < GIVEN_WAY and (cause := _off_balance(strain)):
        return cause
    for shares, least in ((in_legs, GIVEN_WAY), (in_trunk, WEAK_TRUNK), (in_legs, WEAK_LEG)):
        if shares.max(initial=0) > least:
            name, part, axis = _joint(body, shares)
            return Cause(Fault.WEAK_MUSCLE, f"The muscle of its {name} is too weak for its load.", part, axis)
    return None


def _off_balance(strain: StrainRecord) -> Cause | None:
    right, ahead = balance_of(strain.body).outside / strain.mover.build["hip_height"]
    if abs(right) > max(abs(ahead), OFF_BALANCE):
        sentence = f"Its weight lies to the {'right' if right > 0 else 'left'} of its feet."
        return Cause(Fault.LOPSIDED, sentence, _limb(strain.body))
    if ahead > OFF_BALANCE:
        return Cause(Fault.FRONT_HEAVY, "Its weight lies ahead of its feet.", _limb(strain.body))
    if ahead < -OFF_BALANCE:
        hindmost = int(strain.body[BONES]["part"][strain.body[LEGS]["root"][-1]])
        return Cause(Fault.BACK_HEAVY, "Its weight lies behind its feet.", hindmost)
    return None


def _tight_joint(strain: StrainRecord) -> Cause | None:
    shares = strain.stopped * _leg_axes(strain.body)
    if shares.max(initial=0) <= JAMMED:
        return None
    name, part, axis = _joint(strain.body, shares)
    return Cause(Fault.TIGHT_JOINT, f"Its {name} cannot turn far enough to step.", part, axis)


def _leg_axes(body: World) -> Array:
    """For each axis, whether it moves a foot. Ankles are left out: a sound one is often at its limit."""
    moving = np.zeros(len(body[AXES]), bool)
    for leg in body[LEGS]:
        moving[leg["axes"][: leg["limb_axes"]]] = True
    return moving


def _joint(body: World, scores: Array) -> tuple[str, int, int]:
    """The name, the part and the row of the axis that scores most."""
    axis = int(scores.argmax())
    link = int(body[AXES]["link"][axis])
    return joint_name(body, link), part_of(body, link), axis


def _limb(body: World, way: str = "walk") -> int:
    """The part that does most for a way of moving: a leg, a wing, or else the spine."""
    bones = body[BONES]
    parts = {"walk": leg_parts(body), "fly": bones["part"][bones["role"] == Role.WING.value].tolist()}.get(way)
    return int(parts[0] if parts else bones["part"][0])
