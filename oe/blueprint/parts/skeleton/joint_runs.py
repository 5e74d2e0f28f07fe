"""Joint runs: the many joints of a spine, tentacle or chain, which share one setting. The editor's "E system"."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from oe.blueprint.parameters import number, option
from oe.blueprint.parts.base import ranges_of
from oe.blueprint.sketch import Sketch

TailMotion = Literal["balance", "sway", "whip", "curl", "propel sideways", "propel up and down"]
TAIL_MOTIONS: tuple[TailMotion, ...] = get_args(TailMotion)
Stiffer = tuple[Annotated[float, Meta(ge=-1, le=1)], ...]  # Added to each joint's stiffness, or empty.
TailShare = Annotated[float, number("Tail", "", 0, 1, "How much of it, from its free end, is a tail.")]
TailMoves = Annotated[TailMotion, option("Tail motion", "How the stretch marked as a tail moves.")]


def add_run_joint(
    system: Any, sketch: Sketch, bone: int, index: int, tail_first: bool = False, stiffer: float = 0.0
) -> None:
    """Give bone `index` of a joint run its joint with the bone before, and mark it if it is in the tail."""
    if index:
        stiffer += system.stiffer[index - 1] if system.stiffer else 0.0
        sketch.joint(bone, ranges_of(system, index) or system.ranges, number=index, stiffer=stiffer)
    from_tip = (index + 0.5) / system.bones if tail_first else 1 - (index + 0.5) / system.bones
    if from_tip < system.tail:
        sketch.update_bone(bone, wag=1 + TAIL_MOTIONS.index(system.tail_motion), wag_at=1 - from_tip / system.tail)
