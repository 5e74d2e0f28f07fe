uniform mat4 view_rays;
in vec3 p3d_Vertex;
out vec2 screen;
out vec3 ray;

void main() {
    screen = p3d_Vertex.xy;
    ray = (view_rays * vec4(screen.x, 1.0, screen.y, 0.0)).xyz;
    gl_Position = vec4(screen, 0.999999, 1.0);
}
