"""The 3D view of the creature, and what is drawn over it."""
