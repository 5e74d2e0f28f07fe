"""OE, the Organism Editor.

The names in `__all__` are the public Python API. Everything in the sub-packages is internal.
"""

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats.creature_file import load, save
from oe.core.errors import InputError
from oe.plugins import Plugin

__all__ = ["Blueprint", "InputError", "Plugin", "load", "save"]
