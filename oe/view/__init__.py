"""Drawing: creature nodes, shaders, cameras, the studio, and the backend and theme of the panels."""
