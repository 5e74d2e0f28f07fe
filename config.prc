# Panda3D's settings for OE. `oe.core.panda_config.configure` loads this file.

window-title OE, the Organism Editor
win-size 1280 720
sync-video true
# Draw a Retina display's real pixels. The window and the panels follow the display's scaling themselves.
dpi-aware true
notify-level error
default-directnotify-level error

# The version of OpenGL is set by `oe.render.display`, which also checks it.
textures-power-2 none
audio-library-name p3openal_audio

# Simulations run without the task that sweeps these caches, so with them on every pose would be kept for ever.
transform-cache false
garbage-collect-states false

# A machine with no input devices or no sound card is not an error.
notify-level-device fatal
notify-level-audio fatal
notify-level-openalAudio fatal
