"""Code plug-ins. They come from installed packages, by the entry point group `oe.plugins`, and never from a mod."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
GROUP = "oe.plugins"
Columns = dict[str, Any]


@dataclass(frozen=True)
class Plugin:
    """What an entry point names. Each function's docstring is its tooltip."""

    tools: Mapping[str, Callable[[dict[str, Any]], dict[str, Any]]] = field(default_factory=dict)
    senses: Mapping[str, Callable[[Columns], Any]] = field(default_factory=dict)
    systems: Sequence[Callable[[Columns, float], None]] = ()


class Plugins:
    def __init__(self, found: Mapping[str, Plugin], faults: dict[str, str]) -> None:
        self.found, self.faults = found, faults  # by name
        self.senses = {f"{name}:{sense}": read for name, own in found.items() for sense, read in own.senses.items()}

    def call(self, name: str, function: Callable[[], T]) -> T | None:
        """A plug-in that raises is reported once, and is not called again. `name` may go on after a colon."""
        if (plugin := name.partition(":")[0]) in self.faults:
            return None
        try:
            return function()
        except Exception as error:
            self.faults[plugin] = f"{type(error).__name__}: {error}"
            print(f"oe: the plug-in '{plugin}' has been stopped. {self.faults[plugin]}", file=sys.stderr)
            return None


@cache
def load_plugins() -> Plugins:
    from importlib.metadata import entry_points

    found, faults = {}, {}
    for entry in entry_points(group=GROUP):
        try:
            if not isinstance(plugin := entry.load(), Plugin):
                raise TypeError(f"{entry.value} is not an oe.Plugin")
            found[entry.name] = plugin
        except Exception as error:
            faults[entry.name] = f"{type(error).__name__}: {error}"
    return Plugins(found, faults)
