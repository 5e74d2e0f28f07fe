"""Striking another creature: with the mouth, a limb, horns or the tail."""
