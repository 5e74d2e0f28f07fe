"""What the window shows besides the editor."""
