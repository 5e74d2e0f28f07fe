"""The volcanic crater: its terrain, the courses through it, and how it is drawn."""
