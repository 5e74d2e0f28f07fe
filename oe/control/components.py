"""The controllers' tables of legs, joints, wings and actuators. Those with a row for each creature are in `mover`."""

import numpy as np

from oe.blueprint.movement import MOST_KEYS
from oe.body.components import MAX_LEG_AXES
from oe.control.flight_gains import STROKES, Piloting, Stroke
from oe.core.world import Column, Component, boolean, integer, reference, state, vector

TAIL, BACK, NECK, FREE_LIMB = 1, 2, 3, 4
WALKING, CRAWLING, SWIMMING, FLYING = range(4)
GRIPPING = 4  # The mode of a body that is climbing, hanging or reaching. Only `oe.control.grip` starts and ends it.
PADDLING, WAVING, FLAPPING, KICKING, JETTING = range(5)  # What chiefly drives a swimmer.
GROUNDED, LEAPING_UP, SPREADING, RUNNING_UP = range(4)  # The stages of a take-off. The first is none.
NO_FALL, TIPPED_FORWARDS, TIPPED_BACKWARDS, TIPPED_SIDEWAYS, SANK, DRAGGED = range(6)  # How a walker went down.
ROLLING, GATHERING, CROUCHING, RISING = range(4)  # The stages of getting up.
NO_LIMIT, SUPPORT, SWING, BONE, BALANCE, BREATH, GROUND = range(7)  # What keeps a runner from going faster.
FASTEST_JOINT = 6.0  # rad/s, in sqrt(g / h), or for a wing in WING_TEMPO times its wingbeat
WING_TEMPO = 3.0
RUNNING_QUICKNESS = 3.0  # A runner's joints may turn, and drift back to rest, this many times as fast as a walker's.
RESTED = 0.85  # The least reserve with which a heavy flyer begins a run-up.
WADING, AFLOAT = 1.15, 1.3  # In standing heights of water: a swimmer wades below one, a wader swims past the other.
MOST_FACES = 60  # of a convex solid with 32 corners
NOISE_SAMPLES, NODE_MEMORY = 512, 128
STRIPS, STROKE_FIELDS, REMEMBERED_TICKS = 3, len(Stroke._fields), 256

STEPS = Component(  # One row for each row of the legs table.
    "steps",
    girdle=reference("links", "The link of the spine that the leg hangs from"),
    neutral=Column("Where the tip stands at rest, from the centre of mass: right, and ahead", "m", (2,)),
    mark=vector("The point over that place, level with the hip, as the girdle carries it", "m"),
    hip_offset=vector("From the centre of mass to the hip, standing: right, ahead and up", "m"),
    longest=Column("From hip to tip, as straight as its joints go. Infinite if it sprawls, and can just draw in", "m"),
    heel=vector("From the tip to the centre of the foot's rear pad", "m"),
    toe=vector("From the tip to the middle of the foot's front pads", "m"),
    pads=Column("The radii of the heel's and the toe's pads", "m", (2,)),
    rolls=boolean("Whether the foot rolls from heel to toe"),
    offset=Column("Its place in the stride", "strides"),
    rank=integer("How many times the gait's lag is added to `offset`"),
    tendon_capacity=Column("The most energy that the leg's tendons hold", "J"),
    **state(
        spring=Column("The energy that they hold", "J"),
        driving=Column("The work of those of its joints that drove, in the last tick of a run", "J"),
        braking=Column("The work that the others absorbed", "J"),
        stretching=Column("The part of `braking` that could go into tendons", "J"),
        station=Column("`neutral`, as the bend of the back has moved it", "m", (2,)),
        carried=vector("How fast the bending back moves the tip", "m/s"),
        tip=vector("The leg's tip, in the world", "m"),
        hip=vector("The leg's hip, in the world", "m"),
        altitude=Column("Of the foot's lowest pad over the ground", "m"),
        clearance=Column("Of the foot's lowest pad over the ground, or over a rock beneath it", "m"),
        swinging=boolean("Whether the foot is in the air"),
        progress=Column("From 0 to 1, through its time in the air or on the ground"),
        lifted=Column("Where the tip left the ground, from the centre of mass, in the world's X and Y", "m", (2,)),
        landing=Column("Where it will come down, in the same way", "m", (2,)),
        dodge=Column("How far it has moved that foothold along its way, to miss the edge of a rock", "m"),
        foothold=Column("The height at which it will land", "m"),
        left_from=Column("How far over the ground the rock that it left is, or 0", "m"),
        lands_on=Column("How far over the ground the rock that it will land on is, or 0", "m"),
        hurdle=Column("The height of the highest rock that it has still to clear", "m"),
        blocked=boolean("Whether a rock is just ahead of the foot, and higher"),
        perch=Column("The height of the rock under it. In the air, this goes from `left_from` to `lands_on`", "m"),
    ),
)
OUTLINE = Component(  # Spheres that stand for a walker's head, trunk, tail and the limbs that it does not walk on.
    "outline",
    link=reference("links", "The link that carries it"),
    point=vector("Its centre", "m"),
    radius=Column("Of the sphere", "m"),
    stretch=integer("TAIL, BACK, NECK or FREE_LIMB"),
    margin=Column("How far it tries to keep from the ground", "m"),
)
OBSTACLES = Component(  # The solids near a walker, which its feet step over or onto.
    "obstacles",
    centre=vector("In the world", "m"),
    radius=Column("Of a sphere round it", "m"),
    top=Column("The height of its highest corner", "m"),
    bottom=Column("The height of its lowest corner", "m"),
    girth=Column("The radius of an upright cylinder round it", "m"),
    face_count=integer("How many faces it has"),
    faces=Column("Each one's outward normal, and its distance from the centre", "m", (MOST_FACES, 4)),
)
HABITS = Component(  # One row for each row of the axes table.
    "habits",
    rest=Column("The angle that it returns to when it is free", "rad"),
    stance=Column("The angle that it returns to while the creature is on foot", "rad"),
    raises=Column("In a neck or tail: 1 if a positive angle raises it, or -1 if it lowers it"),
    lifts=Column("At the root of an arm or trunk that hangs low: its share of the turn that lifts the limb"),
    steadies=Column("In a neck: the share of the trunk's rocking that it cancels, to keep the head steady"),
    low=Column("The lowest angle that the controller asks for", "rad"),
    high=Column("The highest angle that the controller asks for", "rad"),
    steer=Column("How far it bends into a full turn", "rad"),
    sway=Column("How far it swings with the stride", "rad"),
    delay=Column("How far that swing lags the stride", "strides"),
    running=Column("How far it is turned from its stance in a fast run", "rad"),
    pump=Column("How far it swings in a run with alternate legs, and how far that lags, in strides", "rad", (2,)),
    flex=Column("The same in a gallop, a bound or a hop", "rad", (2,)),
    wave=Column("How far it swings in a tail's own rhythm", "rad"),
    wave_rate=Column("The rate of `wave`, in radians for each sqrt(h / g)"),
    snap=Column("An odd power that shapes `wave`: 1 is smooth, and more is a sudden lash"),
    driven=Column("How much of `wave` needs the throttle, from 0 to 1"),
    counter=Column("How far it turns for each radian that the trunk tips the same way"),
    gape=Column("How far it turns in a bite", "rad"),
    straight=Column("The angle at which it swims and crawls", "rad"),
    streamlined=Column("The angle at which it flies", "rad"),
    stroke=Column("How far it swings in swimming, and how far that lags, in cycles", "rad", (2,)),
    slither=Column("How far it swings in crawling, and how far that lags, in cycles", "rad", (2,)),
    rudder=vector("How far it turns to pitch, roll and yaw the body in water", "rad"),
    drapes=Column("How far it bends for each radian that the ground curves under it"),
    draped=Column("Now: how far it has bent to follow the ground", "rad"),
    twin=reference("axes", "Its mirror image, which is itself in a central joint"),
    twin_sign=Column("1 or -1: from its angle to its twin's, in a symmetric pose"),
    crouch=Column("Its angle in the best crouch that the creature has found", "rad"),
    aim=Column("While the creature is down: its angle in the best pose that it has found", "rad"),
    braced=Column("While the creature stands: the angle that it would have if its motor never gave", "rad"),
    manual_rate=Column("With the controllers off: the rate that its motor is asked for", "rad/s"),
    stretch=integer("Where it is on the spine: TAIL, BACK, or NECK, which takes in the head. 0 elsewhere"),
)
OARS = Component(  # Limbs and tentacles, as they row in water or haul the body over land.
    "oars",
    base=reference("links", "The link that it hangs from"),
    root=vector("Where it starts", "m"),
    tip_link=reference("links", "The link that holds its tip"),
    tip=vector("The point that it moves", "m"),
    grip=vector("Where that point grips the ground", "m"),
    reach=Column("From root to tip, straightened", "m"),
    lag=Column("Of its stroke", "cycles"),
    rudder=Column("How far it swings in a full turn as it trails, against its length"),
    kicks=boolean("Whether it kicks straight back, as a frog's hind leg does"),
    axes=reference("axes", "The axes from root to tip", (MAX_LEG_AXES,)),
    limb_axes=integer("How many there are"),
)
WINGS = Component(
    "wings",
    link=reference("links", "Its own link"),
    axes=reference("axes", "Those that flap, sweep and twist it, if it has them", (3,)),
    signs=vector("From each of those angles to its motor's. They count upwards, forwards and nose up"),
    stops=Column("The lowest and highest of each angle", "rad", (3, 2)),
    shoulder=vector("From the body's centre of mass", "m"),
    outward=vector("Along its span, at rest"),
    forward=vector("Towards its front edge"),
    upward=vector("Out of its upper face"),
    level=Column("The flap at which it is level", "rad"),
    balance=Column("The sweep that puts its share of the lift over the weight", "rad"),
    strips=Column("Each strip's place outwards and forwards, and its area", "m, m, m2", (STRIPS, 3)),
    radius=Column("Of gyration of its area", "m"),
    chord=Column("Its mean chord", "m"),
    aspect=Column("Its aspect ratio"),
    fold=Column("How far it furls in a full upstroke, which depends on its elbow and wrist"),
    **state(
        stroke=Column("How it beats, as the fields of a Stroke", "rad", (STROKE_FIELDS,)),
        slopes=Column("The Jacobian of its mean force and torque, by the fields of `stroke`", "", (STROKE_FIELDS, 6)),
        costs=Column("The slope of its mean power, by the same", "W/rad", (STROKE_FIELDS,)),
    ),
)
FLIGHTS = Component(  # One row for each creature with wings that beat.
    "flights",
    first_wing=reference("wings", "The first of its wings"),
    wing_count=integer("How many wings it has"),
    area=Column("Of those wings", "m2"),
    span=Column("From tip to tip", "m"),
    radius=Column("Their mean radius of gyration", "m"),
    wingbeat=Column("Its cruising wingbeat on Earth", "Hz"),
    buzzes=boolean("Whether it beats too fast to follow, so that its wings' force is the mean over a stroke"),
    tail_length=Column("From its centre of mass back to the end of its flesh", "m"),
    power=Column("What its wings' muscles can give for long", "W"),
    inertia=vector("Of the whole body, with its wings spread", "kg m2"),
    gains=Column("The fields of a Piloting", shape=(len(Piloting._fields),)),
    strokes=Column("Its usual Strokes, as the rows of `flight_gains.STROKES`", "rad", (len(STROKES), STROKE_FIELDS)),
    **state(
        rate=Column("Its wingbeat", "Hz"),
        attitude=Column("The ways that its right and its front face, over a beat", shape=(2, 3)),
        cruise=Column("The speed at which its wings carry it easily", "m/s"),
        slowness=Column("From 0 at the cruising speed to 1 in a hover"),
        gliding=Column("From 0, flapping, to 1, with its wings held still"),
        quickening=Column("How many times faster, and so shallower, it beats to keep its balance in dense air"),
        resting=boolean("Whether it is gliding to get its breath back"),
        heaviness=Column("From 0, if it can afford to climb from a hover, to 1, if it must gather speed first"),
        stopping=boolean("Whether it is running to a stop, after a landing or a run-up that it gave up"),
        stride=Column("Strides of its run-up so far"),
        altitude=Column("Of its feet over the ground or a perch, or of its middle over the water", "m"),
        over_water=boolean("Whether it is over water that is too deep to stand in"),
        ground_effect=Column("The share of its downwash that the ground or the water stops"),
        wing_room=Column("How far below level its wings can beat without striking the ground or the water", "rad"),
        speed_trim=Column("The forward acceleration that it adds, to cancel a steady lack of speed", "m/s2"),
        waiting_to_land=boolean("Whether it is asked to land, and must first get back the breath for a flare"),
        streamlining=Column("From 0 to 1: how far it has stretched out its neck"),
        needed_climb=Column("The least that clears the ground ahead", "m/s"),
        has_perch=boolean("Whether it is coming down onto a solid, from which its altitude is then measured"),
        perch=vector("From its centre to the middle of that solid, on the level, or zero", "m"),
        opened=Column("From 0, with its wings folded away, to 1"),
        lift=vector("Its wings' force, over about a beat", "N"),
        downwash=vector("Of the air that they drive down, in slow flight", "m/s"),
        expected=Column("The force and torque that their stroke should give, in the body's axes", shape=(6,)),
        disturbance=Column("The estimated force and torque that the stroke does not explain", shape=(6,)),
        ticks=integer("How many ticks it has flown"),
        memory=Column("Running sums of its motion, for means over a wingbeat", shape=(REMEMBERED_TICKS, 6, 3)),
    ),
)
ACTUATORS = Component(
    "actuators",
    number=integer("Its id in the blueprint"),
    axis=reference("axes", "The axis that it takes over"),
    stiffness=Column("Its spring", "N m/rad"),
    damping=Column("Its damper", "N m s/rad"),
    cycle=Column("Of its keys", "s"),
    smooth=boolean("Whether it eases from key to key"),
    driven=boolean("Whether its cycle follows the throttle"),
    steer=Column("How far a full turn shifts its target", "rad"),
    keys=Column("The time and angle of each of its usual keys, and of those it switches to", shape=(2, MOST_KEYS, 2)),
    counts=Column("How many there are of each", shape=(2,), dtype=np.int32),
    noise=Column("One period of its noise", "rad", (NOISE_SAMPLES,)),
    noise_rate=Column("Samples of `noise` a second"),
    sensor=reference("nodes", "The reading that shifts or switches it"),
    shift=Column("How far a reading of 1 shifts its target", "rad"),
    threshold=Column("Above this reading it switches"),
    node=reference("nodes", "Its output of the network"),
    time=Column("Now: how far its cycle has run in all", "s"),
    switched=boolean("Now: whether it is on its other keys"),
    target=Column("Now: the angle that it pulls towards, as the joint's ranges count it", "rad"),
    rate=Column("Now: how fast its axis turned at the last tick", "rad/s"),
)
NODES = Component(  # Of a sensor network: the bias, each sensor, each hidden node, and each actuator.
    "nodes",
    summed=boolean("Whether its value comes from wires"),
    slot=Column("The time between two values in its memory", "s"),
    **state(
        total=Column("The sum of its wires' signals"),
        value=Column("From -1 to 1"),
        memory=Column("Its latest values, in a ring", shape=(NODE_MEMORY,)),
    ),
)
WIRES = Component(
    "wires",
    source=reference("nodes", "Where its signal comes from"),
    target=reference("nodes", "Where it goes"),
    weight=Column("What the signal is multiplied by"),
    delay=Column("How long the signal takes", "s"),
    signal=Column("Now: the weighted signal that arrives"),
)
