"""The application and what surrounds every scene: routing, settings, help, the tutorial and the gamepad."""
