"""Training one body's movement."""
