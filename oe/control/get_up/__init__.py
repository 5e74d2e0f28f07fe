"""The controller that gets a fallen walker back on its feet."""
