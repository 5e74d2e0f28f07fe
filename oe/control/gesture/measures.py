"""The figures of gestures that the controller shares with the recordings and their replays."""

BITE = 0.1  # Food is in reach this far from the muzzle's skin, in hip heights.
HOVER = 0.05  # It aims to stop this far over the ground, so that its jaws have room, in the same unit.
WALKING_STOOP = 0.4  # The most that it stoops or stretches on the move.
PATIENCE = 1.0  # Food is out of reach after it has strained for this many moments.
WIDEST_GAZE, GLANCE = 0.9, 0.5  # radians
CHEWING_GAPE, LAPPING_GAPE, PANTING_GAPE, CALLING_GAPE = 0.55, 0.25, 0.45, 0.9  # shares of the widest
FRESH, SPENT = 0.85, 0.45  # It begins to pant with the first share of its stamina, and pants hardest with the second.
