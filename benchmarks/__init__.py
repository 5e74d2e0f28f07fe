"""Measurements of the figures in docs/figures.md. Run each from the repository as `python -m benchmarks.NAME`."""

from oe.core.panda_config import configure

configure()  # As the game does, at its start.
