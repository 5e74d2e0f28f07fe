"""The controller for flight."""
