"""A small Panda3D game with an OE creature in it. Steer with the arrow keys, hold Z to sprint and Space to jump.

python host_game.py [STARTER]
"""

import sys

from direct.showbase.ShowBase import ShowBase
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import AmbientLight, DirectionalLight, Fog, Vec3

import oe


class Game(ShowBase):
    def __init__(self, starter="strider"):
        super().__init__()
        self.disable_mouse()
        self.light_the_scene()
        self.physics = BulletWorld()
        self.physics.set_gravity(0, 0, -9.81)
        self.add_box((80, 80, 1), (0, 0, -0.5), (0.42, 0.56, 0.3))
        self.add_box((4, 8, 0.4), (0, 13, 0.8), (0.7, 0.68, 0.62), pitch=15)
        self.add_box((4, 4, 2), (0, 18.8, 1), (0.7, 0.68, 0.62))
        self.crates = [self.add_box((0.7,) * 3, (x, 5, 0.35), (0.75, 0.5, 0.25), mass=2) for x in (-0.8, 0, 0.8)]

        self.simulation = oe.Simulation(self.physics)
        self.pet = self.simulation.spawn(oe.starter(starter), pos=(0, 0, 0))
        self.pet.attach_to(self.render)

        self.held = set()
        for key in ("arrow_up", "arrow_down", "arrow_left", "arrow_right", "z", "space"):
            self.accept(key, self.held.add, [key])
            self.accept(f"{key}-up", self.held.discard, [key])
        self.add_task(self.play_frame)

    def play_frame(self, task):
        controls, held = self.pet.controls, self.held
        controls.forward = ("arrow_up" in held) - ("arrow_down" in held)
        controls.turn = ("arrow_left" in held) - ("arrow_right" in held)
        controls.effort, controls.rise = "z" in held, "space" in held
        self.simulation.update(min(self.clock.dt, 0.1))  # This steps self.physics too.
        self.camera.set_pos(self.pet.smooth_position + Vec3(6, -4, 2))
        self.camera.look_at(self.pet.smooth_position)
        return task.cont

    def add_box(self, size, pos, colour, pitch=0, mass=0):
        body = BulletRigidBodyNode("box")
        body.add_shape(BulletBoxShape(Vec3(*size) / 2))
        body.set_mass(mass)
        path = self.render.attach_new_node(body)
        path.set_pos_hpr(pos, (0, pitch, 0))
        self.physics.attach(body)
        model = self.loader.load_model("models/box")  # Panda3D's own, from 0 to 1 each way.
        model.set_pos_hpr_scale(-Vec3(*size) / 2, Vec3(0), size)
        model.set_texture_off(1)
        model.set_color(*colour, 1)
        model.reparent_to(path)
        return path

    def light_the_scene(self):
        sun, sky, haze = DirectionalLight("sun"), AmbientLight("sky"), Fog("haze")
        sun.direction, sun.color, sky.color = Vec3(-1, 0.5, -1.5), (0.8, 0.76, 0.68, 1), (0.4, 0.43, 0.5, 1)
        for light in (sun, sky):
            self.render.set_light(self.render.attach_new_node(light))
        haze.color, haze.exp_density = (0.7, 0.8, 0.9, 1), 0.015
        self.render.set_fog(haze)
        self.set_background_color(haze.color)


if __name__ == "__main__":
    Game(*sys.argv[1:]).run()
