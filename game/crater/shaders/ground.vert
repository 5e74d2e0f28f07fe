uniform mat4 p3d_ViewProjectionMatrix;
in vec3 p3d_Vertex;
out vec3 position;

void main() {
    position = p3d_Vertex;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
