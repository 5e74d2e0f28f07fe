"""One creature's use of its grips in a landscape: what it is asked to do, and the systems that do it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from oe.body.components import AXES, COLLIDERS, LINKS
from oe.control.components import CRAWLING, GRIPPING, HABITS, OBSTACLES, STEPS, WALKING
from oe.control.grip import tables
from oe.control.grip.tables import APPROACH, FETCH, FREE, GRIPPERS, GRIPS, IDLE, NO_THING, ON_THING
from oe.control.grip.tuning import Tuning
from oe.control.mover import Movers
from oe.core.arrays import Array, Table
from oe.core.schedule import System
from oe.core.world import NO_ROW, World
from oe.geometry.frames import wrap_angle
from oe.habitat.conditions import EARTH_GRAVITY
from oe.habitat.landscape import WOOD, Landscape
from oe.physics.holds import Holds, seat
from oe.physics.land import LandPatch
from oe.physics.things import MovingThing, Thing
from oe.sim.stages import CONTROL_EVERY

MOST_SOLIDS, MOST_WOOD = 24, 96  # The nearest of each are felt for.
SIGHT, STRAY = 2.0, 0.4  # In body sizes: how far it feels for them, and how far it goes before it looks again.
FETCHING_RANGE = 1.6  # It walks up to a thing that is within this many body sizes,
LONGEST_APPROACH = 80.0  # for at most this long, in sqrt(reach / g).
FACING, STEERING = 0.25, 2.5  # It faces a thing to within this many radians, and turns by this much for each.
STOPPING_TIME = 2.0  # It goes on for this long after it is asked to stop, in sqrt(reach / g).
DRAGGED_OUT = 3.0  # A thing is lost when it is this many spans from its grip.
LONGEST_STEP, MOST_SUBSTEPS = 1 / 60, 3  # in a climb, in sqrt(reach / g)
HEAVIEST_DRAGGED = 0.3  # It gives up a thing that it cannot lift, if that is over this share of its own mass.
MISHAP_SECONDS = 4.0  # A mishap is shown for this long.
CARRIERS = (tables.HAND, tables.CLAWS, tables.PADS, tables.SUCKERS, tables.JAWS, tables.TAIL)  # The handiest first.


def grip_calls(
    world: World, entity: int, solids: Table, wood: Table, medium: Table, layers: Array, tuning: Tuning
) -> dict[str, partial[Any]]:
    """The kernels, bound to a World's tables. The first still needs the ground's margin and the tick."""
    from oe.control.grip.controller import limit_torques, use_grips
    from oe.control.rows import pack

    body = (pack(Movers.from_world(world)), entity, world[GRIPPERS], world[GRIPS], world[LINKS], world[AXES])
    around = (solids, wood, medium, layers)
    return {
        "use grips": partial(use_grips, *body, world[HABITS], world[STEPS], world[COLLIDERS], *around, tuning),
        "limit torques": partial(limit_torques, *body, medium, tuning),
    }


class Gripping:
    """Its systems are scheduled only while it is `busy`, so a creature that holds nothing costs nothing.

    All that it must remember is in the World's tables. Constraints and the body of a thing follow from those.
    """

    def __init__(
        self, world: World, patch: LandPatch, medium: Table, things: list[Thing], reschedule: Callable[[], None]
    ) -> None:
        self._world, self._patch, self._medium = world, patch, medium
        self._things, self._reschedule = things, reschedule
        self._holds, self._moving, self._looked_from = Holds(patch.rig), list[MovingThing](), np.full(3, np.inf)
        self.tuning, self.scheduled = Tuning(), False
        self._solids, self._wood = np.zeros(0, OBSTACLES.dtype), np.zeros(0, WOOD)
        self._mishap, self._mishap_time = tables.NO_MISHAP, 0.0
        self._calls: dict[str, partial[Any]] = {}

    @property
    def row(self) -> Table:
        """Its row of the grippers table."""
        row: Table = self._world[GRIPPERS][self._entity]
        return row

    @property
    def grips(self) -> Table:
        """Its rows of the grips table."""
        return self._world[GRIPS][max(self.row["first_grip"], 0) :][: self.row["grip_count"]]

    @property
    def busy(self) -> bool:
        row = self.row
        asked = row["willing"] or row["activity"] or row["thing"] != NO_THING or row["mishap"]
        return bool(asked or self._moving or self._patch.close)

    @property
    def span(self) -> float:
        """The radius of the largest thing that it can take without a foot, or if there is none, with one."""
        spans = self.grips["span"]
        return float(spans[self.grips["leg"] == NO_ROW].max(initial=0) or spans.max(initial=0))

    @property
    def can_hold_on(self) -> bool:
        """Whether it has the limbs to try a climb, or a grip to hang by."""
        hangs = (self.grips["span"] > 0) & (self.grips["on_bark"] > 0) & (self.grips["leg"] == NO_ROW)
        return bool(self.row["limb_count"] >= tables.FEWEST_LIMBS or hangs.any())

    @property
    def thing(self) -> Thing | None:
        """What it is fetching or carrying."""
        return self._things[self.row["thing"]] if self.row["thing"] != NO_THING else None

    @property
    def carried(self) -> Thing | None:
        return self.thing if ON_THING in self.grips["on"] else None

    @property
    def fetcher(self) -> Table:
        """The grip that is fetching or carrying `thing`."""
        grip: Table = self._world[GRIPS][self.row["fetcher"]]
        return grip

    @property
    def has_closed_hands(self) -> bool:
        """Whether fingers are round a bough or a thing."""
        held = self.grips[self.grips["on"] >= tables.ON_BOUGH] if self.scheduled else ()
        return any(grip["kind"] in (tables.HAND, tables.CLAWS, tables.PADS) for grip in held)

    def has(self, thing: Thing) -> bool:
        """Whether it is fetching or carrying a thing, or has dropped it and it has not yet come to rest."""
        return thing is self.thing or any(moving.thing is thing for moving in self._moving)

    def set_climbing(self, on: bool) -> None:
        """Whether it takes hold of the trunks and steep ground that it walks up to. With False it lets go."""
        self.row["willing"], self.row["mishap"] = on, tables.NO_MISHAP
        self._reschedule()

    def grip_for(self, thing: Thing) -> int | None:
        """The place in `grips` of the one to take a thing: the handiest that bears it, or else the strongest."""
        grips, mover = self.grips, self._patch.rig.mover
        on_foot, weight = mover.status["mode"] in (WALKING, GRIPPING), thing.mass * float(self._medium["gravity"][0])
        usable = (grips["leg"] == NO_ROW) | (not on_foot or mover.build["leg_count"] > 2)  # A biped needs both feet.
        fitting = np.flatnonzero(usable & (grips["span"] >= thing.radius) & (grips["on_thing"] > 0)).tolist()

        def awkwardness(k: int) -> tuple[float, ...]:
            grip = grips[k]
            stands, kind = grip["leg"] != NO_ROW, CARRIERS.index(grip["kind"]) if grip["kind"] in CARRIERS else 0
            gap = math.dist(self._palm(grip), thing.position)
            return stands and on_foot, max(2 * weight - grip["on_thing"], 0), kind, gap

        return min(fitting, key=awkwardness, default=None)

    def nearest_thing(self, taken: set[Thing | None]) -> Thing | None:
        """The nearest that is not `taken`, if it is close enough to fetch and fits a grip."""
        mover = self._patch.rig.mover
        centre, within = mover.now["centre"].tolist(), FETCHING_RANGE * float(mover.build["size"])
        gaps = {thing: math.dist(thing.position.tolist(), centre) for thing in self._things if thing not in taken}
        near = [thing for thing, gap in gaps.items() if gap < within and self.grip_for(thing) is not None]
        return min(near, key=gaps.__getitem__, default=None)

    def pick_up(self, thing: Thing) -> bool:
        """Go and fetch a thing. Returns False if it has no grip that fits the thing, or is busy with its grips."""
        row, k = self.row, self.grip_for(thing)
        if k is None or row["activity"] != IDLE or row["thing"] != NO_THING:
            return False
        row["thing"], row["fetcher"], row["mishap"] = self._things.index(thing), row["first_grip"] + k, tables.NO_MISHAP
        row["activity"], row["activity_time"], row["goal_radius"] = APPROACH, 0, thing.radius
        self._reschedule()
        return True

    def drop(self) -> None:
        """Let go of what it carries, or stop fetching it."""
        row, grips = self.row, self.grips
        grips["on"][grips["on"] == ON_THING], row["thing"] = FREE, NO_THING
        if row["activity"] in (APPROACH, FETCH):
            stooping = self._patch.rig.mover.status["mode"] == GRIPPING
            row["activity"], row["activity_time"] = tables.RISE if stooping else IDLE, 0

    def substeps(self, step: float) -> int:
        """Into how many parts a step must be cut. Motors that bear a body on a wall slip less in a shorter one."""
        if self.row["activity"] not in (tables.CLIMB, tables.HANG):
            return 1
        return min(math.ceil(step * math.sqrt(EARTH_GRAVITY / self.row["reach"]) / LONGEST_STEP), MOST_SUBSTEPS)

    def systems(self) -> list[tuple[str, System]]:
        """Those to add to each stage. They are bound to the World's tables as they are now."""
        self.scheduled, self._looked_from = self.busy, np.full(3, np.inf)
        if not self.scheduled:
            return []
        return [
            ("sense", System(self._look_round, CONTROL_EVERY)),
            ("control", System(self._control, CONTROL_EVERY)),
            ("limit", System(lambda: self._calls["limit torques"](), CONTROL_EVERY)),
            ("apply", System(self._holds.mend)),
            ("read back", System(self._follow_things, CONTROL_EVERY, last=True)),
        ]

    def restore(self, taken: set[Thing | None]) -> None:
        """Catch up with tables that have been given another state. A thing that another creature has is not taken."""
        if not self.row["thing"] < len(self._things) or (self.thing and self.thing in taken):
            self.drop()
        if thing := self.carried:
            thing.position = self.row["goal"].copy()

    def remove(self) -> None:
        """Take all that it has made out of Bullet. Things are put on the ground below them."""
        self._holds.release_all()
        while self._moving:
            (moving := self._moving.pop()).remove()
            moving.thing.put_down(self._land, float(self._medium["water_level"][0]))

    def forget(self, thing: Thing) -> None:
        """Give up a thing that is still falling or rolling, since another creature wants it."""
        for moving in [moving for moving in self._moving if moving.thing is thing]:
            moving.remove()
            self._moving.remove(moving)

    @property
    def _entity(self) -> int:
        return int(self._patch.rig.mover.build["entity"])

    @property
    def _land(self) -> Landscape:
        return self._patch.land

    @property
    def _tick(self) -> float:
        return CONTROL_EVERY * self._patch.rig.step

    def _palm(self, grip: Table, radius: float = 0.0) -> Array:
        link = self._world[LINKS][grip["palm_link"]]
        return np.array((seat(grip, radius) - link["centre"]) @ link["pose"][:3, :3] + link["pose"][3, :3])

    def _look_round(self) -> None:
        from oe.control.walk.rocks import find_faces
        from oe.core.compiler import direct

        mover, row = self._patch.rig.mover, self.row
        centre, size = mover.now["centre"], float(mover.build["size"])
        if math.dist(centre, self._looked_from) > STRAY * size:
            self._looked_from, solids = centre.copy(), self._land.solids_near(centre, SIGHT * size)
            solids = solids[~solids["tree"]][:MOST_SOLIDS]
            self._solids = np.zeros(len(solids), OBSTACLES.dtype)
            self._wood = self._land.wood_near(centre, SIGHT * size)
            find_faces(self._solids, solids)
            surroundings = (self._solids, self._wood[:MOST_WOOD], self._medium, self._land.layers)
            calls = grip_calls(self._world, self._entity, *surroundings, self.tuning)
            self._calls = {
                "use grips": direct(calls["use grips"], 0.0, 0.0),
                "limit torques": direct(calls["limit torques"]),
            }
        if row["willing"] != self._patch.close and (row["willing"] or self._is_clear_of_trees()):
            self._patch.close = bool(row["willing"])
            self._patch.lay()
        if thing := self.thing:
            row["goal"] = thing.position
        if thing and row["activity"] == APPROACH:
            self._approach(thing)

    def _is_clear_of_trees(self) -> bool:
        """Whether the coarse hulls of trees could be laid again without trapping it."""
        mover = self._patch.rig.mover
        on_ground = mover.status["mode"] != GRIPPING and mover.now["height"] < 2 * mover.build["stand_height"]
        return not len(self._wood) and (on_ground or not self._patch.solids["tree"].any())

    def _approach(self, thing: Thing) -> None:
        """Steer it until the thing lies where its grip comes down. A swimmer or a flyer just reaches out."""
        mover, row = self._patch.rig.mover, self.row
        grip, asked = self.fetcher, mover.delayed
        link = self._world[LINKS][grip["base"]]
        root = (grip["root"] - link["centre"]) @ link["pose"][:3, :3] + link["pose"][3, :3]
        heading, way = float(mover.now["heading"]), (thing.position - mover.now["centre"])[:2]
        ahead = (root - mover.now["centre"])[:2] @ (-math.sin(heading), math.cos(heading))
        wanted = max(ahead, 0.1 * row["reach"]) + self.tuning.standoff * grip["reach"] + thing.radius
        astray = wrap_angle(math.atan2(-way[0], way[1]) - heading)
        too_far = (math.hypot(*way) - wanted) / row["reach"]
        coasting = mover.now["velocity"][:2] @ way / max(math.hypot(*way), 1e-9) * STOPPING_TIME
        too_far -= coasting / math.sqrt(EARTH_GRAVITY * row["reach"])
        if too_far < 0 and abs(astray) > math.pi / 2:  # It is under the body, which backs off it.
            astray, too_far = 0.0, -1.0
        on_land = mover.status["mode"] in (WALKING, CRAWLING)
        within_reach = math.dist(root, thing.position) < 0.8 * grip["reach"]
        if not on_land or within_reach or (abs(astray) < FACING and abs(too_far) < 0.15):
            row["activity"], row["activity_time"] = FETCH, 0
        elif row["activity_time"] > LONGEST_APPROACH:
            row["activity"], row["mishap"] = IDLE, tables.OUT_OF_REACH
        else:
            asked["turn"], asked["sideways"] = np.clip(STEERING * astray, -1, 1), 0
            pace = np.clip(too_far + math.copysign(0.15, too_far), -0.5, 0.8)
            asked["forward"] = pace * max(math.cos(astray), 0) ** 4

    def _control(self) -> None:
        row, mover = self.row, self._patch.rig.mover
        self._calls["use grips"](self._patch.margin, self._tick)
        if row["mishap"] != self._mishap:
            self._mishap, self._mishap_time = int(row["mishap"]), 0.0
        self._mishap_time += self._tick
        if self._mishap_time > MISHAP_SECONDS:
            row["mishap"] = tables.NO_MISHAP
        thing = self.carried
        if thing and row["activity"] == FETCH and mover.status["mode"] != GRIPPING:
            row["activity"] = IDLE
        if thing and (lost := self._is_too_heavy(thing)) | bool(mover.controls["limp"]):
            row["mishap"] = tables.TOO_HEAVY if lost else tables.NO_MISHAP
            thing = None
        if not thing and row["thing"] != NO_THING and (self.carried or row["activity"] not in (APPROACH, FETCH)):
            self.drop()
        moving = next((moving for moving in self._moving if moving.thing is thing), None)
        if thing and not moving:
            self._moving.append(moving := MovingThing(thing, self._patch, mover.now["velocity"]))
        self._holds.match(self.grips, moving.body if moving else None, thing.radius if thing else 0.0)

    def _is_too_heavy(self, thing: Thing) -> bool:
        """Whether a thing has been dragged out of its grip, or is heavy and will not leave the ground."""
        grip = self.fetcher
        slack = max(DRAGGED_OUT * grip["span"], 0.3 * grip["reach"])
        if math.dist(self._palm(grip, thing.radius), thing.position) > slack:
            return True
        height = thing.position[2] - thing.resting_height(self._land, -math.inf)
        heavy = thing.mass > HEAVIEST_DRAGGED * self._patch.rig.mover.build["mass"]
        return bool(heavy and self.row["activity"] == IDLE and height < 0.1 * thing.radius)

    def _follow_things(self) -> None:
        medium, carried = self._medium[0], self.carried
        for moving in list(self._moving):
            moving.read()
            if moving.thing is carried:
                self.row["goal"] = carried.position
            elif moving.has_landed(self._land, medium["water_level"], medium["gravity"], self._tick):
                self.forget(moving.thing)
