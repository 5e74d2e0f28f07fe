"""Frames, curves, distance fields, meshes and noise: pure functions of arrays."""
