"""The arena: creatures in one Bullet world, by their maps or under the player's keys."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from game.crater.crater import Place
from game.crater.setup import Setup
from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.damage import Damage
from game.ecosystem.job_queue import JobQueue
from game.ecosystem.nearby import orders_of
from game.ecosystem.placing import nearest_cells
from game.ecosystem.referee import Referee
from game.ecosystem.rules import Rules
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.wounds import suffer, with_foe
from oe.blueprint import castes
from oe.blueprint.behaviour import BehaviourMap
from oe.blueprint.blueprint import Blueprint
from oe.control.components import SWIMMING
from oe.control.mover import BUILDS
from oe.core.arrays import Array
from oe.core.elements import LAND
from oe.core.errors import InputError
from oe.geometry.frames import about_z, unit, vec, wrap_angle
from oe.mods.catalogue import load_catalogue
from oe.physiology.faculties import adapted_to_senses, faculties
from oe.physiology.species import systems_of
from oe.physiology.vitals import living_body
from oe.sim import EASY_RUN, Combat, Keys, LandscapeSimulation, Placement, enliven
from oe.tasks.episode import TICKS_A_SECOND
from oe.tasks.footwork import fight
from oe.tasks.steering import Orders, Steerer

Contest = Literal["fight", "push", "race", "mingle"]
CONTESTS: tuple[Contest, ...] = get_args(Contest)
FIGHTING = ("fight", "mingle")  # The contests in which they strike at each other.
MOST_ENTRANTS = 8
WIDEST_RATIO = 60.0  # of the entrants' sizes. Past this, one set of units cannot serve both.
RING, START = 1.7, 0.95  # The ring's radius, and the starting circle's, in the size of the largest entrant.
TRACK, LANE = 12.0, 0.7  # A race track's length, and a lane's width, in the same size.
TOUCHING, SHOVE = 0.55, 1.5  # In a pusher's own size: how near a rival is, and how far beyond it to aim.
FACING, PIVOTING = 0.8, 0.02  # A fighter more radians than this off its rival drops to this throttle, and so pivots.
TIME_LIMIT = 60.0  # seconds, for a body of 1 m
SITE_TRIES, SITE_RANGE = 1500, 110  # How many places are tried for the ring, within this many metres of the middle.
RETREAT = 4.0  # One that has yielded makes off until it is this many of the ring's radii away.
WEDGED = 0.45  # A rival nearer than this, in its own size, is in the way of its head as it turns.


class Entrant(NamedTuple):
    blueprint: Blueprint
    mind: BehaviourMap | None = None  # In place of its own behaviour map.


def contender(blueprint: Blueprint) -> Entrant:
    """An entrant with the stock behaviour map that makes for the line, or for its rival."""
    stock = load_catalogue().behaviours["contender"]
    return Entrant(blueprint, adapted_to_senses(stock, faculties(systems_of(blueprint))))


class Match(NamedTuple):
    """Who meets, and for what. An entrant whose label is "Contender" gets that map, and any other keeps its own."""

    entrants: tuple[tuple[Blueprint, str], ...]
    contest: Contest = "fight"

    def line_up(self) -> list[Entrant]:
        return [contender(body) if mind == "Contender" else Entrant(body) for body, mind in self.entrants]


def check_entrants(bodies: Sequence[Blueprint]) -> None:
    if not 2 <= len(bodies) <= MOST_ENTRANTS:
        raise InputError(f"The arena takes from 2 to {MOST_ENTRANTS} creatures.")
    for body in bodies:
        if body.is_rooted:
            raise InputError(f"{body.name} is rooted in the ground, so it cannot enter the arena.")


class Arena:
    """A sandbox runs the entrants' behaviour maps, and one simulation moves their bodies."""

    def __init__(
        self, entrants: Sequence[Entrant], contest: Contest, setup: Setup, job_queue: JobQueue | None = None
    ) -> None:
        check_entrants([entrant.blueprint for entrant in entrants])
        bodies = [living_body(entrant.blueprint) for entrant in entrants]
        sizes = [float(body.world[BUILDS]["size"][0]) for body in bodies]
        if max(sizes) > WIDEST_RATIO * min(sizes):
            raise InputError(f"In the arena, none can be more than {WIDEST_RATIO:.0f} times as large as another.")
        self.entrants, self.contest, self.size = list(entrants), contest, max(sizes)
        self.sandbox = sandbox = Sandbox(setup, Rules(forage=0, new_bodies=0, variation=0), job_queue=job_queue)
        sandbox.state["contest"], sandbox.state["beacons"] = True, contest == "race"
        for k, (blueprint, mind) in enumerate(entrants):  # Each is a species by itself, so that all are rivals.
            alone = blueprint.changed(name=str(k), other_castes=())
            sandbox.release(castes.set_caste(alone, behaviour=mind or alone.caste.behaviour), 1, 0, 0)
        swimmers = not sandbox.registry.body_types["ashore"].any()
        self.place = sandbox.crater.places["The deep"] if swimmers else self._clearing(len(sizes))
        self.radius, self.middle = RING * self.size * max(len(sizes) / 3, 1) ** 0.5, vec(self.place.x, self.place.y, 0)
        land, level = sandbox.crater.land, setup.conditions.water_level
        self.middle[2] = max(float(land.ground.height_at(self.place.x, self.place.y)), level - 1 - 2 * self.size)
        starts = self._starts(self.place, self.middle[2] if level - self.middle[2] > self.size else None)
        placed = [(body.world, start) for body, start in zip(bodies, starts, strict=True)]
        if contest in FIGHTING:  # So that the hurt limp.
            for (world, _), entrant in zip(placed, entrants, strict=True):
                enliven(world, entrant.blueprint)
        self.simulation = LandscapeSimulation(placed, land, setup.conditions, together=True)
        self.simulation.set_needs(False)
        self._steerers = [Steerer(self.simulation, k) for k in range(len(bodies))]
        self.combat, self.damage = Combat(self.simulation, rough=contest != "race"), Damage(len(bodies))
        self.referee = Referee(len(bodies), self.middle, self.radius)
        for k in range(len(bodies)):
            self.combat.enter(k + 1, k)  # That is its id in the sandbox.
        self._ahead = about_z(self.place.heading)[:, 1]
        beyond_finish = self.simulation.movers.now["centre"] + self._ahead * 2 * TRACK * self.size
        sandbox.animals["beacon"] = beyond_finish if contest == "race" else self.middle
        sandbox.animals["near"], sandbox.animals["due"] = True, 0
        sandbox.animals["wander_heading"] = [start.heading for start in starts]
        self.driven: int | None = None
        self.keys = Keys()
        self.out: dict[int, float] = {}  # When each entrant was beaten, or finished its race.
        self.tick = self.simulation.tick
        self.simulation.add_system("decide", self._decide, rates.TICK)
        self.simulation.add_system("decide", self._steer, 1 / TICKS_A_SECOND)
        self.simulation.add_system("read back", self._wound, self.tick, last=True)

    @property
    def time(self) -> float:
        return self.simulation.time

    @property
    def health(self) -> Array:
        return self.sandbox.animals["health"]

    @property
    def progress(self) -> Array:
        """How far each entrant is along the track, from 0 to 1."""
        shares: Array = (self.simulation.movers.now["centre"] - self.middle) @ self._ahead / (TRACK * self.size) + 0.5
        return shares

    @property
    def is_over(self) -> bool:
        left, late = len(self.entrants) - len(self.out), self.time > TIME_LIMIT * math.sqrt(self.size)
        return self.contest != "mingle" and (late or left <= (self.contest != "race"))

    @property
    def winner(self) -> int | None:
        if self.contest == "race":
            return next(iter(self.out), None)
        left = [k for k in range(len(self.entrants)) if k not in self.out]
        return left[0] if len(left) == 1 and self.contest != "mingle" else None

    def advance(self, seconds: float) -> None:
        self.simulation.update(seconds)

    def _steer(self) -> None:
        for k, steerer in enumerate(self._steerers):
            orders = orders_of(self.sandbox.animals[k], self.keys)
            if self.contest == "push" and k != self.driven:
                orders = self._shoving(k, self._keeping_in(k, orders))
            elif self.sandbox.animals["action"][k] == c.BITE and k != self.driven:
                orders = self._lining_up(k, orders)
            elif self.contest == "fight" and k != self.driven:
                orders = self._at_bay(k, orders)
            if self.contest in FIGHTING and not self.is_over:
                orders = with_foe(orders, self.sandbox.animals, k)
            if self.referee.has_left(k):
                orders = self._retreating(k)
            elif (k in self.out or self.is_over) and k != self.driven:
                orders = orders._replace(throttle=0.0, bite=0.0, aloft=False)
            steerer.steer(fight(self.combat, k + 1, orders) if self.contest != "race" else orders)

    def _wound(self) -> None:
        animals, body_types = self.sandbox.animals, self.sandbox.registry.body_types
        for hit in self.combat.take_wounds():
            victim = animals[hit.victim - 1]
            if not (self.is_over or victim["death"]):
                self.damage.record(self.time, hit._replace(share=min(hit.share, float(victim["health"]))))
                if self.contest != "push":
                    suffer(animals, body_types, hit.victim - 1, hit)

    def _at_bay(self, entrant: int, orders: Orders) -> Orders:
        """One that would leave the ring stands at its edge instead, and turns to face the nearest of the others."""
        own = self.simulation.movers.now["centre"][entrant]
        outward = (own - self.middle)[:2]
        if math.hypot(*outward) < self.radius or (orders.aim - own)[:2] @ outward < 0:
            return orders
        x, y, z = self._nearest_other(entrant).tolist()
        return orders._replace(aim=(x, y, z), throttle=min(orders.throttle, PIVOTING), effort=0.0, aloft=False)

    def _retreating(self, entrant: int) -> Orders:
        """One that has yielded runs from the nearest of the others."""
        own, far = self.simulation.movers.now["centre"][entrant], RETREAT * self.radius
        x, y, z = (own + unit((own - self._nearest_other(entrant)) * (1, 1, 0)) * far).tolist()
        orders = orders_of(self.sandbox.animals[entrant], None)  # They keep it limping.
        return orders._replace(
            aim=(x, y, z), throttle=float(math.dist(own, self.middle) < far), effort=EASY_RUN, limp=False, bite=0.0
        )

    def _nearest_other(self, entrant: int) -> Array:
        centres = self.simulation.movers.now["centre"]
        others = np.delete(centres, entrant, axis=0)
        nearest: Array = others[np.linalg.norm(others - centres[entrant], axis=1).argmin()]
        return nearest

    def _lining_up(self, entrant: int, orders: Orders) -> Orders:
        """A walker turns on the spot until it faces its rival. At full throttle it would circle, out of jaws' reach.

        One that is too near to turn backs away.
        """
        animal = self.sandbox.animals[entrant]
        east, north, _ = animal["target_place"] - animal["place"]
        if animal["element"] != LAND or abs(wrap_angle(math.atan2(-east, north) - animal["heading"])) < FACING:
            return orders
        is_wedged = self.contest == "fight" and math.hypot(east, north) < WEDGED * animal["size"]
        return orders._replace(throttle=-1.0 if is_wedged else min(orders.throttle, PIVOTING), effort=0.0)

    def _keeping_in(self, entrant: int, orders: Orders) -> Orders:
        """A pusher charges only towards the middle. Running outwards, it could not stop before the edge."""
        now = self.simulation.movers.of(entrant).now
        return orders._replace(effort=0.0) if (now["centre"] - self.middle)[:2] @ now["velocity"][:2] > 0 else orders

    def _shoving(self, entrant: int, orders: Orders) -> Orders:
        """A pusher that touches a rival drives outwards. Aiming at the rival's middle would only sweep it round."""
        own, nearest = self.simulation.movers.of(entrant), self._nearest_other(entrant)
        if math.dist(nearest, own.now["centre"]) > TOUCHING * own.build["size"]:
            return orders
        if math.dist(nearest[:2], self.middle[:2]) < math.dist(own.now["centre"][:2], self.middle[:2]):
            return self._lining_up(entrant, orders)  # It is itself the nearer to the edge, so it must turn back.
        x, y, z = (nearest + unit((nearest - self.middle) * (1, 1, 0)) * SHOVE * own.build["size"]).tolist()
        return orders._replace(aim=(x, y, z))

    def _decide(self) -> None:
        animals, movers = self.sandbox.animals, self.simulation.movers
        animals["place"], animals["heading"] = movers.now["centre"], movers.now["heading"]
        animals["power"] = movers.energy["power"]
        animals["element"] = (movers.status["mode"] - SWIMMING + 1).clip(0)
        animals["speed"] = np.linalg.norm(movers.now["velocity"], axis=1)
        animals["driven"] = (np.arange(len(animals)) == self.driven) & (animals["death"] == 0)
        if self.driven is not None:
            animals["hurry"][self.driven], animals["biting"][self.driven] = self.keys.effort, self.keys.bite
        animals["meat"][animals["death"] > 0] = math.inf  # Or they would be despawned.
        self.sandbox.tick()
        if self.contest == "fight" and not self.is_over:
            self.referee.judge(animals, movers.status["fallen"], self.combat.held())
        aways = np.linalg.norm((movers.now["centre"] - self.middle)[:, :2], axis=1)
        outside = (aways > self.radius) & (aways > aways.min())  # Of two that leave together, the outer one is out.
        is_down = movers.status["fallen"] & ~movers.status["fallen"].all()
        done = {"race": self.progress >= 1, "push": outside | is_down}.get(self.contest, animals["death"] > 0)
        if not self.is_over:
            for k in np.flatnonzero(done).tolist():
                self.out.setdefault(k, self.time)

    def _clearing(self, count: int) -> Place:
        """Of many spots on the island, the one whose ring or track is the most open, dry and level."""
        rng, ground, racing = np.random.default_rng(0), self.sandbox.crater.land.ground, self.contest == "race"
        half = (LANE * count / 2 + 0.5, 0.6 * TRACK) if racing else (1.3 * RING * math.sqrt(max(count / 3, 1)),) * 2
        across = np.linspace(-1, 1, 11) * (self.size * half[0] + 2)
        along = np.linspace(-1, 1, 25) * (self.size * half[1] + 2)
        spots = rng.uniform(-SITE_RANGE, SITE_RANGE, (SITE_TRIES, 2)) @ (1, 1j)
        points = spots[:, None] + (across[:, None] + 1j * along).ravel()
        cells, level = nearest_cells(ground, points.real, points.imag), self.sandbox.setup.conditions.water_level
        heights, rough = ground.heights[cells], self.sandbox.pasture.ground.rough[cells]
        best = spots[(np.ptp(heights, axis=1) + rough.sum(1) + (heights < level).sum(1)).argmin()]
        return Place(float(best.real), float(best.imag), 0.0)  # Northwards, which suits a planar body too.

    def _starts(self, place: Place, z: float | None) -> list[Placement]:
        count, starts = len(self.entrants), []
        for k in range(count):
            heading, offset = place.heading + math.tau * k / count, vec(0, -START / RING * self.radius, 0)
            if self.contest == "race":
                heading, offset = place.heading, vec((k - (count - 1) / 2) * LANE, -TRACK / 2, 0) * self.size
            x, y, _ = self.middle + about_z(heading) @ offset
            starts.append(Placement(x, y, heading, z=z))
        return starts
