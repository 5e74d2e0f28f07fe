"""The usual research recipe: a body in MuJoCo, a sine wave on each joint, and CMA-ES."""

import math
from collections.abc import Iterator

import mujoco
import numpy as np
from cmaes import CMA
from mujoco import rollout

from oe.body.components import AXES, COLLIDERS, LINKS
from oe.control.mover import BUILDS
from oe.control.wiring import joint_axes
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.export.mjcf import FULL_TORQUE_AT, TOP_SPEED
from oe.search.training.parameters import time_scale
from oe.sim.stages import step_rate

WILD = 20.0  # Times its top speed, a joint is not being moved by its servo or a footfall: the integrator has blown up.
TRIAL, PIECES, FALLEN = 25.0, 5, 0.3  # in beats; looks for a fall, which ends a trial early; and the trunk's up


def model_of(world: World) -> mujoco.MjModel:
    """The rig's own links, masses, inertias, colliders, friction, stops, torque limits and step, on a plane."""
    spec, links, colliders = mujoco.MjSpec(), world[LINKS], world[COLLIDERS]
    spec.compiler.degree, spec.compiler.balanceinertia = False, True
    spec.option.timestep, spec.option.integrator = 1 / step_rate(world), mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), contype=0, friction=(0, 0, 0))
    floor = (colliders["ends"][..., 2] - colliders["radii"]).min()
    bodies = {NO_ROW: (spec.worldbody, np.array((0, 0, floor)))}
    for row, link in enumerate(links):
        parent, origin = bodies[link["parent"]]
        body = parent.add_body(name=f"link {row}", pos=link["centre"] - origin, explicitinertial=True)
        body.mass, body.inertia, body.ipos, bodies[row] = (
            link["mass"],
            link["inertia"],
            (0, 0, 0),
            (body, link["centre"]),
        )
        if link["parent"] == NO_ROW:
            body.add_freejoint()
        own = colliders[colliders["link"] == row]
        # On a plane, the hull of two spheres touches only where they do.
        for end, radius in zip(own["ends"].reshape(-1, 3), own["radii"].ravel(), strict=True):
            body.add_geom(
                pos=end - link["centre"], size=(radius, 0, 0), conaffinity=0, friction=(link["friction"], 0, 0)
            )
    for row, axis in enumerate(world[AXES]):
        link, name = links[axis["link"]], f"axis {row}"
        way, stops = link["frame"][:, axis["number"]], (axis["low"], axis["high"])
        bodies[axis["link"]][0].add_joint(name=name, pos=link["pivot"] - link["centre"], axis=way, range=stops)
        servo = spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.set_to_position(kp=axis["strength"] / FULL_TORQUE_AT)
        servo.forcerange = (-axis["strength"], axis["strength"])
        # A servo's damping is unstable at its torque limit. A joint's is not, and sets a top speed as muscle does.
        damping, joint = axis["strength"] * time_scale(world) / TOP_SPEED, spec.joint(name)
        joint.damping, joint.armature = (damping, 0, 0), 2 * damping * spec.option.timestep
    return spec.compile()


class Oscillators:
    """One frequency, and each joint's phase. Mirror images share a swing and a middle, which shortens the search."""

    def __init__(self, world: World) -> None:
        self.model, self.axes, self.beat = model_of(world), world[AXES], time_scale(world)
        self.data, self._trunk = mujoco.MjData(self.model), self.model.body(f"link {world[BUILDS]['trunk'][0]}").id
        names = [(joint.part, joint.copy // 2, joint.bone, joint.axis) for joint in joint_axes(world)]
        self._pair = np.array([list(dict.fromkeys(names)).index(name) for name in names])
        self.size = 1 + len(names) + 2 * len(set(names))
        self.blow_ups = 0
        mujoco.set_mju_user_warning(lambda _: None)
        mujoco.mj_forward(self.model, self.data)
        self._start = float(self.data.subtree_com[1, 1])

    def speed(self, numbers: Array, seconds: float) -> float:
        """Forwards, over all the time allowed."""
        axes, model, data, count = self.axes, self.model, self.data, len(self.axes)
        swing, middle = numbers[1 + count :].reshape(2, -1)[:, self._pair] * (axes["high"] - axes["low"]) * 0.08
        steps, rate = round(seconds / model.opt.timestep / PIECES), 3 * math.exp(0.3 * numbers[0]) / self.beat
        mujoco.mj_resetData(model, data)
        state = np.concatenate([[0], model.qpos0, np.zeros(model.nv)])
        for piece in range(PIECES):
            times = (piece * steps + np.arange(steps))[:, None] * model.opt.timestep
            waves = swing * np.sin(rate * times + 1.5 * numbers[1 : 1 + count]) * np.minimum(times / self.beat / 3, 1)
            targets = np.clip(axes["sense"] * (middle / 2 + waves), axes["low"], axes["high"])
            states = rollout.rollout(model, data, state, targets)[0][0]
            state, wild = states[-1], np.abs(states[:, -count:]).max() * self.beat > WILD * TOP_SPEED
            if wild or data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number:
                self.blow_ups += 1
                return 0.0
            if data.xmat[self._trunk, 8] < FALLEN:
                break
        return float(data.subtree_com[1, 1] - self._start) / seconds

    def search(self) -> Iterator[Array]:
        """The best so far, after each generation."""
        search, best, leader = CMA(np.zeros(self.size), 1.0, seed=1), -math.inf, np.zeros(self.size)
        while True:
            tries = [search.ask() for _ in range(search.population_size)]
            speeds = np.array([self.speed(numbers, TRIAL * self.beat) for numbers in tries])
            search.tell(list(zip(tries, -speeds, strict=True)))
            if speeds.max() > best:
                best, leader = speeds.max(), tries[speeds.argmax()]
            yield leader
