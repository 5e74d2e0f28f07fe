"""What happens to every animal and plant at each tick, as numba kernels."""
