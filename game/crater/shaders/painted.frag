in vec3 painted;
out vec4 colour;

void main() { colour = vec4(painted, 1.0); }
