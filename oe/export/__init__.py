"""Creatures as other programs take them."""
