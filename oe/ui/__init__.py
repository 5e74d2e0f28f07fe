"""Dear ImGui on Panda3D: the backend, shared widgets, actions and key bindings."""
