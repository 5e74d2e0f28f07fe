"""One creature in a simulation, as a host sees it."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from panda3d.bullet import BulletRigidBodyNode
from panda3d.core import LPoint3f, LVector3f, NodePath, PandaNode, RenderState

from oe.analysis.naming import joint_name
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.gaits import GAIT_NAMES
from oe.body.components import AXES, LEGS, LINKS
from oe.control.components import ACTUATORS, CRAWLING, FLYING, GRIPPING, HABITS, SWIMMING, WALKING
from oe.control.habits import top_rates
from oe.control.mover import Mover
from oe.control.wiring import stops
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.core.world import World
from oe.physics.bullet_rig import BulletRig
from oe.physics.static_friction import StaticFriction
from oe.sim.controls import Controls
from oe.sim.stages import CONTROL_EVERY

if TYPE_CHECKING:
    from oe.mesh.coverings.cloth import Weather
    from oe.render.creature_node import CreatureNode

MOTIONS = ("bend", "twist", "swing")  # about a bone's own X, Y and Z
STANDING, FALLEN = "stand", "fallen"
OFF_ITS_FEET = {CRAWLING: "crawl", SWIMMING: "swim", FLYING: "fly", GRIPPING: "grip"}


def gait_of(mover: Mover) -> str:
    """As `Creature.gait`."""
    status = mover.status
    if status["mode"] != WALKING:
        return OFF_ITS_FEET[int(status["mode"])]
    if status["fallen"]:
        return FALLEN
    return GAIT_NAMES[int(status["gait"])] if status["stepping"] or status["running"] else STANDING


class Contact(NamedTuple):
    """A point at which something pressed on a creature in the last step."""

    body: BulletRigidBodyNode
    """The creature's own body that was pressed."""
    other: PandaNode
    """What pressed on it: a floor, a crate, or a body of another creature."""
    position: LPoint3f
    """In the world, in metres."""
    normal: LVector3f
    """A unit vector, from `other` into `body`."""
    force: float
    """Along that normal, in newtons."""


@dataclass(frozen=True, eq=False)
class CreatureState:
    """A moment in one creature's life, from `Creature.get_state`. It can be pickled, for the same version of OE."""

    _tables: World = field(repr=False)
    _speeds: Array = field(repr=False)  # as `BulletRig.speeds`
    _motor_velocities: Array = field(repr=False)
    _steps: int = field(repr=False)


@dataclass(eq=False)
class Spawned:
    """All that a simulation keeps for one creature."""

    blueprint: Blueprint | None  # OE's own scenes spawn from a World, and draw for themselves.
    body: World  # The creature alone, as it was rigged.
    world: World  # The one that it shares.
    rig: BulletRig
    nodes: "list[CreatureNode]" = field(default_factory=list)

    def __post_init__(self) -> None:
        self.motor_velocities = np.zeros(len(self.rig.axes))
        self.shown_poses = self.rig.links["pose"].copy()
        # Actuators may move feet that the walker takes to be planted.
        stands = len(self.body[LEGS]) and not len(self.body[ACTUATORS])
        legs = self.world[LEGS][self.world.rows_of(LEGS, self.entity)]
        self.friction = StaticFriction(self.rig, legs, CONTROL_EVERY) if stands else None

    @property
    def entity(self) -> int:
        return int(self.rig.mover.build["entity"])

    @cached_property
    def top_rates(self) -> Array:
        return top_rates(self.body)

    def manual_system(self) -> Callable[[], None]:
        """A system that hands `motor_velocities` to the kernels."""
        rates, senses = (
            self.world[HABITS]["manual_rate"][self.world.rows_of(HABITS, self.entity)],
            self.rig.axes["sense"],
        )
        wanted, top = self.motor_velocities, self.top_rates

        def hand_over() -> None:
            if math.isnan(wanted.sum()):
                raise InputError("A creature's motor_velocities must be numbers, and one is NaN.")
            np.multiply(np.minimum(np.maximum(wanted, -top), top), senses, rates)

        return hand_over

    def draw(self, poses: Array, seconds: float, weather: "Callable[[], Weather]") -> None:
        self.shown_poses = poses
        if self.nodes:
            furls, jaw, now = self.rig.links["furl"], float(self.rig.mover.status["jaw"]), weather()
            for node in self.nodes:
                if node.is_attached:
                    node.update(poses, seconds, weather=now, furls=furls, biting=jaw)
                else:
                    node.teleport()

    def restore(self, state: CreatureState) -> None:
        """Bring Bullet into line with the tables, which have just been given this state."""
        if self.friction:
            self.friction.release_all()
        self.rig.place()
        self.rig.set_speeds(state._speeds)
        self.motor_velocities[:] = state._motor_velocities
        for node in self.nodes:
            node.teleport()

    def remove(self) -> None:
        if self.friction:
            self.friction.release_all()
        self.rig.detach()
        for body in self.rig.bodies:  # The host may have put them in its scene.
            for parent in body.get_parents():
                parent.remove_child(body)
        while self.nodes:
            self.nodes.pop().destroy()
            RenderState.garbage_collect()  # Without a ShowBase, nothing else frees the node's states.


class Creature:
    """A creature in a `Simulation`, which makes one in `spawn`. Units are metres, seconds and radians, with Z up.

    The `joint_` and `motor_` arrays have one entry for each motorised axis, in the order of `joint_names`.
    """

    __slots__ = ("__weakref__", "_controls", "_restore", "_save", "_spawned")

    def __init__(
        self,
        spawned: Spawned,
        save: Callable[[Spawned], CreatureState],
        restore: Callable[[Spawned, CreatureState], None],
    ) -> None:
        self._spawned: Spawned | None = spawned
        self._save, self._restore = save, restore
        self._controls = Controls(lambda: self._live.rig.mover.controls)

    def __repr__(self) -> str:
        blueprint = self._spawned and self._spawned.blueprint
        return f"<Creature {blueprint.name!r}>" if blueprint else f"<Creature{'' if self._spawned else ', despawned'}>"

    @property
    def controls(self) -> Controls:
        """What it is asked to do, as by a player's keys: `creature.controls.forward = 1`."""
        return self._controls

    @property
    def position(self) -> LPoint3f:
        """Its centre of mass, in metres."""
        return LPoint3f(*self._live.rig.mover.now["centre"])

    @property
    def smooth_position(self) -> LPoint3f:
        """Its centre of mass as it is drawn, between two physics steps, in metres. A camera should follow this."""
        masses = self._live.rig.links["mass"]
        return LPoint3f(*masses @ self._live.shown_poses[:, 3, :3] / masses.sum())

    @property
    def velocity(self) -> LVector3f:
        """That of its centre of mass, in m/s."""
        return LVector3f(*self._live.rig.mover.now["velocity"])

    @property
    def heading(self) -> float:
        """The way that `forward` takes it, in radians anticlockwise from +Y, between -pi and pi."""
        return float(self._live.rig.mover.now["heading"])

    @property
    def fallen(self) -> bool:
        """Whether a walker is down. With the automatic controller it then tries to get up."""
        return bool(self._live.rig.mover.status["fallen"])

    @property
    def gait(self) -> str:
        """How its controller is moving it now.

        On foot this is "walk", "run", "hop", "trot", "pace", "amble", "gallop", "bound", "tripod", "wave", or "custom"
        for footfalls that were edited in the lab. Otherwise it is "stand", "fallen", "crawl", "swim" or "fly".
        In the test drive it is "grip" while it climbs, hangs or stoops.
        """
        return gait_of(self._live.rig.mover)

    @property
    def mass(self) -> float:
        """In kilograms."""
        return float(self._live.rig.mover.build["mass"])

    @property
    def contacts(self) -> list[Contact]:
        """Every point at which something pressed on it in the last step, with forces in newtons."""
        rig = self._live.rig
        return [
            Contact(rig.bodies[link], other, LPoint3f(*place), LVector3f(*normal), impulse / rig.step)
            for link, other, place, normal, impulse in rig.touches()
        ]

    @property
    def bodies(self) -> list[BulletRigidBodyNode]:
        """Its rigid bodies, one for each link, in metres and kilograms. Each one's origin is its centre of mass."""
        return list(self._live.rig.bodies)

    @property
    def joint_names(self) -> list[str]:
        """A name for each motorised axis, such as "left hind knee bend" or "tail 2 swing". No two are alike."""
        body = self._live.body
        joints = {link: joint_name(body, link) for link in body[AXES]["link"].tolist()}
        counts, seen = Counter(joints.values()), Counter[str]()
        for link, name in joints.items():
            seen[name] += 1
            joints[link] = f"{name} {seen[name]}" if counts[name] > 1 else name
        return [f"{joints[link]} {MOTIONS[about]}" for link, about in body[AXES][["link", "about"]].tolist()]

    @property
    def joint_angles(self) -> Array:
        """In radians from the pose that it was sculpted in. Mirrored joints have equal angles in a symmetric pose."""
        axes = self._live.rig.axes
        return np.array(axes["angle"] * axes["sense"])

    @property
    def joint_velocities(self) -> Array:
        """How fast those angles are changing, in rad/s."""
        axes = self._live.rig.axes
        return np.array(axes["rate"] * axes["sense"])

    @property
    def joint_limits(self) -> Array:
        """The lowest and highest of each angle, in radians, with shape (axes, 2)."""
        body = self._live.body
        return np.array([stops(body, row) for row in range(len(body[AXES]))]).reshape(-1, 2)

    @property
    def motor_velocities(self) -> Array:
        """The rate that each motor is asked for, in rad/s. A motor gives no more torque or speed than its muscle can.

        With `controller=None`, write to this array, and it holds until you write again. With the automatic
        controller it is a read-only copy of what that is asking for.
        """
        spawned = self._live
        if spawned.rig.mover.controls["manual"]:
            return spawned.motor_velocities
        rates = np.array(spawned.rig.axes["command"] * spawned.rig.axes["sense"])
        rates.flags.writeable = False
        return rates

    @motor_velocities.setter
    def motor_velocities(self, values: ArrayLike) -> None:
        spawned, rates = self._live, np.asarray(values, float)
        if not spawned.rig.mover.controls["manual"]:
            raise InputError("Its controller drives its motors. To drive them yourself, spawn with controller=None.")
        if rates.shape not in (spawned.motor_velocities.shape, ()):
            count = len(spawned.motor_velocities)
            raise InputError(
                f"motor_velocities must have shape ({count},), one for each joint name, not {rates.shape}."
            )
        spawned.motor_velocities[:] = rates

    def attach_to(self, parent: NodePath, quality: str = "high") -> NodePath:
        """Draw it under `parent`, with its skin, coat, face and cloth, and return the new node.

        The simulation poses the node in the parent's space, in metres, and removes it at `despawn`. It takes the
        parent's transform, lights, fog and colour scale. A `quality` of "medium" has fewer triangles. "low" also fixes
        the face and cloth to the skeleton, which is much quicker for a crowd.
        """
        from oe.render.creature_node import CreatureNode

        spawned = self._live
        if not isinstance(parent, NodePath) or parent.is_empty():
            raise InputError(f"A creature must be attached to a NodePath, such as `render`, not to {parent!r}.")
        assert spawned.blueprint is not None
        node = CreatureNode(spawned.blueprint, spawned.body, quality)
        node.root.reparent_to(parent)
        node.update(spawned.shown_poses, 0.0, furls=spawned.rig.links["furl"])
        spawned.nodes = [*(kept for kept in spawned.nodes if not kept.root.is_empty()), node]
        return node.root

    def get_state(self) -> CreatureState:
        """A copy of all that changes in it: poses, speeds, controls, fatigue and its controller's memory."""
        return self._save(self._live)

    def set_state(self, state: CreatureState) -> None:
        """Go back to a state of this creature, or of another from the same blueprint, in any simulation."""
        spawned = self._live
        if not isinstance(state, CreatureState):
            raise InputError(f"set_state takes what get_state returned, not a {type(state).__name__}.")
        ours, theirs = (world[LINKS]["pivot"] for world in (spawned.body, state._tables))
        shapes_differ = any(len(state._tables[table]) != len(spawned.body[table]) for table in spawned.body)
        if shapes_differ or not np.allclose(ours, theirs, atol=0):
            raise InputError("This state is of a creature with another body, or from another version of OE.")
        self._restore(spawned, state)

    @property
    def _live(self) -> Spawned:
        if self._spawned is None:
            raise InputError("This creature has been despawned. Spawn a new one.")
        return self._spawned
