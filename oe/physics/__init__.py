"""All that speaks to Bullet: rigs, worlds, the ground, contacts and rays."""
