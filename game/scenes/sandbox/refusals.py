"""What the sandbox says of the player's keys and clicks, above all when they are in vain."""

import numpy as np
from imgui_bundle import imgui

from game.ecosystem import components as c
from game.ecosystem.prospects import release_warnings
from game.ecosystem.sandbox import Sandbox
from game.scenes.driving import with_mouse
from game.scenes.refusals import CAMERA_KEYS, Situation, SteeringFeedback, why_not_moving
from game.scenes.sandbox import inspector
from game.scenes.sandbox.camera import PICKING, SandboxCamera
from game.scenes.sandbox.egg_renderer import egg_radii
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array, Table
from oe.physiology.components import MEAT, VEGETATION
from oe.sim import Keys, rigged
from oe.ui.widgets import Ui

AT_HAND, AT_SURFACE = 1.5, 0.3  # in body sizes: from its middle to a thing's, and to the surface of the water
FULL = 0.98  # of its gut
NEST_RADIUS = 4.0  # in an egg's
NOTHING_IN_REACH = "There is nothing in its reach to eat, strike or mate with."


class SandboxFeedback:
    def __init__(self, ui: Ui, sandbox: Sandbox, view: SandboxCamera) -> None:
        self._ui, self._sandbox, self._view, self._steering = ui, sandbox, view, SteeringFeedback(ui)
        self._expecting: tuple[int, set[int]] = (0, set())  # The player's animal, and the mothers of its unborn young.

    def frame(self, keys: Keys, seconds: float, paused: bool) -> None:
        animal = self._view.animal
        driven = animal if animal is not None and animal["driven"] else None
        keys = keys if driven is None else with_mouse(keys)
        self._steering.frame(keys, seconds, lambda key, keys: why_not(key, keys, self._sandbox, driven, paused))
        self._announce_mating(driven)

    def clicked_no_animal(self) -> None:
        """Call this before the choice is dropped."""
        if (clutch := self._pointed_clutch()) is not None:
            name = self._sandbox.registry.species[clutch["species"]].founder.name
            self._ui.notify(f"{name} {clutch['id']} laid here: {inspector.eggs_text(self._sandbox, clutch)}.", True)
        elif not self._view.chosen:
            self._ui.notify("There is no animal there to inspect.")

    def _announce_mating(self, driven: Table | None) -> None:
        (was, before), animals, number = self._expecting, self._sandbox.animals, 0 if driven is None else driven["id"]
        expecting = (animals["due"] > 0) & ((animals["id"] == number) | (animals["sire"] == number))
        self._expecting = int(number), set(animals["id"][expecting].tolist())
        if was == number and self._expecting[1] - before:
            self._ui.notify("They have mated, and young are on the way.", good_news=True)

    def _pointed_clutch(self) -> Table | None:
        clutches, camera = self._sandbox.clutches, self._view.camera
        depths = np.linalg.norm(clutches["place"] - camera.eye, axis=1)
        radii = np.maximum(NEST_RADIUS * egg_radii(self._sandbox, clutches) * camera.focal_length / depths, PICKING)
        misses = np.linalg.norm(camera.project(clutches["place"]) - tuple(imgui.get_mouse_pos()), axis=1) / radii
        return clutches[misses.argmin()] if misses.min(initial=1) < 1 else None


def why_not(key: str, keys: Keys, sandbox: Sandbox, animal: Table | None, paused: bool) -> str:
    """Why a steering key does nothing, if it does not. `animal` is the player's, if there is one."""
    if animal is None:
        return "That steers an animal. Click one, and take control of it." * (key not in (*CAMERA_KEYS, "Sprint"))
    obstacles = {
        "Time is stopped. <Pause P> starts it.": paused,
        "It is held fast.": animal["held"] and key != "Bite",
        "It is winded, and must get its breath back.": animal["winded"] and key != "Bite",
    }
    obstacle, conditions = next((reason for reason, holds in obstacles.items() if holds), ""), sandbox.setup.conditions
    at_surface = conditions.water_level - animal["place"][2] < AT_SURFACE * animal["size"]
    body, speed = rigged(sandbox.registry.bodies[animal["body_type"]].blueprint), abs(float(animal["speed"]))
    situation = Situation(
        body, conditions, int(animal["element"]), speed, float(animal["reserve"]), at_surface, obstacle
    )
    return why_not_moving(key, keys, situation) or (_why_not_biting(sandbox, animal) if key == "Bite" else "")


def after_release(sandbox: Sandbox, blueprint: Blueprint, count: int) -> tuple[str, bool]:
    """What to say of those that were just released, and whether it is good news."""
    if warnings := release_warnings(sandbox):
        return f"{' '.join(warnings)} <Undo Ctrl+Z> takes them back.", False
    return f"{'Planted' if blueprint.is_rooted else 'Released'} {count} of {blueprint.name}.", True


def _why_not_biting(sandbox: Sandbox, animal: Table) -> str:
    body, others = sandbox.registry.body_types[animal["body_type"]], _at_hand(sandbox.animals, animal)
    others = others[others["id"] != animal["id"]]
    kin = others[(others["species"] == animal["species"]) & (others["death"] == 0)]
    if animal["action"] == c.BITE:
        return "It has no jaws, claws, horns or hooves to strike with." * (not (body["bite"] or body["blows"].any()))
    if animal["action"] == c.EAT:
        return "Its stomach is full." * bool(animal["gut"].sum() > FULL * animal["gut_capacity"])
    if animal["action"] == c.BREED:
        return ""
    if len(kin):
        return _why_not_mating(sandbox, animal, kin)
    if others["death"].any():
        return "It has no jaws to tear a carcass with." if body["eats"][MEAT] else "It cannot digest meat."
    if len(_at_hand(sandbox.plants, animal)):
        return "That plant has nothing in its reach." if body["eats"][VEGETATION] else "It cannot digest plants."
    return NOTHING_IN_REACH


def _why_not_mating(sandbox: Sandbox, animal: Table, kin: Table) -> str:
    own, theirs = (sandbox.registry.body_types[of["body_type"]] for of in (animal, kin))
    matching = ((own["female"] & theirs["male"]) | (own["male"] & theirs["female"])) & ~c.SELF > 0
    fertile = sandbox.fertile_species()[animal["species"]]
    reasons = {
        "It has no organs to mate with.": not (own["male"] or own["female"]),
        "It is too young to mate.": animal["stature"] < 1,
        "It has young on the way already.": animal["due"],
        "Its kind can have no more young now: they are too many, or lack a caste.": not fertile,
        "It is too hungry to mate.": not animal["can_breed"],
        "It cannot mate with that one: their sexes or their organs do not match.": not matching.any(),
        "That one is too young, too hungry or already with young.": not kin["can_breed"][matching].any(),
    }
    return next((reason for reason, applies in reasons.items() if applies), "It must come closer to mate.")


def _at_hand(things: Table, animal: Table) -> Table:
    gaps: Array = np.linalg.norm(things["place"] - animal["place"], axis=1)
    near: Table = things[gaps < AT_HAND * animal["size"]]
    return near
