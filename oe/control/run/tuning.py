"""The numbers of the running controller that depend on how many legs a body has, or that training may change.

They are in units of the body's own size, so that one set serves any body: L is leg length and w = sqrt(g / L).
They were found by changing one at a time, on random and messy bodies with seeds from 10,000 up.
"""

from typing import NamedTuple


class Tuning(NamedTuple):
    # The stride.
    contact: float  # how far the body goes while a foot is down, in L
    longest: float  # the longest that a foot is down, against its time in the air
    swing: float  # a foot's time in the air, against what its leg's weight and strength call for
    retraction: float  # the share of the body's speed with which a foot moves back as it lands
    stretch: float  # the share of its length to which a leg is stretched as it lands
    width: float  # of the track, against its width at rest
    ahead: float  # where the feet centre, ahead of their places, in L
    # The planner. Its weights are for errors in speed sideways and ahead, height, pitch, roll and yaw.
    horizon: float  # how far ahead it plans, in strides
    weights: tuple[float, float, float, float, float, float]
    placing: float  # how readily it moves a foothold forwards or back, rather than push differently
    aim: float  # how far above the centre of mass a leg's push points, in L
    aim_out: float  # and how far out, against the foot
    # The trunk.
    follow: float  # how much of the ground's slope it takes on
    lean: float  # how much it leans into a turn, against a cyclist
    righting: float  # how fast planted legs turn it upright, in w
    # A planted leg.
    damping: float  # of its hip and knees, in M L^2 w
    ankle_damping: float
    tiptoe: float  # how far its foot is tipped as it leaves, in radians
    toe_push: float  # how far along its foot the push has moved by then, up to 1
    # The pace.
    acceleration: float  # the greatest, in g
    cornering: float  # the same sideways
    turn: float  # the fastest turn, in w
    most_upset: float  # how far it lets itself tip or sink before it slows, in radians or L
    relaxing: float  # the time of a swing in a slow run, against that in a fast one
    boldness: float = 1.0  # how near it goes to the limits of its legs and its balance, against the usual
    daring: float = 1.0  # how fast it takes slopes and bumps, against the usual


# fmt: off
MANY_LEGS = Tuning(
    contact=0.95, longest=0.7, swing=1.5, retraction=0.95, stretch=0.955, width=0.85, ahead=-0.02,
    horizon=1.05, weights=(12, 9, 100, 165, 350, 12), placing=0.03, aim=0.42, aim_out=0.9,
    follow=0.85, lean=0.8, righting=0.7,
    damping=0.25, ankle_damping=0.1, tiptoe=0.35, toe_push=0.13,
    acceleration=0.38, cornering=0.29, turn=0.4, most_upset=0.22, relaxing=0.85,
)
TWO_LEGS = Tuning(
    contact=0.69, longest=0.55, swing=0.97, retraction=0.8, stretch=0.985, width=0.33, ahead=0.01,
    horizon=0.85, weights=(40, 12, 130, 110, 60, 13), placing=0.11, aim=0.16, aim_out=0.3,
    follow=0.25, lean=0.5, righting=2.1,
    damping=0.5, ankle_damping=0.005, tiptoe=0.1, toe_push=0.1,
    acceleration=0.43, cornering=0.28, turn=0.25, most_upset=0.55, boldness=0.88, relaxing=1.35,
)
HOPPING = TWO_LEGS._replace(
    contact=0.55, retraction=1.0, width=0.8, ahead=0.03, horizon=1.2, aim_out=1.0,
    damping=0.14, toe_push=0.25, acceleration=0.3, relaxing=1.15, boldness=1.05,
)
# fmt: on
