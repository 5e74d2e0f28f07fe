"""One creature that is rewarded for going north, on land, in water or in the air."""

import math
import os
from typing import Any, ClassVar, Literal

import gymnasium
import numpy as np
from gymnasium.spaces import Box

from oe.blueprint.blueprint import Blueprint
from oe.body.components import AXES, LINKS
from oe.control.components import FLIGHTS, FLYING
from oe.control.habits import top_rates
from oe.control.mover import mover_of
from oe.control.wiring import stops
from oe.core.arrays import Array
from oe.core.elements import ELEMENTS, Element
from oe.core.errors import InputError
from oe.geometry.heightfield import Heightfield
from oe.habitat.conditions import DRY, EARTH_GRAVITY
from oe.habitat.landscape import Landscape
from oe.mods.catalogue import load_catalogue
from oe.sim import BlewUpError, Keys, LandscapeSimulation, rigged, set_controls
from oe.sim.stages import CONTROL_EVERY, step_rate
from oe.tasks.scenarios import flooded, start_height

USUAL_CREATURES = {"land": "strider", "water": "fish", "air": "bird"}
CONTROLS = ("forward", "sideways", "turn", "rise", "effort")
ACTIONS_A_STRIDE, ACTIONS_A_STROKE, ACTIONS_A_WINGBEAT = 6, 16, 16  # For a walker, a stride here is sqrt(h / g).
MOTOR_SHARE = {"land": 0.3, "water": 0.5, "air": 1.0}  # of a motor's top speed, for an action of 1
START_HEADING = 0.1  # radians: the most that a reset turns the creature from north
STAYING_UP = 0.05  # The reward for a step after which it is not down.
POWER_COST = 0.02  # The reward lost for each unit of power, in weight times sqrt(g h).
BOUND = 100.0  # Observations are clipped to this.
Info = dict[str, Any]


class CreatureEnv(gymnasium.Env[Array, Array]):
    """A creature over level ground, or in open water or air. The manual lists its observations and its reward.

    Args:
        creature: A starter's name, the path of a `.creature` file or a card, or a Blueprint.
        element: "land", "water" or "air", which the environment's id sets.
        actions: With "motors", one number from -1 to 1 for each motor's velocity. With "controls", five that steer
            the automatic controller: forward, sideways, turn, rise and effort, which is a walk from 0 down.
        render_mode: None, or "rgb_array".
        width: Of a rendered frame, in pixels.
        height: Of a rendered frame, in pixels.

    Attributes:
        dt: The seconds that one step simulates.
        creature: The `oe.Creature`, which each reset replaces.
    """

    metadata: ClassVar[Info] = {"render_modes": ["rgb_array"], "render_fps": 30}  # type: ignore[misc]

    def __init__(
        self,
        creature: str | os.PathLike[str] | Blueprint | None = None,
        element: Element = "land",
        actions: Literal["motors", "controls"] = "motors",
        render_mode: str | None = None,
        width: int = 480,
        height: int = 360,
    ) -> None:
        _check_choice("element", element, ELEMENTS)
        _check_choice("actions", actions, ("motors", "controls"))
        _check_choice("render_mode", render_mode, (None, "rgb_array"))
        if not isinstance(creature, Blueprint):
            creature = load_catalogue().creature(os.fspath(USUAL_CREATURES[element] if creature is None else creature))
        self._blueprint, self._element, self._on_motors = creature, element, actions == "motors"
        self._body, self.render_mode, self._frame_size = rigged(creature), render_mode, (width, height)
        build, axes = mover_of(self._body).build, self._body[AXES]
        if element == "air" and not build["winged"]:
            raise InputError(f"{creature.name} has no wings that beat, so it cannot be trained to fly.")
        if not len(axes):
            raise InputError(f"{creature.name} has no joint that can move.")
        self._length = float(build["hip_height"] if element == "land" else build["size"])
        self._speed, self._weight = math.sqrt(EARTH_GRAVITY * self._length), float(build["mass"]) * EARTH_GRAVITY
        self._top_rates = MOTOR_SHARE[element] * top_rates(self._body)
        low, high = np.transpose([stops(self._body, row) for row in range(len(axes))])
        self._middles, self._half_ranges = (low + high) / 2, np.maximum((high - low) / 2, 1e-3)
        tick = CONTROL_EVERY / step_rate(self._body)
        self.dt = tick * max(round(self._action_time() / tick), 1)
        self.metadata = {**self.metadata, "render_fps": round(1 / self.dt)}  # type: ignore[misc]
        self.action_space = Box(-1, 1, (len(axes) if self._on_motors else len(CONTROLS),), np.float32)
        self.observation_space = Box(-BOUND, BOUND, (13 + 2 * len(axes),), np.float32)
        self._simulation: LandscapeSimulation | None = None
        self._renderer: Any = None
        self._drawn_at = 0.0

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start again from rest, or in the air at cruising speed, facing within 0.1 radians of north."""
        super().reset(seed=seed)
        size = float(mover_of(self._body).build["size"])
        land = Landscape.bare(Heightfield(np.zeros((3, 3)), size))
        self._simulation = simulation = LandscapeSimulation([], land, flooded(DRY, size, self._element))
        self._start_z = start_height(size, self._element) or 0.0
        heading = self.np_random.uniform(-START_HEADING, START_HEADING)
        controller: Literal["auto"] | None = None if self._on_motors else "auto"
        self.creature = simulation.spawn(self._blueprint, (0, 0, self._start_z), heading, controller)
        self._mover, self._axes, self._drawn_at = simulation.movers.of(0), simulation.world[AXES], 0.0
        self._observation = self._observe()
        return self._observation, {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, Info]:
        """Hold an action for `dt` seconds. `info` has `speed` north in m/s, `power` in W and `distance` in metres."""
        if self._simulation is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        action = np.asarray(action, float)
        if action.shape != self.action_space.shape:
            raise InputError(f"An action must have shape {self.action_space.shape}, not {action.shape}.")
        if math.isnan(action.sum()):
            raise InputError("An action must be numbers, and one is NaN.")
        if self._on_motors:
            self.creature.motor_velocities[:] = action.clip(-1, 1) * self._top_rates
        else:
            set_controls(self.creature.controls, Keys(*action.tolist()))
        now, energy = self._mover.now, self._mover.energy
        north, work = float(now["centre"][1]), float(energy["work"])
        try:
            self._simulation.advance(self.dt)
        except BlewUpError:
            return self._observation.copy(), 0.0, True, False, {"speed": 0.0, "power": 0.0, "distance": north}
        distance = float(now["centre"][1])
        speed, power = (distance - north) / self.dt, (float(energy["work"]) - work) / self.dt
        self._observation, down = self._observe(), self._is_down()
        reward = (speed - POWER_COST * power / self._weight) / self._speed + STAYING_UP * (not down)
        return self._observation, reward, down, False, {"speed": speed, "power": power, "distance": distance}

    def render(self) -> Any:
        """With render_mode "rgb_array", a frame from a camera that follows it, as uint8 (height, width, 3)."""
        from oe.render.follow import FollowRenderer

        if self.render_mode is None:
            return None
        if self._simulation is None:
            raise gymnasium.error.ResetNeeded("Call reset before render.")
        self._renderer = self._renderer or FollowRenderer(self._blueprint, self._body, self._frame_size, self._element)
        links, time = self._simulation.world[LINKS], self._simulation.time
        seconds, self._drawn_at = time - self._drawn_at, time
        return self._renderer.render(links["pose"], seconds, links["furl"])

    def close(self) -> None:
        """Free the simulation and the renderer."""
        if self._renderer:
            self._renderer.close()
        self._simulation = self._renderer = None

    def _action_time(self) -> float:
        flights = self._body[FLIGHTS]
        if self._element == "air" and not flights["buzzes"][0]:
            return float(1 / (ACTIONS_A_WINGBEAT * flights["wingbeat"][0]))
        if self._element == "water" and (rate := float(mover_of(self._body).build["stroke_rate"])):
            return 1 / (ACTIONS_A_STROKE * rate)
        return self._length / self._speed / ACTIONS_A_STRIDE

    def _observe(self) -> Array:
        now, axes = self._mover.now, self._axes
        frame, heading = np.array((now["right"], now["ahead"], now["up"])), float(now["heading"])
        parts = (
            ((now["centre"][2] - self._start_z) / self._length, math.sin(heading), math.cos(heading)),
            frame[:, 2],
            frame @ now["velocity"] / self._speed,
            frame @ now["spin"] * (self._length / self._speed),
            (self._mover.energy["reserve"],),
            (axes["angle"] * axes["sense"] - self._middles) / self._half_ranges,
            axes["rate"] * axes["sense"] / self._top_rates,
        )
        return np.concatenate(parts, dtype=np.float32).clip(-BOUND, BOUND)

    def _is_down(self) -> bool:
        status = self._mover.status
        return bool(status["mode"] != FLYING if self._element == "air" else status["fallen"])


def _check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
