"""The creature runtime: a World, its creatures in Bullet, and the schedule that steps them."""
