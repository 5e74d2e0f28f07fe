"""The climbing controller's numbers. L is a limb's reach, and times and rates are in units of sqrt(L / g)."""

from typing import NamedTuple


class Tuning(NamedTuple):
    stride: float = 0.85  # How far a limb that holds on travels against the body, in L.
    swing_time: float = 1.1  # of one step
    hurry: float = 0.5  # A full effort makes steps this much quicker.
    care: float = 0.8  # Steps take this much longer when its holds can barely bear it.
    lift: float = 0.16  # of a step from the surface, in L
    touching: float = 0.04  # A grip takes hold within this of the surface, in L,
    torn_off: float = 0.22  # and is lost when it has been dragged this far.
    turning: float = 0.8  # A full turn moves the farthest limb at this share of the speed.
    look_ahead: float = 0.25  # The body leans to suit the surface this far ahead, in L,
    smoothing: float = 0.6  # averaged over this distance.
    keenness: float = 1.0  # How far it reaches for a surface that the body is leaning to, in L.
    trailing: float = 0.5  # The body slows once a limb is this many strides behind its station.
    pairing: float = 4.0  # Half of its limbs step together if the rest bear this many times its weight.
    clearance: float = 0.08  # between flesh and the surface, in L
    reaching: float = 0.25  # The speed of a reach for a thing or a bough, in sqrt(g L).
    straining: float = 0.1  # How fast a reach gains weight against its posture.
    standoff: float = 0.4  # It stops with a thing this far before the root of the limb that fetches it, in L.
    anticipation: float = 0.55  # A stooping body balances for where its weight will be after this time.
    bowing: float = 0.7  # How far a biped tips its trunk to reach the ground, in radians.
    # How fast errors close.
    limb_gain: float = 4.0
    body_gain: float = 1.0
    balance_gain: float = 1.7
    posture_gain: float = 0.5
    bracing_gain: float = 8.0
    rising_gain: float = 0.25
    flattening: float = 1.0  # of a standing foot, against `balance_gain`
    # The weights of the tasks in the least-squares problem.
    holding_weight: float = 12.0
    stepping_weight: float = 3.0
    travel_weight: float = 0.7
    attitude_weight: float = 0.7
    sole_weight: float = 0.4
    clearance_weight: float = 2.5
    limb_weight: float = 0.08
    spine_weight: float = 0.5
    balance_weight: float = 10.0  # of the weight over two feet
    roll_weight: float = 1.0
    level_weight: float = 0.5
    centring: float = 1.5  # of the weight over more than two feet
    # The most torque that a joint uses, in the body's weight times L, so that limbs cannot tear each other off.
    limb_torque: float = 1.0
    ankle_torque: float = 0.05
