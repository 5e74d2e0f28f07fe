"""Tools as states, named for what the hand is doing. They need no window."""
