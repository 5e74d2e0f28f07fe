// Scenery from glTF: rigid, evenly scaled, and coloured by its vertices and its picture.
uniform mat4 p3d_ModelMatrix, p3d_ViewProjectionMatrix;
in vec3 p3d_Vertex, p3d_Normal;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;
out vec3 position, normal;
out vec4 tint;
out vec2 uv;

void main() {
    position = (p3d_ModelMatrix * vec4(p3d_Vertex, 1.0)).xyz;
    normal = mat3(p3d_ModelMatrix) * p3d_Normal;
    tint = p3d_Color;
    uv = p3d_MultiTexCoord0;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
