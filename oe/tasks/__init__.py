"""Things for a creature to do with no window: episodes, courses, the autopilot and gait recording."""
