"""The ready-made parts and starter creatures, loaded as mods."""
