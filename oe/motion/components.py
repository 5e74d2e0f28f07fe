"""The tables that controllers read and write."""

from oe.ecs.world import Column, Component, boolean, integer, reference, vector
from oe.motion.gaits import Gait
from oe.motion.righting import Beat, Rise

TAIL, BACK, NECK = 1, 2, 3

WALKERS = Component(
    "walkers",
    # The controls. A player's keys and the autopilot write the same ones.
    forward=Column("From -1, backwards, to 1"),
    sideways=Column("From -1, left, to 1"),
    turn=Column("From -1, right, to 1"),
    effort=Column("From 0, a walk, to 1, a sprint"),
    bite=Column("1 to open the jaws and close the hands, or 0"),
    # Fixed by the body.
    trunk=reference("links", "The link whose heading and tilt are the creature's"),
    first_link=reference("links", "The first of its links"),
    link_count=integer("How many links it has"),
    first_axis=reference("axes", "The first of its axes and of their habits"),
    axis_count=integer("How many axes it has"),
    first_leg=reference("legs", "The first of its legs and of their steps"),
    leg_count=integer("How many legs it has"),
    gaits=Column("Its walk and its sprint, each as the fields of a Gait", shape=(2, len(Gait._fields))),
    rolls=Column("The Beats of its rolls from its side and from its back", shape=(2, 3, len(Beat._fields))),
    rise=Column("How it stands up, as the fields of a Rise", shape=(len(Rise._fields),)),
    mass=Column("Of all its links", "kg"),
    hip_height=Column("Standing; a quarter of the body's length with no legs", "m"),
    leg_length=Column("The mean, straightened", "m"),
    stand_height=Column("Of the centre of mass, standing", "m"),
    footprint=Column("The farthest that a foot stands from the centre of mass", "m"),
    margin=Column("How far its balance may stray before it must step: right, and ahead", "m", (2,)),
    level=vector("The trunk's direction that points up when all feet are down"),
    # Sensed.
    centre=vector("Now: the centre of mass", "m"),
    velocity=vector("Now: of the centre of mass", "m/s"),
    heading=Column("Now: anticlockwise from +Y", "rad"),
    up=vector("Now: `level` in the world"),
    power=Column("Now: the work that its motors are doing, not counting braking", "W"),
    work=Column("The sum of that so far", "J"),
    # The controller's memory.
    phase=Column("Strides so far"),
    clock=Column("Time so far, in sqrt(h / g)"),
    biting=Column("`bite`, eased"),
    pace=Column("The effort that it has worked up to"),
    wanted=Column("The velocity that it has worked up to: right, and ahead", "m/s", (2,)),
    turning=Column("The rate of turn that it has worked up to", "rad/s"),
    facing=Column("The heading that it means to have", "rad"),
    trim=Column("A slow shift of all footholds that cancels drift: right, and ahead", "m", (2,)),
    splay=Column("How much wider than usual it steps, just after getting up", "m"),
    stepping=boolean("Whether feet may leave the ground"),
    fallen=boolean("Whether it is down"),
    falls=integer("How many times it has gone down"),
    struggle=Column("How long it has been down", "s"),
    roll_side=Column("While it is down: 1 if its right side is the lower, -1 if its left"),
    rising=Column("While it is down: how long it has been on its belly, pushing up", "s"),
)
STEPS = Component(  # One row for each row of the legs table.
    "steps",
    neutral=Column("Where the tip stands at rest, from the centre of mass: right, and ahead", "m", (2,)),
    swinging=boolean("Whether the foot is in the air"),
    lifted=Column("Where the tip left the ground, from the centre of mass, in the world's X and Y", "m", (2,)),
)
HABITS = Component(  # One row for each row of the axes table.
    "habits",
    rest=Column("The angle that it returns to when it is free", "rad"),
    low=Column("The lowest angle that the controller asks for", "rad"),
    high=Column("The highest", "rad"),
    steer=Column("How far it bends into a full turn", "rad"),
    sway=Column("How far it swings with the stride", "rad"),
    delay=Column("How far that swing lags the stride", "strides"),
    wave=Column("How far it swings in a tail's own rhythm", "rad"),
    wave_rate=Column("That rhythm, in radians for each sqrt(h / g)"),
    snap=Column("An odd power of that swing: 1 is smooth, and more is a sudden lash"),
    driven=Column("How much of that swing needs the throttle, from 0 to 1"),
    counter=Column("How far it turns for each radian that the trunk tips the same way"),
    gape=Column("How far it turns in a bite", "rad"),
    braced=Column("While the creature stands: the angle that it would have if its motor never gave", "rad"),
    stretch=integer("Where it is on the spine: TAIL, BACK, or NECK, which takes in the head. 0 elsewhere"),
)
