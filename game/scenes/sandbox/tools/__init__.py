"""The tools with which the player selects, and what they draw over the world."""
