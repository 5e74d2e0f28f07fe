"""Why a steering key does nothing, in the test drive, the arena and the sandbox. Each press that is in vain says so."""

from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

from oe.body.report import hindrances
from oe.control.components import ACTUATORS, FLYING, GRIPPING, JETTING, SWIMMING
from oe.control.mover import Mover, mover_of
from oe.core.elements import AIR, LAND, WATER
from oe.core.world import World
from oe.geometry.frames import length
from oe.habitat.conditions import Conditions
from oe.sim import Keys
from oe.ui.widgets import Ui

CONTROLS = {  # For each of the keymap's steering keys: the field of `Keys` that it sets, and its sign.
    "Forward": ("forward", 1),
    "Back": ("forward", -1),
    "Turn left": ("turn", 1),
    "Turn right": ("turn", -1),
    "Step left": ("sideways", -1),
    "Step right": ("sideways", 1),
    "Rise": ("rise", 1),
    "Dive": ("rise", -1),
    "Sprint": ("effort", 1),
    "Bite": ("bite", 1),
}
CAMERA_KEYS = ("Forward", "Back", "Turn left", "Turn right")
NO_GROUND = "There is no ground there. Click the ground."
PRESSED = 0.5  # A stick or a trigger counts from this far.
SPRINT_DELAY = 0.8  # seconds. Sprint is often pressed a moment before Forward, or as part of a chord.
SPENT, AT_SURFACE = 0.2, 0.9  # The stamina that is too little for a sprint, and the wet share of a body that floats.
HOVERING = 2.0  # body sizes a second


class Situation(NamedTuple):
    """What decides whether a key can move a creature."""

    body: World  # This one creature, rigged.
    conditions: Conditions
    element: int
    speed: float
    stamina: float
    at_surface: bool
    obstacle: str = ""  # What stops it from doing anything at all.
    gripping: bool = False  # Whether it is on a hold or by one, where the keys have other meanings.

    @staticmethod
    def of(body: World, mover: Mover, conditions: Conditions, obstacle: str, gripping: bool = False) -> "Situation":
        mode, speed = mover.status["mode"], length(mover.now["velocity"])
        element = AIR if mode == FLYING else WATER if mode == SWIMMING else LAND
        obstacle = obstacle or "It has fallen, and must get up first." * bool(mover.status["fallen"])
        stamina, at_surface = float(mover.energy["reserve"]), bool(mover.now["wet"] < AT_SURFACE)
        return Situation(body, conditions, element, speed, stamina, at_surface, obstacle, gripping or mode == GRIPPING)


class SteeringFeedback:
    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self._held: dict[str, float] = {}  # For how many seconds each key that is down has been.

    def frame(self, keys: Keys, seconds: float, why_not: Callable[[str, Keys], str]) -> None:
        """`why_not` is asked about each key as it is pressed. What it gives, if anything, is shown."""
        down = [name for name, (field, sign) in CONTROLS.items() if sign * getattr(keys, field) > PRESSED]
        before, self._held = self._held, {name: self._held.get(name, -seconds) + seconds for name in down}
        for name, held in self._held.items():
            is_due = before.get(name, -1.0) < SPRINT_DELAY * (name == "Sprint") <= held
            if is_due and not imgui.get_io().key_ctrl and (reason := why_not(name, keys)):
                self._ui.notify(self._ui.keys.filled(reason))


def why_not_moving(key: str, keys: Keys, situation: Situation) -> str:
    """Why one of CONTROLS does nothing for a creature now, if it does not. What a bite can do is up to the scene."""
    if situation.obstacle or situation.gripping or key == "Bite":
        return situation.obstacle
    if key in ("Rise", "Dive"):
        return _why_not_rising(keys, situation) if key == "Rise" else _why_not_diving(situation)
    build = mover_of(situation.body).build
    way = "fly" if situation.element == AIR else "swim" if situation.element == WATER else ""
    way = way or ("walk" if build["leg_count"] else "crawl")
    if key == "Sprint":
        idle = "It sprints only while it is going forward. Hold <Forward> too." * (keys.forward <= 0)
        return idle or "It is too tired to sprint." * (situation.stamina < SPENT)
    if key in ("Forward", "Back"):
        return _hindrance(situation, way)
    if build["planar"]:
        return "It is built to move in one plane, so it can neither turn nor sidestep."
    if key.startswith("Turn") or way == "walk":
        return _hindrance(situation, way)
    if way == "fly":
        return "It can sidestep only while it hovers." * bool(situation.speed > HOVERING * build["size"])
    has_means = build["oar_count"] or build["swim_style"] == JETTING
    return "It has no limbs to go sideways with. <Turn left> and <Turn right> turn it." * (not has_means)


def _why_not_rising(keys: Keys, situation: Situation) -> str:
    build = mover_of(situation.body).build
    if situation.element == WATER and (not situation.at_surface or (keys.forward > 0 and keys.effort > 0)):
        return ""  # It swims up, or breaches.
    if build["winged"]:
        return _hindrance(situation, "fly")
    if situation.element == WATER:
        return "It is at the surface already, and has no wings to fly with."
    return _hindrance(situation, "walk") if build["leg_count"] else "It has no legs to jump with, and no wings."


def _why_not_diving(situation: Situation) -> str:
    return "It is on the ground, and can dive only in deep water or from the air." * (situation.element == LAND)


def _hindrance(situation: Situation, way: str) -> str:
    """A machine is moved by its actuators, which the rules of thumb know nothing of."""
    reasons = hindrances(situation.body, situation.conditions)[way] if not len(situation.body[ACTUATORS]) else []
    return f"It cannot {way}. {reasons[0].sentence}" if reasons else ""
