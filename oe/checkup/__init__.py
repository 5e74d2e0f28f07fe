"""Short trials of a body in Bullet, the causes of its failures, and fixes that have passed the same trials."""
