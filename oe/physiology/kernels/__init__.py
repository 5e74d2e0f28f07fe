"""Physiology, as numba kernels over a World's tables."""
