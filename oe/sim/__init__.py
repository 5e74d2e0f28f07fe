"""The creature runtime: a World, its creatures in Bullet, and the schedule that steps them.

The game imports the runtime from here alone. Hosts use the smaller part of it that `oe` exports.
"""

from oe.control.gesture.fitting import enliven
from oe.physics.tether import Hold
from oe.physics.things import Thing
from oe.physics.tow import Tow
from oe.sim.combat import Combat, Wound
from oe.sim.controls import EASY_RUN, Keys, set_controls
from oe.sim.creature import gait_of
from oe.sim.feet import Footfall
from oe.sim.gesturing import GestureOrders, ask_gesture, gesturer_of
from oe.sim.gripping import Gripping
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.precompile import FIRST_TIME, Progress, compile_all, warm_up
from oe.sim.simulation import BlewUpError, rigged

__all__ = [
    "EASY_RUN",
    "FIRST_TIME",
    "BlewUpError",
    "Combat",
    "Footfall",
    "GestureOrders",
    "Gripping",
    "Hold",
    "Keys",
    "LandscapeSimulation",
    "Placement",
    "Progress",
    "Thing",
    "Tow",
    "Wound",
    "ask_gesture",
    "compile_all",
    "enliven",
    "gait_of",
    "gesturer_of",
    "rigged",
    "set_controls",
    "warm_up",
]
