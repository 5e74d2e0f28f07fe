"""Taking hold of a creature with the mouse, by its body, hair or cloth."""

import numpy as np
from imgui_bundle import ImVec2, imgui

from game.crater.stage import Stage
from oe.body.components import BONES, CONES, LINKS
from oe.core.arrays import Array
from oe.geometry.frames import length
from oe.mesh.coverings.cloth import Cloth
from oe.mesh.coverings.ellipsoids import fit_ellipsoids
from oe.render.cameras import Orbit
from oe.sim import Hold, LandscapeSimulation
from oe.ui import theme

CLOTH_REACH = 20.0  # pixels


class MouseGrab:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._depth = stage, 0.0
        self._cloth: tuple[Cloth, int] | None = None

    def frame(self, simulation: LandscapeSimulation, camera: Orbit) -> bool:
        """Whether something is held. The wheel pushes it away or draws it near."""
        io, tether = imgui.get_io(), simulation.tether
        if imgui.is_mouse_clicked(0) and not io.want_capture_mouse:
            tether.hold = self._take(simulation, camera, io.mouse_pos.x, io.mouse_pos.y)
        if tether.hold is None or not imgui.is_mouse_down(0):
            if self._cloth:
                self._cloth[0].held = None
            tether.hold = tether.target = self._cloth = None
            return False
        self._depth *= 1.1**io.mouse_wheel
        if imgui.is_mouse_pos_valid():
            x, y, z = camera.eye + camera.ray(io.mouse_pos.x, io.mouse_pos.y) * self._depth
            tether.target = np.array((x, y, max(z, float(simulation.land.ground.height_at(x, y)))))
        if tether.target is not None:
            start = tether.anchor(tether.hold)
            if self._cloth:
                cloth, particle = self._cloth
                cloth.held, start = (particle, tether.target), cloth.points[particle]
            _draw_line(camera.project(np.array((start, tether.target))), tether.strain)
        return True

    def _take(self, simulation: LandscapeSimulation, camera: Orbit, x: float, y: float) -> Hold | None:
        world, eye, ray, hold = simulation.world, camera.eye, camera.ray(x, y), None
        links, body = world[LINKS], fit_ellipsoids(world[CONES])
        carriers = world[BONES]["link"][world[CONES]["bone"][body.cones]]
        turns, places = links["pose"][:, :3, :3].transpose(0, 2, 1), links["pose"][:, 3, :3]
        shifts = places - (turns @ links["centre"][..., None])[..., 0]
        depths = body.moved(turns[carriers], shifts[carriers]).entry(eye, ray)

        def held_at(link: int, point: Array, slack: float = 0.0) -> Hold:
            return Hold(link, (point - places[link]) @ turns[link], slack)

        self._depth, self._cloth = float(depths.min()), None
        if np.isfinite(self._depth):
            hold = held_at(int(carriers[depths.argmin()]), eye + ray * self._depth)
        for entity, cloth in self._stage.cloths():
            misses = np.linalg.norm(camera.project(cloth.points) - (x, y), axis=1)
            depths = np.linalg.norm(cloth.points - eye, axis=1) * (1 + misses / camera.focal_length)
            depths[misses > CLOTH_REACH] = np.inf
            if depths[particle := int(depths.argmin())] < self._depth:
                bone, point, slack = cloth.tie_of(particle)
                self._depth, self._cloth = length(cloth.points[particle] - eye), (cloth, particle)
                hold = held_at(int(world[BONES][world.rows_of(BONES, entity)]["link"][bone]), point, slack)
        return hold


def _draw_line(ends: Array, strain: float) -> None:
    draw, (start, end) = imgui.get_background_draw_list(), (ImVec2(*xy) for xy in np.clip(ends, -1e4, 1e4).tolist())
    red, green, blue = 1 + (np.array(theme.ACCENT) - 1) * strain
    draw.add_line(start, end, theme.packed((red, green, blue)), 2 + 2 * strain)
    for point, radius in ((start, 4), (end, 7)):
        draw.add_circle_filled(point, radius, theme.packed((red, green, blue)))
