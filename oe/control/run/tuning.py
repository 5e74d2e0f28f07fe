"""The numbers of the running controller. `benchmarks/tune_running.py` searches for them.

They are in units of the body's own size, so that one set serves any body: L is leg length and w = sqrt(g / L).
"""

from typing import NamedTuple


class Tuning(NamedTuple):
    # The stride.
    contact: float
    longest: float
    swing: float
    heft_time: float
    stretch: float
    height: float
    width: float
    ahead: float
    # The plan.
    aim: float
    flat: float
    horizon: float
    q_side: float
    q_speed: float
    q_height: float
    q_pitch: float
    q_roll: float
    q_yaw: float
    c_across: float
    c_place: float
    c_place_side: float
    c_torsion: float
    trust: float
    ease: float
    follow: float
    lean: float
    pitch: float
    sag_gain: float
    cone: float
    # The legs.
    damping: float
    push: float
    rise: float
    tilt_gain: float
    yaw_gain: float
    quick: float
    ankle: float
    ankle_damping: float
    toe: float
    toe_push: float
    lift: float
    kick: float
    follow_through: float
    retract: float
    tracking: float
    spin_comp: float
    dig: float
    # The pace.
    haste: float
    lead: float
    most_load: float
    most_miss: float
    most_upset: float
    corner: float
    turn: float
    bold: float
    keen: float
    fade: float
    wary: float
    bump: float
    arc: float
    scramble: float
    brake: float
    shy: float
    patience: float
    grip: float
    feel: float
    most_shift: float
    thrust_gain: float
    spin_lift: float
    landing: float
    regain: float
    late: float
    level: float
    drift: float
    most_thrust: float
    pitch_bias: float
    roll_bias: float
    unfold: float
    cant: float
    circle: float
    a: float
    b: float
    c: float
    d: float


MANY_LEGS = Tuning(
    contact=0.8, longest=1.1, swing=0.3, heft_time=1.8, stretch=0.97, height=0.95, width=0.8, ahead=0.0,
    aim=0.4, flat=0.3, horizon=1.0, q_side=10, q_speed=10, q_height=200, q_pitch=100, q_roll=60, q_yaw=20,
    c_across=0.2, c_place=0.03, c_place_side=0.03, c_torsion=0.0001, trust=2.0, ease=0.15, follow=0.8, lean=1.0, pitch=0.0, sag_gain=0.8, cone=0.7,
    damping=0.043, push=0.2, rise=1.0, tilt_gain=1.0, yaw_gain=1.0, quick=1.5, ankle=7.0, ankle_damping=0.02, toe=0.1, toe_push=0.15,
    lift=0.12, kick=0.1, follow_through=0.6, retract=0.7, tracking=6.5, spin_comp=0.0, dig=0.0,
    haste=0.4, lead=0.25, most_load=1.0, most_miss=0.15, most_upset=0.25, corner=0.35, turn=0.4, bold=1.0, cant=1.0, circle=0.0, pitch_bias=0.3, roll_bias=0.1, unfold=0.3, most_thrust=0.3, level=0.7, drift=0.0, grip=0.5, feel=0.03, most_shift=0.22, thrust_gain=0.3, spin_lift=0.8, landing=4.0, regain=6.0, late=2.6, shy=1.0, patience=3.0, wary=0.5, bump=0.4, arc=1.6, scramble=0.1, brake=0.4, keen=2.5, fade=0.2, a=1.0, b=0, c=0, d=0,
)  # fmt: skip
TWO_LEGS = MANY_LEGS._replace(
    contact=0.65, longest=0.6, swing=0.4, height=0.98, stretch=0.985, width=0.42, aim=0.3, follow=0.2, lean=0.5, cone=0.65,
    ankle_damping=0.004, toe=0.0, haste=0.23, turn=0.25, c_torsion=0.002, most_upset=0.4, c_place=0.1, c_place_side=0.1, a=0.0,
)  # fmt: skip
