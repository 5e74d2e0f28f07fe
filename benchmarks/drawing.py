"""The crater at the low preset against simplepbr with one light, and a first visit against a second."""

import os
import tempfile
import time
from typing import Any

import numpy as np
import simplepbr
from panda3d.core import DirectionalLight, Material, NodePath, WindowProperties

from benchmarks.timing import median_seconds
from game.crater import meshes
from game.crater.courses import line_up
from game.crater.crater import Crater, load_crater
from game.crater.flora import placed
from game.crater.stage import Actor, Stage
from game.platform.window import Base
from game.scenes.cameras import FollowCamera
from oe.body.components import LINKS
from oe.habitat.conditions import EARTH
from oe.mods.catalogue import load_catalogue
from oe.render import display
from oe.render.cameras import Orbit
from oe.render.quality import Quality
from oe.render.uploads import attach, make_geom, vertex_table
from oe.sim.landscape import LandscapeSimulation

SIZE = (1280, 720)
VIEWS = {"Meadow": "strider", "Beach": "strider", "Thermal": "bird", "Reef": "fish"}


def visits() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["OE_CACHE"], times = cache, []
        for _ in range(2):
            load_crater.cache_clear()
            start = time.perf_counter()
            load_crater()
            times.append(time.perf_counter() - start)
        del os.environ["OE_CACHE"]
    print(f"first visit {times[0]:.2f} s, second {times[1]:.2f} s: {times[0] / times[1]:.0f} times faster")


def twin(stage: Stage, crater: Crater, camera: Orbit, parent: NodePath) -> None:
    """The same ground, roofs and water, and the same plants as plain meshes. It is spared grass, smoke and sky."""
    ground, slopes = crater.land.ground, crater.land.ground.normals()
    for name in ("ground", "roofs"):
        copy = stage.scenery.root.find(name).copy_to(parent)
        copy.clear_shader()
        for path in [*copy.find_all_matches("**/+GeomNode")]:
            path.clear_shader()
            geom = path.node().get_geom(0)
            if rows := geom.get_vertex_data().get_num_rows():
                points = np.frombuffer(geom.get_vertex_data().get_array(0), np.float32).reshape(rows, -1)[:, :3]
                i, j = np.round((points[:, :2] + ground.half_width) / ground.cell).astype(int).T
                lit = vertex_table(vertex=points, normal=slopes[i, j])
                path.node().set_geom(0, make_geom(np.frombuffer(geom.get_primitive(0).get_vertices(), np.uint16), lit))
    attach(parent, "water", meshes.water()).set_pos(*camera.target[:2], 0)
    for name, stand in stage.scenery.stands.items():
        for (vertices, triangles), spots in zip(stand.model.levels, stand.shown, strict=True):
            points, normals = (
                placed(vertices["vertex"], spots).reshape(-1, 3),
                np.tile(vertices["normal"], (len(spots), 1)),
            )
            every = triangles + len(vertices) * np.arange(len(spots))[:, None, None]
            attach(parent, name, make_geom(every, vertex_table(vertex=points, normal=normals)))


def frames() -> None:
    pipe = display.offscreen_pipe()
    base: Any = Base(windowType="none")
    base.pipe = pipe
    base.openMainWindow(props=WindowProperties(size=SIZE), type="offscreen")
    simplepbr.init(msaa_samples=0, max_lights=1, enable_shadows=False, use_normal_maps=False, use_emission_maps=False)
    sun = base.render.attach_new_node(DirectionalLight("sun"))
    sun.set_p(-45)
    base.render.set_light(sun)
    base.render.set_material(Material())
    theirs, crater, sharpness = list(base.graphicsEngine.get_windows()), load_crater(), Quality.LOW.preset.sharpness
    stage = Stage(base.win, (round(SIZE[0] * sharpness), round(SIZE[1] * sharpness)), Quality.LOW, crater)

    def draw(ours: bool) -> None:
        stage.canvas.set_active(ours)
        for output in theirs:
            output.set_active(not ours)
        base.graphicsEngine.render_frame()
        if ours:  # Reading the picture back makes each wait until it is drawn.
            base.graphicsEngine.extract_texture_data(stage.canvas.texture, base.win.get_gsg())
            stage.canvas.texture.clear_ram_image()
        else:
            base.win.get_screenshot()

    for place, name in VIEWS.items():
        actor = Actor.prepare(load_catalogue().creature(name), Quality.LOW)
        (start,) = line_up([actor.world], [crater.places[place]], crater.land, EARTH)
        simulation = LandscapeSimulation([(actor.world, start)], crater.land, EARTH)
        camera = FollowCamera(actor.size, simulation.movers.of(0)).clear_of(crater.land, 0)
        stage.cast([actor])
        stage.show(simulation, simulation.world[LINKS]["pose"], camera)
        stage.canvas.casters.hide()
        twin(stage, crater, camera, scene := base.render.attach_new_node("twin"))
        base.camLens.set_min_fov(np.degrees(camera.fov))
        base.camLens.set_near_far(0.1, 7000)
        base.camera.set_pos(*camera.eye)
        base.camera.look_at(*camera.target)
        base.taskMgr.step()
        ours, simple = median_seconds([lambda: draw(True), lambda: draw(False)], 12)
        print(f"{place}: {1e3 * ours:.0f} ms, simplepbr {1e3 * simple:.0f} ms; ratio {ours / simple:.2f}")
        scene.remove_node()


if __name__ == "__main__":
    visits()
    frames()
