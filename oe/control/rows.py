"""How a kernel fetches one creature's rows. It is apart from `mover`, which must load without the compiler."""

from oe.control.mover import Mover, Movers
from oe.core.compiler import inlined


@inlined
def mover_at(movers: Movers, k: int) -> Mover:
    controls, delayed, build, now, status, energy, swim, walk, get_up = movers
    return Mover(controls[k], delayed[k], build[k], now[k], status[k], energy[k], swim[k], walk[k], get_up[k])
