"""What the game needs from the computer: a window, crash reports and precompiled kernels."""
