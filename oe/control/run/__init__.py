"""Running: gaits in which the legs are springs, and the body may leave the ground."""
