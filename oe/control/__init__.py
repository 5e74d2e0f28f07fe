"""Controllers: numba kernels over a World's tables that turn a creature's controls into motor speeds."""
