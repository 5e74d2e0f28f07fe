#include "outdoors.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
in vec3 p3d_Vertex;
in vec2 volcanic;  // lava, and its heat
out vec3 position;
out vec2 lava;
out float snow;
out vec3 kept, added;  // The low preset works the veil out here, rather than for each pixel.
#ifdef ROOF
in vec4 relief;
out vec4 own_relief;
#endif

void main() {
    position = p3d_Vertex - origin;
    vec3 cover = cover_at(p3d_Vertex.xy);
    lava = max(volcanic, cover.rg);
    snow = cover.b;
    mat2x3 between = veil(position);
    kept = between[0];
    added = between[1];
#ifdef ROOF
    own_relief = relief;
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
