"""Where a body lives: the land, and the water, air and gravity over it."""
