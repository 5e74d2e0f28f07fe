"""The game: the crater, its scenes, the application and the `oe` command."""
