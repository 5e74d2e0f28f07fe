in vec2 corner;
in vec4 painted;
out vec4 colour;

void main() { colour = vec4(painted.rgb, painted.a * smoothstep(1.0, 0.1, length(corner))); }
