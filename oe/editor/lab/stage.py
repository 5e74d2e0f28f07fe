"""The picture of the motion lab: a tiled floor, its furniture, a creature, and the ghost of a better one."""

from collections.abc import Sequence

import numpy as np
from panda3d.core import GraphicsOutput, LMatrix4f, NodePath

from oe.blueprint.blueprint import Blueprint, without_loose_links
from oe.blueprint.movement import Movement, Prop
from oe.body.components import BONES, LINKS
from oe.body.pose import bone_motions
from oe.core.arrays import Array
from oe.geometry.frames import unit
from oe.geometry.lathe import lathe, sphere_outline
from oe.mesh.coverings.face import EXPRESSIONS, blinking
from oe.mesh.coverings.outfit import FrameState
from oe.mesh.skin import FINE_TRIANGLES, make_skin
from oe.physics.props import hulls_of
from oe.render.cameras import Orbit
from oe.render.canvas import EYE_MASK, SUN_MASK
from oe.render.creature import CreatureView
from oe.render.floor import TiledFloor
from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.studio import Studio
from oe.render.uploads import attach, make_geom, vertex_table
from oe.tasks.experiment import Experiment

PAINTS = {
    "ramp": (0.3, 0.42, 0.5, 0),
    "steps": (0.55, 0.5, 0.42, 0),
    "wall": (0.5, 0.38, 0.36, 0),
    "ball": (0.85, 0.3, 0.25, 1),
}
FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (1, 5, 7, 3)])  # of a hull, but for its base
TARGET_SIZE = 0.07  # in body sizes


class LabStage:
    def __init__(self, host: GraphicsOutput, quality: Quality) -> None:
        self._studio, self._quality = Studio(host, (8, 8), quality), quality
        self.canvas, self.creature = self._studio.canvas, self._studio.creature
        self._floor = TiledFloor(self._studio)
        self.canvas.set_active(False)
        self._ghost, self._cast = CreatureView(self.canvas), dict[CreatureView, Blueprint]()
        self._field = [self.creature]
        self._props: tuple[Prop, ...] = ()
        self._paths: list[NodePath] = []
        self._target = self._ball((1, 0.8, 0.3, 0))
        self._target.set_shader_input("glow", 1.0)

    def show(
        self, run: Experiment, poses: Array, ghost: Experiment | None, camera: Orbit, seconds: float, lit: int | None
    ) -> Array:
        """`lit` is the prop that glows. Returns the motions of the creature's bones."""
        motions = self._pose(self.creature, run, poses, camera, seconds)
        self._ghost.root.show(EYE_MASK | SUN_MASK) if ghost else self._ghost.root.hide(EYE_MASK | SUN_MASK)
        if ghost:
            self._pose(self._ghost, ghost, ghost.world[LINKS]["pose"], camera, seconds)
            self._ghost.highlight_parts({part.id: 1.0 for part in ghost.blueprint.parts})
        self._furnish(run, lit)
        self._surround(run, poses[run.mover.build["trunk"], 3, :3], run.size * (2.2 if ghost else 1.3), camera)
        return motions

    def show_field(self, runs: Sequence[Experiment], camera: Orbit, seconds: float) -> None:
        """Several creatures, with no furniture. The floor and the light go where the camera looks."""
        self._field += [CreatureView(self.canvas) for _ in runs[len(self._field) :]]
        for view in (self._ghost, *self._field):
            view.root.hide(EYE_MASK | SUN_MASK)
        for view, run in zip(self._field, runs, strict=False):
            view.root.show(EYE_MASK | SUN_MASK)
            self._pose(view, run, run.world[LINKS]["pose"], camera, seconds)
        self._target.hide()
        self._surround(runs[0], camera.target, max(0.45 * camera.distance, 1.3 * runs[0].size), camera)

    def _surround(self, run: Experiment, centre: Array, radius: float, camera: Orbit) -> None:
        lab = run.blueprint.movement.lab
        tile = float(run.mover.build["length"]) * (5 if lab.element == "air" else 1)
        self._floor.look(camera, centre, radius, run.size, tile, lab.element)

    def _pose(self, view: CreatureView, run: Experiment, poses: Array, camera: Orbit, seconds: float) -> Array:
        looks = without_loose_links(run.blueprint).changed(movement=Movement())
        if self._cast.get(view) != looks:
            coarse = self._quality == Quality.LOW or view is not self.creature
            view.show(looks, run.body, make_skin(run.body, FINE_TRIANGLES // (3 if coarse else 1)))
            self._cast[view] = looks
        motions = bone_motions(run.world[BONES], run.world[LINKS], poses, run.simulation.movers.status["jaw"])
        if not seconds and view.outfit:
            view.outfit.reset()
        watching = run.target if run.pace == "chase" else camera.eye
        view.pose(motions, FrameState(seconds, blinking(EXPRESSIONS[looks.mood], run.time), watching))
        return motions

    def _furnish(self, run: Experiment, lit: int | None) -> None:
        if (props := run.blueprint.movement.lab.props) != self._props:
            for path in self._paths:
                path.remove_node()
            self._props = props
            self._paths = [self._ball(PAINTS["ball"]) if p.form == "ball" else self._blocks(p) for p in props]
        balls = iter(run.balls.poses())
        for index, (prop, path) in enumerate(zip(props, self._paths, strict=True)):
            path.set_shader_input("glow", 0.25 * (index == lit))
            if prop.form == "ball":
                path.set_mat(LMatrix4f.scale_mat(prop.height / 2) * LMatrix4f(*next(balls).ravel()))
        self._target.show() if run.pace == "chase" else self._target.hide()
        self._target.set_pos(*run.target)
        self._target.set_scale(TARGET_SIZE * run.size)

    def _ball(self, paint: tuple[float, ...]) -> NodePath:
        return self._solid(*lathe(sphere_outline(np.linspace(np.pi, 0, 19)), 32), paint)

    def _blocks(self, prop: Prop) -> NodePath:
        faces = hulls_of(prop)[:, FACES].reshape(-1, 4, 3)
        normals = unit(np.cross(faces[:, 2] - faces[:, 0], faces[:, 3] - faces[:, 1])).repeat(4, axis=0)
        triangles = (4 * np.arange(len(faces))[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3)
        return self._solid(faces.reshape(-1, 3), normals, triangles, PAINTS[prop.form])

    def _solid(self, points: Array, normals: Array, triangles: Array, paint: tuple[float, ...]) -> NodePath:
        path = attach(self.canvas.scene, "prop", make_geom(triangles, vertex_table(vertex=points, normal=normals)))
        path.set_shader(program("solid", "prop", self._quality))
        path.set_shader_inputs(paint=paint, glow=0.0)
        return path
