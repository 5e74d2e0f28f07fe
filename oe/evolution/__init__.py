"""Creatures made by chance."""
