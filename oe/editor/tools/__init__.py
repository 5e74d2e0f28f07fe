"""The editing tools, as a state machine with a state for each kind of gesture. They need no window."""
