"""How kernels are handed the movers' tables, and fetch one creature's rows. `mover` must load without the compiler."""

from typing import Any

from numba.core.types.containers import StructRef
from numba.experimental import structref

from oe.control.mover import Mover, Movers
from oe.core.compiler import inlined, system


@structref.register
class _PackedType(StructRef):  # type: ignore[misc]
    pass


class _Packed(structref.StructRefProxy):  # type: ignore[misc]
    pass


structref.define_proxy(_Packed, _PackedType, list(Movers._fields))


@system
def pack(m: Movers) -> Movers:
    """The same tables behind one pointer. Unpacking a tuple of arrays would take longer than most kernels run."""
    packed: Any = _Packed(m.controls, m.delayed, m.build, m.now, m.status, m.energy, m.swim, m.walk, m.get_up)
    return packed  # type: ignore[no-any-return]


@inlined
def mover_at(m: Movers, k: int) -> Mover:
    return Mover(
        m.controls[k], m.delayed[k], m.build[k], m.now[k], m.status[k], m.energy[k], m.swim[k], m.walk[k], m.get_up[k]
    )
