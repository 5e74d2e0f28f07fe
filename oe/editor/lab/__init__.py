"""The motion lab: play mode, actuators and their keys, sensor networks, and training."""
