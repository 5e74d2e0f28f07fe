"""The test drive's readouts, switches and key hints."""

import math
from collections.abc import Sequence
from functools import lru_cache

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.crater.stage import Actor
from game.scenes.drive_gestures import gesture_doing
from game.scenes.driving import PACE_HINT
from game.scenes.gripping import grip_doing, grip_warnings, moving_hint, prompt
from game.scenes.ground_camera import MOVING
from game.scenes.vitals import NeedsSettings, draw_vitals, vital_warnings
from oe.analysis.climbing import estimate_climbing
from oe.body.report import hindrances
from oe.checkup.causes import cause_of_fall, injury
from oe.checkup.strain import StrainRecord
from oe.control.components import CRAWLING, FLIGHTS, FLYING, GRIPPING, GROUNDED, RESTED, RUNNING_UP, SWIMMING, WALKING
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.quantities import format_quantity
from oe.geometry.frames import length
from oe.habitat.conditions import WATER_DENSITY
from oe.sim import LandscapeSimulation, gait_of
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Ui

MARGIN, FIGURE_WIDTH = 14, 72
READOUT_SECONDS = 0.5  # Speed and power swing with each stride, so they are averaged over about this long.
ON_FOOT = {  # Any other gait is shown by its own name.
    "walk": "walking",
    "run": "running",
    "hop": "hopping",
    "trot": "trotting",
    "pace": "pacing",
    "amble": "ambling",
    "gallop": "galloping",
    "bound": "bounding",
}
LOOKING = "<Bite>: eat   Drag: look, or grab it   Wheel: zoom"
GOING = "<Forward> <Back>: go   <Turn left> <Turn right>: turn"
HINTS = {
    WALKING: f"{GOING}   <Step left> <Step right>: sidestep   {PACE_HINT}   <Rise>: {{leap}}",
    CRAWLING: GOING + "   <Sprint>: hurry",
    SWIMMING: GOING + "   <Rise>: up   <Dive>: down   <Sprint>: sprint",
    FLYING: "<Forward>: flap   <Back>: brake   <Turn left> <Turn right>: bank   <Rise>: climb   <Dive>: dive and land",
}
FREE_HINT = MOVING + "   <Step left> <Step right>: down, up   <Sprint>: fast   Drag: look   Wheel: speed"
WAYS = {WALKING: "walk", CRAWLING: "crawl", SWIMMING: "swim", FLYING: "fly", GRIPPING: "walk"}


class Hud:
    def __init__(self, ui: Ui, actions: Sequence[Action], needs: NeedsSettings) -> None:
        self._needs = needs
        self._ui, self._actions = ui, {action.name: action for action in actions}
        self._speed = self._power = self._work = 0.0
        self._watched: LandscapeSimulation | None = None
        self._hindrances = lru_cache(maxsize=1)(hindrances)
        self._climbing = lru_cache(maxsize=1)(estimate_climbing)
        self.prompt = ""  # What it could do with its grips here and now.
        self._strains: list[StrainRecord] = []
        self._falls: dict[int, tuple[int, str]] = {}  # For each entity: its count of falls, and why it last fell.
        self.warnings: list[str] = []

    def watch(self, actors: Sequence[Actor], simulation: LandscapeSimulation, seconds: float) -> None:
        """Record every creature's strain. Call this after each step, to catch the cause of a fall as it happens."""
        if not self._strains or self._strains[0].simulation is not simulation:
            self._strains = [StrainRecord(actor.world, simulation, entity) for entity, actor in enumerate(actors)]
            self._falls.clear()
        for entity, strain in enumerate(self._strains):
            strain.record(seconds)
            falls = int(strain.mover.status["falls"])
            if strain.mover.status["fallen"] and (entity not in self._falls or self._falls[entity][0] != falls):
                self._falls[entity] = falls, cause_of_fall(strain).sentence

    def draw(self, actor: Actor, simulation: LandscapeSimulation, entity: int, seconds: float) -> Action | None:
        """Returns the action whose button was clicked, if any."""
        ui, screen, clicked, mover = self._ui, self._ui.screen, None, simulation.movers.of(entity)
        if simulation is not self._watched:
            self._watched, self._speed, self._power, self._work = simulation, 0.0, 0.0, 0.0
        if seconds:
            share, worked = 1 - math.exp(-seconds / READOUT_SECONDS), mover.energy["work"] - self._work
            speed = length(mover.now["velocity"] * (1, 1, mover.status["mode"] in (SWIMMING, FLYING, GRIPPING)))
            self._speed += (speed - self._speed) * share
            self._power += (min(max(worked / seconds, 0), 1e3 * mover.build["mass"]) - self._power) * share
        self._work, self.warnings = float(mover.energy["work"]), self._warnings(actor, simulation, mover)
        with ui.card("readouts", MARGIN, MARGIN, (0, 0), solid=False):
            ui.text(ui.shortened(actor.blueprint.name, 190), size=theme.TITLE_SIZE, bold=True)
            imgui.same_line(0, 10)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 3)
            ui.text(self.doing(simulation, entity), theme.ACCENT)
            for k, (label, value) in enumerate(self._figures(simulation, mover).items()):
                if k % 4:
                    imgui.same_line()
                ui.figure(label, value, FIGURE_WIDTH)
            for warning in self.warnings:
                text = f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  {warning}"
                ui.text(text, theme.WARNING, theme.SMALL_SIZE + 1, wrap=300)
            below = imgui.get_window_pos().y + imgui.get_window_height() + 6
        draw_vitals(ui, self._needs, simulation, entity, MARGIN, below)
        with ui.card("switches", screen.width - MARGIN, MARGIN, (1, 0)):
            has_room = screen.width > 370 + 100 * len(self._actions)
            for action in reversed(self._actions.values()):
                if ui.action_button(action, label="" if has_room else action.icon):
                    clicked = action
                imgui.same_line()
        with ui.card("keys", screen.width / 2, screen.height - MARGIN, (0.5, 1), solid=False):
            usual = HINTS.get(int(mover.status["mode"]), HINTS[WALKING])
            moving = moving_hint(simulation.gripping[entity]) or usual
            moving = moving.format(leap="take off" if mover.build["winged"] else "jump")
            ui.hint(FREE_HINT if self._actions["Free camera"].lit() else f"{moving}   {LOOKING}")
            above = imgui.get_window_pos().y - 6
        self.prompt = prompt(simulation, entity, self._climbing(actor.world, simulation.conditions.gravity))
        if self.prompt and not self._actions["Free camera"].lit():
            with ui.card("grips", screen.width / 2, above, (0.5, 1), solid=False):
                ui.hint(ui.in_units(self.prompt))
        return clicked

    def _figures(self, simulation: LandscapeSimulation, mover: Mover) -> dict[str, str]:
        z, conditions = float(mover.now["centre"][2]), simulation.conditions
        above_water = z - conditions.water_level
        place = ("Depth", -above_water) if above_water < 0 else ("Height", min(float(mover.now["height"]), above_water))
        return {
            "Speed": self._ui.quantity(round(self._speed, 1 if self._speed > 0.995 else 2), "m/s"),
            place[0]: self._ui.quantity(_rounded(place[1], float(mover.build["size"])), "m"),
            "Power": format_quantity(_rounded(self._power, float(mover.build["mass"])), "W"),
            "Pressure": format_quantity(conditions.pressure_at(z), "Pa"),
        }

    def doing(self, simulation: LandscapeSimulation, entity: int) -> str:
        mover = simulation.movers.of(entity)
        if doing := gesture_doing(simulation, entity):
            return doing
        if (life := simulation.vitals[entity])["death"] or life["feeding"] or life["winded"]:
            return "dead" if life["death"] else "eating" if life["feeding"] else "winded"
        if mover.controls["limp"] or mover.status["fallen"] or mover.walk["jump_time"]:
            return "limp" if mover.controls["limp"] else "fallen" if mover.status["fallen"] else "jumping"
        if (gripping := grip_doing(simulation.gripping[entity])) or mover.status["mode"] == GRIPPING:
            return gripping
        if mover.status["mode"] == FLYING:
            flight = _flight_of(simulation, mover)
            if mover.status["take_off"] == RUNNING_UP:
                return "running to a stop" if flight["stopping"] else "taking off"
            if flight["gliding"] > 0.5:
                return "soaring" if mover.now["velocity"][2] > 0 else "gliding"
            return "hovering" if self._speed < 0.1 * flight["cruise"] else "flying"
        if not (mover.status["stepping"] or mover.status["running"]):
            return {WALKING: "standing", CRAWLING: "lying", SWIMMING: "drifting"}[int(mover.status["mode"])]
        if mover.status["mode"] == WALKING:
            gait = gait_of(mover)
            return ON_FOOT.get(gait, f"{gait} {'run' if mover.status['running'] else 'walk'}")
        return "crawling" if mover.status["mode"] == CRAWLING else "swimming"

    def _warnings(self, actor: Actor, simulation: LandscapeSimulation, mover: Mover) -> list[str]:
        reasons, way = self._hindrances(actor.world, simulation.conditions), WAYS[int(mover.status["mode"])]
        life = simulation.vitals[mover.build["entity"]]
        found = [self._ui.keys.filled(warning) for warning in vital_warnings(life, mover)]
        if life["death"]:
            return found
        found += [f"It cannot {way}. {reason.sentence}" for reason in reasons[way][:1]]
        tries_to_fly = mover.build["winged"] or (mover.controls["rise"] > 0 and way == "crawl")
        if way != "fly" and reasons["fly"] and tries_to_fly:
            found.append(f"It cannot fly. {reasons['fly'][0].sentence}")
        density = mover.build["mass"] / mover.build["volume"]
        if way == "swim" and mover.controls["rise"] < 0 and mover.now["wet"] < 0.95 and density < 0.95 * WATER_DENSITY:
            found.append(f"It is too light to dive: {density:.0f} kg/m³, in water of {WATER_DENSITY:.0f}.")
        climbing = mover.build["winged"] and mover.controls["rise"] > 0
        if climbing and mover.energy["reserve"] < 0.1 and mover.now["height"] < 3 * mover.build["size"]:
            found.append("It tires before it is up to flying speed. Launch it, or see its card for what it lacks.")
        elif climbing and way != "fly" and mover.status["take_off"] == GROUNDED and _needs_rest(simulation, mover):
            found.append("It must get its breath back before it can take off.")
        elif way == "fly" and _flight_of(simulation, mover)["waiting_to_land"]:
            found.append("It skims the ground until it has the breath to land. On water it can land at once.")
        elif mover.energy["reserve"] < 0.2:
            sustained = format_quantity(float(mover.energy["sustained"]), "W")
            found.append(f"It is tiring: it can give {sustained} for long.")
        if mover.status["fallen"] and not gesture_doing(simulation, int(mover.build["entity"])):
            why = self._falls[int(mover.build["entity"])][1]
            found.append(self._ui.keys.filled(f"It has fallen, and is trying to get up. {why} <Reset R> resets it."))
        if (hurt := injury(self._strains[mover.build["entity"]])) and hurt.sentence not in " ".join(found):
            found.append(hurt.sentence)
        gripping = simulation.gripping[mover.build["entity"]]
        found += grip_warnings(gripping, self._climbing(actor.world, simulation.conditions.gravity))
        if self._actions["Assist"].lit():
            found.append("Assisted: the harness is keeping it level.")
        return [self._ui.in_units(warning) for warning in found]


def _flight_of(simulation: LandscapeSimulation, mover: Mover) -> Table:
    """A winged creature's row of the flights table."""
    flights = simulation.world[FLIGHTS]
    row: Table = flights[flights["entity"] == mover.build["entity"]][0]
    return row


def _needs_rest(simulation: LandscapeSimulation, mover: Mover) -> bool:
    return bool(mover.energy["reserve"] < RESTED * _flight_of(simulation, mover)["heaviness"])


def _rounded(value: float, scale: float) -> float:
    """Round to the precision that matters at this creature's scale, so that a readout does not flicker."""
    return round(max(value, 0), 1 - math.floor(math.log10(scale)))
