"""Drawing: creature nodes, shaders, cameras, offscreen canvases and the studio."""
