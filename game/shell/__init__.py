"""What goes round every scene: settings, help, the tutorial, pictures, the gamepad and mishaps."""
