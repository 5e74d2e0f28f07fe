"""Bodies that feed, sleep and limp, judged by where their links are and not by what their controllers say."""

import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.formats import creature_file
from oe.body.components import COLLIDERS, LINKS
from oe.control.gesture.kinds import BROWSING, GRAZING, NO_GESTURE, SLEEPING
from oe.control.gesture.measures import BITE, PATIENCE
from oe.control.gesture.tables import GESTURERS
from oe.core import folders
from oe.geometry.frames import about_z
from oe.habitat.conditions import DRY, EARTH_GRAVITY
from oe.physiology.diet import set_diet
from oe.sim import LandscapeSimulation, Placement, enliven, rigged
from oe.tasks.episode import Episode
from oe.tasks.scenarios import PracticeGround
from scenarios.bodies import FLAT
from scenarios.worlds import world_of

# Gestures were tuned on these, and on the starters.
TUNED_ON = ("centipede", "cheetah", "crab", "giraffe", "horse", "kangaroo", "ostrich", "penguin", "tortoise", "trex")
BERRY_BUSH = creature_file.load(folders.shipped("models") / "base" / "worlds" / "berry-bush.creature")
BUSH = (0.6, 1.78)  # metres: the crown of the ready-made world's berry bush
LONGEST_REACH, LONGEST_RISE, HOLDING = 20.0, 40.0, 3.0  # in beats of sqrt(h / g)
STANDING, LYING = 0.85, 0.6  # Shares of its standing height: its centre is above the first, or below the second.


class Outcome(NamedTuple):
    done: bool  # Whether its mouth came to the food and stayed there, or whether it lay down.
    gap: float  # The least between the food and its mouth, or else the height of its centre. In hip heights.
    stood: bool  # Whether it then stood up and walked away.
    fell: bool

    @property
    def passed(self):
        return self.done and self.stood and not self.fell


def lively(blueprint, conditions=DRY):
    """A simulation of one enlivened body on level ground."""
    return LandscapeSimulation([(enliven(rigged(blueprint), blueprint), Placement())], FLAT, conditions)


def steered_world(blueprint, plant=None, **options):
    """A sandbox with one hungry animal that the player has taken control of, and perhaps a plant in front of it."""
    world = world_of((set_diet(blueprint, "plants"), 1), **options)
    own = world.animals[0]
    own["driven"], own["fat"], own["sugar"] = True, 0, own["sugar"] / 2
    if plant:
        ahead = own["place"] + about_z(float(own["heading"]))[:, 1] * 0.72 * own["size"]
        world.release(plant, 1, *ahead[:2])
        ahead[2] = world.crater.land.ground.height_at(*ahead[:2])
        world.plants["place"], world.plants["fruit"] = ahead, 0
    return world


class Performer:
    """One enlivened body on the practice ground, which is uneven unless `bumps` is 0. It has walked there."""

    def __init__(self, blueprint, seed=0, **ground):
        body = enliven(rigged(blueprint), blueprint)
        self.episode = Episode.solo(body, PracticeGround(**ground)(body, "land", seed), steered=False)
        self.simulation, self.mover, self.body = self.episode.simulation, self.episode.mover, body
        self.own, self.links = self.simulation.world[GESTURERS][0], self.simulation.world[LINKS]
        self.hips, self.tall = float(self.mover.build["hip_height"]), float(self.mover.build["stand_height"])
        self.walk(5)
        self.wait(5)

    def wait(self, beats):
        self.episode.coast(beats * math.sqrt(self.hips / EARTH_GRAVITY))

    def walk(self, beats):
        """Returns how far it went, in hip heights."""
        start, self.mover.controls["forward"] = self.mover.now["centre"].copy(), 1
        self.wait(beats)
        self.mover.controls["forward"] = 0
        return math.dist(start, self.mover.now["centre"]) / self.hips

    def heights(self, link, point, radius):
        """Of the bottom and the top of a sphere on a link, over the ground."""
        x, y, z = (point - self.links["centre"][link]) @ self.links["pose"][link, :3, :3] + self.links["pose"][
            link, 3, :3
        ]
        return z - self.simulation.land.ground.height_at(x, y) + np.array((-radius, radius))

    def mouth_heights(self):
        """Of its muzzle, or of the hand or trunk that feeds it."""
        own = self.own
        if own["picker"] >= 0:
            return self.heights(own["picker"], own["picker_tip"], own["muzzle_radius"])
        return self.heights(own["head"], own["muzzle"], own["muzzle_radius"])

    def belly_height(self):
        trunk = self.body[COLLIDERS][self.body[COLLIDERS]["link"] == self.mover.build["trunk"]]
        spheres = zip(trunk["ends"].reshape(-1, 3), trunk["radii"].ravel(), strict=True)
        return min(self.heights(self.mover.build["trunk"], *sphere)[0] for sphere in spheres) / self.hips

    def feed(self, height):
        """At food this many metres over the ground."""
        own, falls, gaps = self.own, int(self.mover.status["falls"]), []
        own["gesture"], own["food_height"] = BROWSING if height else GRAZING, height
        while len(gaps) < 2 * LONGEST_REACH and (np.array(gaps) < BITE).sum() < 2 * HOLDING:
            self.wait(0.5)
            low, high = self.mouth_heights()
            gaps.append(max(low - height, height - high, 0) / self.hips)
            if own["straining"] > PATIENCE:
                break
        return self._rise((np.array(gaps) < BITE).sum() >= 2 * HOLDING, min(gaps), falls)

    def sleep(self):
        falls, self.own["gesture"] = int(self.mover.status["falls"]), SLEEPING
        self.wait(14)
        height = float(self.mover.now["height"])
        return self._rise(height < LYING * self.tall or self.belly_height() < BITE, height / self.hips, falls)

    def _is_standing(self):
        steady = not (self.mover.status["fallen"] or self.mover.walk["recovery"])
        return steady and self.mover.now["height"] > STANDING * self.tall

    def _rise(self, done, gap, falls):
        self.own["gesture"], waited = NO_GESTURE, 0
        while waited < 6 or (waited < LONGEST_RISE and not self._is_standing()):
            self.wait(2)
            waited += 2
        stood = self._is_standing() and self.walk(8) > 0.5
        return Outcome(
            bool(done), gap, bool(stood and not self.mover.status["fallen"]), self.mover.status["falls"] > falls
        )


def graze(blueprint, seed=0):
    return Performer(blueprint, seed).feed(0.0)


def browse(blueprint, seed=0):
    """At the leaves of the bush that are nearest to two thirds of the height of its mouth, so that it has to reach."""
    performer = Performer(blueprint, seed)
    return performer.feed(float(np.clip(performer.mouth_heights().mean() * 2 / 3, *BUSH)))


def sleep(blueprint, seed=0):
    return Performer(blueprint, seed).sleep()
