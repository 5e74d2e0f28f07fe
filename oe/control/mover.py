"""The tables that have one row for each moving creature, and `Mover`, which holds one creature's rows together."""

from typing import Any, NamedTuple

import numpy as np

from oe.control.walks import Gait
from oe.core.world import Column, Component, World, boolean, integer, reference, state, vector

# What a player, a mind or the autopilot asks for.
CONTROLS = Component(
    "controls",
    forward=Column("From -1, backwards, to 1"),
    sideways=Column("From -1, left, to 1"),
    turn=Column("From -1, right, to 1"),
    rise=Column("From -1, to dive or land, to 1, to jump, take off or climb"),
    effort=Column("From 0, a walk, to 1, a sprint"),
    manual=boolean("Whether the controllers are off, so that its motors follow the habits' `manual_rate`"),
    limp=boolean("Whether every muscle is slack"),
    bite=Column("1 to open the jaws and close the hands, or 0"),
    has_target=boolean("Whether eye sensors look at `target`. Otherwise they see the direction of steering"),
    target=vector("A point in the world", "m"),
)
# The controls as the nerves have passed them on so far. Controllers read these.
DELAYED = Component(
    "delayed",
    forward=Column("`forward`, a reaction time ago"),
    sideways=Column("`sideways`, a reaction time ago"),
    turn=Column("`turn`, a reaction time ago"),
    rise=Column("`rise`, a reaction time ago"),
)
# Constants, read from the body when it is rigged.
BUILDS = Component(
    "builds",
    sprint_scale=Column("Its sprinting speed, against that of a body with the usual share of muscle"),
    trunk=reference("links", "The link whose heading and tilt are the creature's"),
    first_link=reference("links", "The first of its links"),
    link_count=integer("How many links it has"),
    first_axis=reference("axes", "The first of its axes and of their habits"),
    axis_count=integer("How many axes it has"),
    first_leg=reference("legs", "The first of its legs and of their steps"),
    leg_count=integer("How many legs it has"),
    first_outline=reference("outline", "The first sphere of its outline"),
    outline_count=integer("How many spheres its outline has"),
    first_collider=reference("colliders", "The first of its colliders"),
    collider_count=integer("How many colliders it has"),
    first_obstacle=reference("obstacles", "The first of the rows that it has for obstacles"),
    first_oar=reference("oars", "The first of its oars"),
    oar_count=integer("How many oars it has"),
    first_bulk=reference("bulk", "The first of its rows of bulk"),
    bulk_count=integer("How many rows of bulk it has"),
    first_surface=reference("surfaces", "The first of its surfaces"),
    surface_count=integer("How many surfaces it has"),
    planar=boolean("Whether it is confined to its own upright plane"),
    turn_scale=Column("In each mode: how hard it turns, against the usual", shape=(4,)),
    amplitude_scale=Column("In each mode: how hard it jumps, sweeps its oars or flies, against the usual", shape=(4,)),
    winged=boolean("Whether it has a row in the flights table"),
    size=Column("The longest side of its box", "m"),
    length=Column("From nose to tail", "m"),
    area=Column("Of its flesh and fins, seen from the side or from above", "m2"),
    volume=Column("What it displaces, at rest", "m3"),
    buoyancy_range=Column("The share by which lungs or a swim bladder can change its volume"),
    beats_upwards=boolean("Whether its tail beats up and down, rather than from side to side"),
    swim_style=integer("PADDLING, WAVING, FLAPPING, KICKING or JETTING"),
    stroke_rate=Column("Its swimming strokes a second, in a sprint", "Hz"),
    crawl_rate=Column("Its crawling cycles a second, in a sprint", "Hz"),
    top_speed=Column("On foot, on Earth, as estimated from its legs", "m/s"),
    gaits=Column("Its walk and its sprint, each as the fields of a Gait", shape=(2, len(Gait._fields))),
    mass=Column("Of all its links", "kg"),
    hip_height=Column("Standing; a quarter of the body's length with no legs", "m"),
    leg_length=Column("The mean length of its legs, straightened", "m"),
    stride_length=Column("The length of leg that sets its rhythm", "m"),
    stride_share=Column("The share of the usual stride that its joints have room for"),
    leg_load=Column("The largest share of a hip's or knee's strength that walking on Earth asks for"),
    lies_low=boolean("Whether its belly is built to touch the ground"),
    sidles=boolean("Whether it goes better sideways"),
    stand_height=Column("Of the centre of mass, standing", "m"),
    footprint=Column("The farthest that a foot stands from the centre of mass", "m"),
    spread=Column("How far apart its farthest feet stand: across, and along", "m", (2,)),
    margin=Column("How far its balance may stray before it must step: right, and ahead", "m", (2,)),
    level=vector("The trunk's direction that points up when all feet are down, as they were sculpted"),
    long_axis=vector("The direction in which its trunk is longest, towards the head"),
    stance_up=vector("The trunk's direction that points up in its balanced stance"),
)
# Measured from the links' poses at every tick.
KINEMATICS = Component(
    "kinematics",
    centre=vector("The centre of mass", "m"),
    velocity=vector("Of the centre of mass", "m/s"),
    heading=Column("The way that forward takes it, anticlockwise from +Y", "rad"),
    up=vector("The build's `level` in the world, or on foot its `stance_up`"),
    ahead=vector("The way that it faces. With no legs, this and the next are means along the spine"),
    right=vector("The way that its right side faces"),
    spin=vector("The angular velocity of `up`, `ahead` and `right`", "rad/s"),
    height=Column("Of the centre of mass over the ground", "m"),
    wet=Column("The share of its volume that is under water"),
    updraught=Column("In flight: how fast the slope below makes the air rise", "m/s"),
    feels_fluid=boolean("Whether water or air pushes on it enough to count"),
    obstacle_count=integer("How many obstacles are near it"),
    ground_layers=Column(
        "Which height grids lie under it: that of the floor, and that of any roof", "", (2,), np.int32
    ),
    ground_cell=Column("The spacing of those grids", "m"),
    ground_middle=Column("The X and Y of their middle", "m", (2,)),
)
# What all the controllers share.
STATUS = Component(
    "status",
    **state(
        mode=integer("WALKING, CRAWLING, SWIMMING or FLYING"),
        mode_time=Column("Time in the present mode", "s"),
        phase=Column("Strides, strokes or wingbeats so far"),
        clock=Column("Time so far, in sqrt(h / g)"),
        jaw=Column("How far the jaws are open: `bite`, eased"),
        stepping=boolean("Whether feet may leave the ground"),
        running=boolean("Whether the running controller has its legs"),
        gait=integer("Its present gait on foot, as a place in GAIT_NAMES"),
        limit=integer("In a run, what holds its speed down most: NO_LIMIT, SUPPORT, SWING and so on"),
        taut=boolean("Whether the tendons of its legs are working as springs"),
        fallen=boolean("Whether it is down"),
        falls=integer("How many times it has gone down"),
        fall_kind=integer("How it last went down: NO_FALL, one of TIPPED_..., SANK or DRAGGED"),
        fall_link=reference("links", "If it DRAGGED: the link of its head or trunk that was on the ground"),
        take_off=integer("GROUNDED, LEAPING_UP, SPREADING or RUNNING_UP"),
        turn_rate=Column("What a full turn would give, in flight", "rad/s"),
        climb_rate=Column("What a full rise would give, in flight", "m/s"),
    ),
)
# The muscles' power and fatigue.
ENERGY = Component(
    "energy",
    **state(
        sustained=Column("The power that its muscles can give for long, with the oxygen that they get", "W"),
        reserve=Column("How full its store of energy for bursts is, up to 1"),
        throttle_limit=Column("The share of full throttle that the reserve allows"),
        stroke_scale=Column("The share of its usual swimming stroke rate that it can afford"),
        power=Column("The work that its motors are doing, not counting braking", "W"),
        work=Column("The integral of `power` so far", "J"),
        stored=Column("All the work that has gone into its legs' tendons", "J"),
        returned=Column("All the work that they have given back", "J"),
        exertion=Column("How many times its gentle share of strength each joint may use now, or 0 for all of it"),
    ),
)
# The memory of the controllers for swimming and crawling.
SWIM_STATE = Component(
    "swim_state",
    **state(
        throttle=Column("How hard it is swimming or crawling, eased"),
        steering=vector("How hard it is bending to pitch, roll and yaw, eased"),
        pitch_trim=Column("A slow shift of its pitch that holds its depth", "rad"),
        volume_change=Column("The share by which it has changed its volume"),
        rate=Column("Its strokes a second", "Hz"),
        reversing=boolean("Whether it is jetting backwards"),
        streamlined=Column("From 0 to 1: how far it has stretched out to swim, eased"),
        lean=Column("How far it has leant forwards to swim level. `up` and `ahead` are turned back by this", "rad"),
        buoyancy_shift=vector("How far it has moved its centre of buoyancy, in its own axes", "m"),
        short_of_air=boolean("Whether it has held its breath long enough, and has yet to get it back"),
        gasping=Column("From 0 to 1: how far it has raised its head to breathe, eased"),
    ),
)
# The memory of the walking controller.
WALK_STATE = Component(
    "walk_state",
    **state(
        planted=Column("A bit for each foot that it is standing still on", dtype=np.int64),
        jump_time=Column("0, or how far into a jump it is, in sqrt(h / g)"),
        landing_time=Column("How much longer a leaper takes to find its feet after a leap, in sqrt(h / g)"),
        leap_speed=Column("In a leaper's jump, once its tendons are wound: the most that it may leave at", "m/s"),
        effort=Column("`hurry`, eased. In water, `effort`"),
        hurry=Column("From 0 to 1: how far from its walk towards its fastest walk it should be"),
        cadence=Column("In a run: strides a second", "Hz"),
        racing=Column("From 0 at a walk to 1 in a fast run, eased. It sets how the body is carried"),
        bounding=Column("From 0 to 1: how much its back flexes with its stride, eased"),
        target_velocity=Column("The commanded velocity, eased: right, and ahead", "m/s", (2,)),
        turn_rate=Column("The commanded rate of turn, eased", "rad/s"),
        target_heading=Column("The heading to hold", "rad"),
        trim=Column("A slow shift of all footholds that cancels drift: right, and ahead", "m", (2,)),
        recovery=Column("1 when it has just got up, fading to 0. Meanwhile it steps wide and straightens gently"),
        sidling=Column("How far its body is turned anticlockwise from its heading, to go sideways", "rad"),
        rock_height=Column("How far the rocks under its feet raise it", "m"),
        lifting=Column(
            "How far it has raised its tail, belly, neck and free limbs: radians, or for the belly h", "", (4,)
        ),
        dragging=Column("For how long its head or chest has lately been on the ground", "s"),
        settled=Column("From 0 to 1: how far it has stopped adjusting its stance, and just holds its joints"),
        ground_speed=Column("Its speed over the ground, eased", "m/s"),
        pitch_error=Column("How far its nose is above where it should be", "rad"),
        caution=Column("From 0 to 1: how much it has slowed, for its balance or for a blocked foot"),
        roughness=Column("From 0 to 1: how high the rocks under and just ahead of its feet are, eased"),
        swerve=Column("How far to the right of its way it walks, to pass a solid", "rad"),
        straddle=Column("How much farther out than usual a biped stands each foot, on a slope", "m"),
    ),
)
# The memory of the controller that gets a fallen walker up.
GET_UP_STATE = Component(
    "get_up_state",
    **state(
        down_time=Column("How long it has been down", "s"),
        stage=integer("While it is down: ROLLING, GATHERING, CROUCHING or RISING"),
        stage_time=Column("Since that stage began, or since its roll last gained, in sqrt(h / g)"),
        roll_side=Column("1 if it is rolling as from its right side, -1 as from its left, or 0 if it has not chosen"),
        nearest_roll=Column("The least that it has had left to roll", "rad"),
        care=Column("From 0 to 1: how slowly it gathers its feet and crouches, in this try"),
        thrashing=boolean("Whether its last way of getting up failed, so that it must move before it tries again"),
        crouch_pitch=Column("How far its trunk is tipped forwards in that crouch", "rad"),
        crouch_searches=integer("How many times it has searched for a crouch to get up from"),
        random_state=Column("The state of the random generator by which it tries out poses", dtype=np.int64),
    ),
)
MOVER_TABLES = (CONTROLS, DELAYED, BUILDS, KINEMATICS, STATUS, ENERGY, SWIM_STATE, WALK_STATE, GET_UP_STATE)


class Mover(NamedTuple):
    """One creature's row of each of MOVER_TABLES. Python writes `mover.now["centre"]`, kernels `mover.now.centre`."""

    controls: Any
    delayed: Any
    build: Any
    now: Any
    status: Any
    energy: Any
    swim: Any
    walk: Any
    get_up: Any


class Movers(Mover):
    """The whole of each of MOVER_TABLES, for every creature in a World."""

    @staticmethod
    def from_world(world: World) -> "Movers":
        return Movers(*(world[table] for table in MOVER_TABLES))

    def of(self, entity: int) -> Mover:
        return Mover(*(table[entity] for table in self))

    def copy(self) -> "Movers":
        return Movers(*(table.copy() for table in self))

    def each(self) -> list[Mover]:
        return list(map(self.of, range(len(self.build))))


def mover_of(world: World, entity: int = 0) -> Mover:
    return Movers.from_world(world).of(entity)
