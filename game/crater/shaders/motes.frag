#include "smoothdrop.glsl"

in vec2 corner;
in vec4 painted;
out vec4 colour;

void main() { colour = vec4(painted.rgb, painted.a * smoothdrop(0.1, 1.0, length(corner))); }
