"""The controllers' step kernels, compiled by numba. Import this package only when a simulation starts."""
