"""The running controller's tables."""

from oe.control.run.tuning import Tuning
from oe.core.world import Column, Component, boolean, integer, state, vector

RUNNERS = Component(  # One row for each creature.
    "runners",
    **{name: Column("A field of Tuning") for name in Tuning._fields},
    runs=boolean("Whether it ever leaves its walk"),
    always=boolean("Whether it was told to keep to its running gait, however slowly it goes"),
    gaits=Column("Its walk, its slow run and its fast run, as places in GAIT_NAMES", shape=(3,), dtype=int),
    least_duty=Column("In its slow run and in its fast one", shape=(2,)),
    flexes=Column("How much its back flexes in each, from 0 to 1", shape=(2,)),
    length=Column("The length of leg that sets its scale", "m"),
    heft=Column("The root of its slowest leg's inertia over its hip's strength", "s"),
    top_rate=Column("Of its slowest hip", "rad/s"),
    fastest_walk=Column("The most that its muscles' speed allows", "m/s"),
    gyration=vector("Its moments of inertia in pitch, roll and yaw, over its mass", "m2"),
    **state(
        fast=integer("0 in its slow run, and 1 in its fast one"),
        speed=Column("Ahead, eased", "m/s"),
        acceleration=Column("That it means to have: right, and ahead", "m/s2", (2,)),
        period=Column("Of its stride", "s"),
        strains=Column("Eased, in the order of the limits from SUPPORT to BALANCE", shape=(4,)),
        sag=Column("The share by which it pushes harder, for having run too low"),
        tilt=vector("Of the whole body from level and from its heading: pitch, roll and yaw", "rad"),
        pushed=Column("The acceleration that its legs last gave it, along and about its axes", shape=(6,)),
        last_tick=Column("The length of the tick before, or 0 at the start of a run", "s"),
        leap_from=Column("The phase at which its stride waits for it to come down", "strides"),
        leap_time=Column("How long that wait will be, or 0", "s"),
        leap_left=Column("How much of it is left", "s"),
        safe_speed=Column("For the ground and the solids ahead", "m/s"),
        swerve_to=Column("How far to the right of its course it should run, to pass a solid", "rad"),
        stumble=Column("From 0 to 1: how hard it is trying to catch itself"),
    ),
)
STRIDES = Component(  # One row for each row of the legs table.
    "strides",
    lands=Column("When it lands in the slow run and in the fast one", "strides", (2,)),
    share=Column("Of the weight that it bears, over a stride"),
    length=Column("From hip to tip, as straight as its joints go", "m"),
    sweep=Column("The length of leg that sets how far the body goes while it is down", "m"),
    sprawl=Column("From 0 for an upright leg to 1 for one that stands far out"),
    breaking=Column("The push that would break its weakest bone, in body weights on Earth"),
    **state(
        due=Column("The phase at which it next lands", "strides"),
        stance_time=Column("How long it stays down", "s"),
        lifted=vector("Where it left the ground: from the centre of mass, and its altitude", "m"),
        track=Column("Where it runs, to the right of the centre of mass", "m"),
        arm=vector("From the centre of mass to where it presses, in the runner's axes", "m"),
        force=vector("That the ground should give it now, over the body's mass, in those axes", "m/s2"),
        torsion=Column("The same about the upright", "m2/s2"),
        shift=Column("From its usual foothold to the planned one: right, and ahead", "m", (2,)),
        lean=Column("Of the push that spares its weak joints most: right, and ahead", shape=(2,)),
        bounce=Column("How far its hip is above its mean height as it lands", "m"),
        load=Column("The most that its present stance asks of a joint, as a share of what that can give"),
        miss=Column("How far it is from its path through the air, in leg lengths"),
    ),
)
EARLIER_POSES = Component("earlier_poses", pose=Column("Of each link, a tick ago", "m", (4, 4)))
