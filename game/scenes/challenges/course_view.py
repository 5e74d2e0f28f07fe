"""What a challenge adds to the crater's picture: its props, its gates, a stone on its rope, and a ghost."""

import math

import numpy as np
from panda3d.core import NodePath

from game.challenges.attempt import Attempt
from game.challenges.ghost import Ghost
from game.challenges.loading import ChallengeFile
from game.challenges.scenery import foot_of
from game.crater.finds import stock_prop
from game.crater.props import prop_model
from game.crater.scenery import SHADERS
from game.crater.stage import Actor, Stage, origin_near
from oe.body.components import BONES, LINKS
from oe.body.pose import bone_motions
from oe.geometry.lathe import lathe, sphere_outline
from oe.render.cameras import Orbit
from oe.render.canvas import SUN_MASK
from oe.render.creature import FADED, CreatureView
from oe.render.programs import program
from oe.render.uploads import attach, make_geom, vertex_table

HOOP, ROPE = 0.025, 0.018  # Their radii: against a gate's, and in metres.
GATES_SHOWN = 3


class CourseView:
    def __init__(self, stage: Stage, file: ChallengeFile, attempt: Attempt) -> None:
        self._attempt, self._canvas, course, challenge = attempt, stage.canvas, attempt.course, attempt.challenge
        self.root: NodePath = stage.scenery.root.attach_new_node("course")
        models = {name: prop_model(mesh, stage.canvas) for name, mesh in file.meshes.items()}
        self.props = [models[prop.file].copy_to(self.root) for prop in challenge.props]
        for prop, path in zip(challenge.props, self.props, strict=True):
            path.set_pos_hpr_scale(
                (*foot_of(prop, course.crater.land.ground),), (-prop.heading, 0, 0), (prop.scale,) * 3
            )
        self.gates = [self._gate(k) for k in range(len(challenge.gates)) if challenge.goal != "endure"]
        if attempt.tow:
            self._stone = prop_model(mesh := stock_prop("stone"), stage.canvas)
            self._stone.reparent_to(self.root)
            self._stone.set_scale(*attempt.tow.size / mesh.size)
            self._rope = self._lathed(np.array(((0, ROPE), (1, ROPE))), "prop")
            self._rope.set_shader_inputs(paint=(0.72, 0.6, 0.4, 0), glow=0.0)

    def show(self) -> None:
        attempt, judge = self._attempt, self._attempt.judge
        for prop, path in zip(attempt.challenge.props, self.props, strict=True):
            if 0 < prop.taken_at_gate <= judge.passed or 0 < prop.taken_at_score <= (judge.score or 0):
                path.hide()
        for k, gate in enumerate(self.gates):
            ahead = (k - judge.passed) % len(self.gates) if attempt.challenge.goal == "distance" else k - judge.passed
            gate.show() if 0 <= ahead < GATES_SHOWN else gate.hide()
            gate.set_shader_input("strain", float(not ahead))
        if tow := attempt.tow:
            self._stone.set_pos_hpr((*tow.place,), tow.turn)
            self._rope.set_pos(*tow.harness)
            self._rope.look_at(self._stone)
            self._rope.set_sy(math.dist(tow.harness, tow.place))

    def _gate(self, index: int) -> NodePath:
        """A hoop across the way. One round a place to stay in lies flat."""
        gate, (start, end) = self._attempt.challenge.gates[index], self._attempt.course.leg(index)
        hoop = self._lathed(sphere_outline(np.linspace(np.pi, -np.pi, 9)) * -HOOP + (0, 1), "harness")
        hoop.set_pos(*start)
        hoop.look_at(end[0], end[1], start[2] if gate.z is None else end[2])
        if self._attempt.challenge.goal == "height":
            hoop.set_hpr(0, 90, 0)
        hoop.set_pos(*end)
        hoop.set_scale(gate.radius)
        return hoop

    def _lathed(self, outline: np.ndarray, shading: str) -> NodePath:
        points, normals, triangles = lathe(outline, 48)
        path = attach(self.root, "lathed", make_geom(triangles, vertex_table(vertex=points, normal=normals)))
        path.set_shader(program("solid", shading, self._canvas.quality, folder=SHADERS))
        path.set_two_sided(True)
        return path


class GhostView:
    def __init__(self, stage: Stage, actor: Actor, ghost: Ghost) -> None:
        self._world, self._ghost, self._view = actor.world, ghost, CreatureView(stage.canvas)
        self._view.show(actor.blueprint, actor.world, actor.skin)
        self._view.highlight_parts({part.id: FADED for part in actor.blueprint.parts})
        self.root, self._links = self._view.root, actor.world[LINKS].copy()
        self.root.hide(SUN_MASK)

    def show(self, time: float, camera: Orbit) -> None:
        poses, self._links["furl"] = self._ghost.at(time)
        poses[:, 3, :3] -= origin_near(camera)
        self._view.pose(bone_motions(self._world[BONES], self._links, poses, np.zeros(1)))
