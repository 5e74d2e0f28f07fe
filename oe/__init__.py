"""OE, the Organism Editor.

The names in `__all__` are the public Python API. Everything in the sub-packages is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats.creature_file import load, save
from oe.core.errors import InputError
from oe.plugins import Plugin

if TYPE_CHECKING:
    from oe.editor.embedded import Editor
    from oe.mods.catalogue import starter
    from oe.sim.creature import Creature, CreatureState
    from oe.sim.simulation import Simulation

__all__ = [
    "Blueprint",
    "Creature",
    "CreatureState",
    "Editor",
    "InputError",
    "Plugin",
    "Simulation",
    "load",
    "save",
    "starter",
]

# These names' modules are imported on first use, so that `import oe` loads neither Panda3D nor the compiler.
_LAZY = {
    "Editor": "oe.editor.embedded",
    "Creature": "oe.sim.creature",
    "CreatureState": "oe.sim.creature",
    "Simulation": "oe.sim.simulation",
    "starter": "oe.mods.catalogue",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'oe' has no attribute '{name}'")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
