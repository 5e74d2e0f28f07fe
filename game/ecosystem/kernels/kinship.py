"""Whether two animals of a species are still alike enough to breed."""

import math

from game.ecosystem.genes.genome import KINSHIP_WEIGHTS
from game.ecosystem.kernels.compiling import kernel
from oe.core.arrays import Array
from oe.core.vectors import Row


@kernel
def can_interbreed(genes: Array, others: Array, state: Row) -> bool:
    squares = 0.0
    for k in range(len(genes) * state.selection):
        squares += (KINSHIP_WEIGHTS[k] * math.log(genes[k] / others[k])) ** 2
    return bool(squares < state.barrier**2)
