// Rigid geometry that is scaled evenly.
uniform mat4 p3d_ModelMatrix, p3d_ViewProjectionMatrix;
in vec3 p3d_Vertex, p3d_Normal;
out vec3 position, normal, rest;

void main() {
    rest = p3d_Vertex;
    position = (p3d_ModelMatrix * vec4(p3d_Vertex, 1.0)).xyz;
    normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
