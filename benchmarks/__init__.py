"""Measurements of the figures in docs/figures.md. Run each from the repository as `python -m benchmarks.NAME`."""
