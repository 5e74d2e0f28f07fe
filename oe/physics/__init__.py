"""Bodies in Bullet, and trials that run without a window."""
