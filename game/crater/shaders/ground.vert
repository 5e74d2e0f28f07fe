uniform mat4 p3d_ViewProjectionMatrix;
uniform vec3 origin;
in vec3 p3d_Vertex;
in vec2 volcanic;  // lava, and its heat
out vec3 position;
out vec2 lava;
#ifdef ROOF
in vec4 relief;
out vec4 own_relief;
#endif

void main() {
    position = p3d_Vertex - origin;
    lava = volcanic;
#ifdef ROOF
    own_relief = relief;
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
