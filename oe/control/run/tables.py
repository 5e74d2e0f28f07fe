"""The running controller's tables."""

from oe.control.run.tuning import Tuning
from oe.core.world import Column, Component, boolean, integer, state, vector

RUNNERS = Component(  # One row for each creature.
    "runners",
    **{name: Column("A field of Tuning", shape=(6,) if name == "weights" else ()) for name in Tuning._fields},
    runs=boolean("Whether it ever leaves its walk"),
    always=boolean("Whether it was told to keep to its running gait, however slowly it goes"),
    gaits=Column("Its walk, its slow run and its fast run, as places in GAIT_NAMES", shape=(3,), dtype=int),
    least_duty=Column("In its slow run and in its fast one", shape=(2,)),
    flexes=Column("How much its back flexes in each, from 0 to 1", shape=(2,)),
    length=Column("The length of leg that sets its scale", "m"),
    heaving=Column("The part of a swing's time that its slowest leg's inertia and muscle set", "s"),
    fastest_walk=Column("The most that its muscles' speed allows", "m/s"),
    stoop=Column("How far an upright trunk leans forwards at speed", "rad"),
    gyration=vector("Its moments of inertia in pitch, roll and yaw, over its mass", "m2"),
    **state(
        fast=integer("0 in its slow run, and 1 in its fast one"),
        speed=Column("Ahead, eased", "m/s"),
        gaining=Column("The acceleration that it means to have: right, and ahead", "m/s2", (2,)),
        period=Column("Of its stride", "s"),
        strains=Column("How near it is to each limit from SUPPORT to BALANCE, where 1 is at it", shape=(4,)),
        sag=Column("The share by which it pushes harder, for having run too low"),
        thrust=Column("How far it tips each push forwards, to make up for the speed that its landings lose"),
        nod=Column("How far it pitches nose up, so that front and hind legs are equally stretched", "rad"),
        bias=vector("The integral of its error in tilt, which it leans against", "rad"),
        cycling=Column("The part of its pitching momentum that only turns its legs round, as a spin", "rad/s"),
        tilt=vector("Of the whole body from level and from its heading: pitch, roll and yaw", "rad"),
        pushed=Column("The acceleration that its legs were last asked for, along and about its axes", shape=(6,)),
        last_tick=Column("The length of the tick before, or 0 at the start of a run", "s"),
        leap_from=Column("The phase at which its leap begins", "strides"),
        leap_time=Column("How long the leap lasts, or 0 if there is none", "s"),
        leap_left=Column("How much of it is left", "s"),
        safe_speed=Column("For the ground and the solids ahead", "m/s"),
        swerve_to=Column("How far to the right of its course it should run, to pass a solid", "rad"),
    ),
)
STRIDES = Component(  # One row for each row of the legs table.
    "strides",
    lands=Column("When it lands in the slow run and in the fast one", "strides", (2,)),
    share=Column("Of the weight that it bears, over a stride"),
    length=Column("From hip to tip, as straight as its joints go", "m"),
    sweep=Column("The length of leg that sets how far the body goes while it is down", "m"),
    home=Column("The middle of its stance, from the centre of mass: right, and ahead", "m", (2,)),
    breaking=Column("The push that would break its weakest bone, in body weights on Earth"),
    **state(
        due=Column("The phase at which it next lands", "strides"),
        stance_time=Column("How long it stays down", "s"),
        lifted=vector("Where it left the ground: from the centre of mass, and its altitude", "m"),
        rising=Column("How fast the tip would rise if the leg were rigid", "m/s"),
        arm=vector("From the centre of mass to where it presses, in the runner's axes", "m"),
        force=vector("That the ground should give it now, over the body's mass, in those axes", "m/s2"),
        torsion=Column("The same about the upright", "m2/s2"),
        shift=Column("From its usual foothold to the planned one: right, and ahead", "m", (2,)),
        bounce=Column("How far its hip is above its mean height as it lands", "m"),
        load=Column("The most that its last stance asked of a joint, as a share of what that could give"),
        miss=Column("How far it is from its path through the air, in leg lengths"),
    ),
)
EARLIER_POSES = Component("earlier_poses", pose=Column("Of each link, a tick ago", "m", (4, 4)))
