"""Searching for bodies and movements: random generators, mutation, evolution and training."""
