"""The tables of a grown body. Places are in the creature's rest pose: Z up, facing +Y."""

from oe.ecs.world import Column, Component, boolean, integer, reference, vector

MAX_LEG_AXES = 12

_PART = {
    "part": integer("The id of the blueprint part that grew it"),
    "copy": integer("Which of that part's copies it belongs to"),
    "side": integer("1 on the right, -1 on the left, 0 on the centre plane"),
}
_FRAME = Column("Its X, Y and Z axes as columns; Y runs along it", shape=(3, 3))

BODIES = Component(
    "bodies",
    low=vector("The lowest corner of the bounding box", "m"),
    high=vector("The highest corner", "m"),
    bilateral=boolean("Whether its left is the exact mirror image of its right, row for row"),
    volume=Column("Of all flesh, with overlaps counted once", "m3"),
    mass=Column("Of the whole body", "kg"),
    centre=vector("The centre of mass", "m"),
    hip_height=Column("The mean height of the hips over the soles; 0 with no legs", "m"),
    trunk=reference("links", "The link that carries the body's middle"),
)
BONES = Component(
    "bones",
    **_PART,
    parent=reference("bones", "The bone that it hangs from, always an earlier row"),
    role=integer("A sketch.Role"),
    start=vector("Where its joint is", "m"),
    frame=_FRAME,
    length=Column("Along Y", "m"),
    belly=vector("The way its pale skin faces; shorter is less pale"),
    along=Column("How far its start is from the tail, through the skeleton", "m"),
    grasps=boolean("Whether it is a palm whose digits close"),
    gape=Column("For a jaw: how far it turns about X when the mouth opens", "rad"),
    wag=integer("0, or one more than its tail's place in TAIL_MOTIONS"),
    wag_at=Column("From 0 at the root of its tail to 1 at the tip"),
    friction=Column("Against the ground"),
    fold=Column("How far it turns about its Z when its wing is furled or its hand is closed", "rad"),
    mass=Column("Of its flesh", "kg"),
    volume=Column("Of its flesh", "m3"),
    centre=vector("Its centre of mass", "m"),
    spread=vector("The variance of its mass along each of the creature's axes", "m2"),
    link=reference("links", "The link that carries it"),
    partner=reference("links", "The neighbouring link that it leans towards, so that resampled chains curve"),
    lean=Column("The partner's share of its motion, up to a half"),
)
JOINTS = Component(
    "joints",
    **_PART,
    owner=integer("The id of the part that holds its ranges"),
    number=integer("Its number within an E system, or 0"),
    bone=reference("bones", "The bone that it turns, if one has been put on it"),
    start=vector("The pivot", "m"),
    frame=_FRAME,
    spans=Column("The low and high stop about X, Y and Z", "rad", (3, 2)),
    stiffness=Column("From -1, floppy, to 1, rigid. The spans already follow it"),
    mirrored=boolean("Whether it is a mirror image, whose stops about X and Y are swapped"),
)
LOBES = Component(
    "lobes",
    **_PART,
    parent=reference("lobes", "The only lobe that it is filleted into, always an earlier row"),
    blend=Column("The fillet's size", "m"),
    seam=boolean("Whether a dark line marks where it meets its parent, as at a mouth"),
    shell=integer("A sketch.Shell"),
)
CONES = Component(
    "cones",
    **_PART,
    bone=reference("bones", "The bone that moves it"),
    lobe=reference("lobes", "The lobe that it is in. A lobe's cones are adjacent"),
    start=vector("The centre of its first sphere", "m"),
    frame=_FRAME,
    length=Column("Between the spheres' centres", "m"),
    radii=Column("Of the two spheres", "m", (2,)),
    squash=Column("Its scale along X and Z", shape=(2,)),
    warp=Column("How egg-shaped, square, twisted and flared it is, as in `geometry.cones`", shape=(4,)),
    density=Column("Of its tissue", "kg/m3"),
)
PADS = Component(
    "pads",
    bone=reference("bones", "The foot that it is under"),
    start=vector("The sphere's centre", "m"),
    radius=Column("Of the sphere", "m"),
)
FITTINGS = Component(
    "fittings",
    **_PART,
    bone=reference("bones", "The bone that moves it"),
    shape=integer("A sketch.Shape"),
    start=vector("The shape's origin", "m"),
    frame=_FRAME,
    size=vector("The shape's scale along each axis of the frame", "m"),
    bend=vector("How far its tip is bent aside", "m"),
    colour=vector("Red, green and blue, sRGB from 0 to 1"),
    inner=boolean("Whether it is part of the drawn skeleton"),
    form=vector("Numbers that vary the shape, as sketch.Shape says"),
)
WEBS = Component(
    "webs",
    **_PART,
    bone=reference("bones", "The bone that moves its first ray"),
    other=reference("bones", "The bone that moves its second"),
    corners=Column("The first ray's root and tip, then the second's", "m", (4, 3)),
    normal=vector("Out of its upper face"),
    kind=integer("A sketch.Web"),
    colours=Column("At its root and at its edge, as sRGB", shape=(2, 3)),
    lifts=boolean("Whether it counts as a surface, rather than lying over one"),
)
SURFACES = Component(  # Flat strips that give lift and drag, in air and water alike.
    "surfaces",
    bone=reference("bones", "The bone that moves it"),
    link=reference("links", "That bone's link"),
    centre=vector("Where its force acts: a quarter of the way back from its front edge", "m"),
    normal=vector("Out of its upper face"),
    area=Column("Of one face", "m2"),
    flapped=boolean("Whether it is part of a wing that beats, whose forces are worked out with the wing"),
    chord=Column("From front to back", "m"),
    aspect=Column("The aspect ratio of the wing or fin that it is part of"),
)
LEGS = Component(
    "legs",
    side=integer("1 on the right, -1 on the left, 0 on the centre plane"),
    rank=integer("Its place from the front among the legs of its side"),
    root=reference("bones", "Its first bone"),
    last=reference("bones", "Its last bone above the foot"),
    foot=reference("bones", "Its foot, if it has one"),
    hip=vector("Where it starts", "m"),
    tip=vector("Its ankle, or the centre of its rounded end", "m"),
    sole=Column("From the tip down to the ground", "m"),
    support=vector("The middle of the patch that it stands on", "m"),
    reach=Column("From hip to tip, straightened", "m"),
    tip_link=reference("links", "The link that holds the tip"),
    foot_link=reference("links", "The foot's own link, if its ankle moves"),
    axes=reference("axes", "The axes from hip to toe", (MAX_LEG_AXES,)),
    limb_axes=integer("How many of those move the tip"),
    ankle_axes=integer("How many more turn the foot"),
)

# The physics rig. At rest every link is unrotated, so its axes are the creature's.
LINKS = Component(
    "links",
    parent=reference("links", "The link that it is jointed to"),
    bone=reference("bones", "Its first bone"),
    role=integer("That bone's sketch.Role"),
    stiffness=Column("Of its joint, from -1 to 1"),
    friction=Column("Against the ground"),
    glide=Column("The share of that friction that it has lengthwise. Below 1 on a crawler's belly"),
    mass=Column("As simulated, after evening out extremes", "kg"),
    inertia=vector("About each axis through its centre", "kg m2"),
    centre=vector("Its centre of mass", "m"),
    along=vector("The mean direction of its bones"),
    pivot=vector("Its joint with its parent", "m"),
    frame=Column("That joint's X, Y and Z axes as columns", shape=(3, 3)),
    spans=Column("That joint's low and high stop about each axis", "rad", (3, 2)),
    pose=Column("Now: its axes as rows 0 to 2, and its centre in the world as row 3", "m", (4, 4)),
    velocity=vector("Now, while it is buffeted: of its centre", "m/s"),
    spin=vector("Now, while it is buffeted", "rad/s"),
    force=vector("Now: of water and air, at its centre", "N"),
    torque=vector("Now: of water and air", "N m"),
    carried=Column("Now: the added mass of the water that moves with it", "kg"),
    furl=Column("Now, for a wing: from 0, spread, to 1, folded away"),
)
AXES = Component(
    "axes",
    link=reference("links", "The link that it turns. A link's axes are adjacent"),
    number=integer("0, 1 or 2 for X, Y or Z. A joint turns about X, then Y, then Z"),
    low=Column("The low stop", "rad"),
    high=Column("The high stop", "rad"),
    strength=Column("The most torque that its motor gives", "N m"),
    angle=Column("Now: from the rest pose", "rad"),
    direction=vector("Now: the axis in the world"),
    pivot=vector("Now: the joint in the world", "m"),
    rate=Column("Now: how fast it is turning", "rad/s"),
    command=Column("Now: the rate that its motor is asked for", "rad/s"),
    tone=Column("Now: the share of its strength that it may use"),
    spring=Column("Now: braking work that its tendons hold, to give back", "J"),
    impulse=Column("Now: what its motor gave in the last step", "N m s"),
)
COLLIDERS = Component(
    "colliders",
    link=reference("links", "The link that it is fixed to"),
    ends=Column("The centres of the two spheres whose hull it is", "m", (2, 3)),
    radii=Column("Of those spheres", "m", (2,)),
)
BULK = Component(
    "bulk",
    link=reference("links", "The link that it is on. A link's rows are adjacent"),
    centre=vector("Where drag and buoyancy act", "m"),
    frame=_FRAME,
    areas=vector("Seen along X, of all its skin, and seen along Z", "m2"),
    form=Column("Its lengthwise drag coefficient on that skin, besides friction"),
    half_size=vector("Along each axis of the frame", "m"),
    volume=Column("What it displaces", "m3"),
)
