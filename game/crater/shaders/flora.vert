// One plant or rock at each of many places, lit at its corners.
#include "outdoors.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform sampler2D places;  // a row for each: x, y, z and size, then its turn
uniform float aquatic;
in vec3 p3d_Vertex, p3d_Normal;
in vec4 paint;  // its colour, and how far it sways
out vec3 painted;
#if QUALITY > 0
out vec3 grain;
#endif

void main() {
    vec4 place = texelFetch(places, ivec2(0, gl_InstanceID), 0);
    float turn = texelFetch(places, ivec2(1, gl_InstanceID), 0).x, c = cos(turn), s = sin(turn);
    mat3 turning = mat3(c, s, 0.0, -s, c, 0.0, 0.0, 0.0, 1.0);
    vec3 root = place.xyz - origin, position = root + turning * p3d_Vertex * place.w, n = turning * p3d_Normal;
    bool wet = root.z < water.x;
    vec2 gust = sin(seconds * (wet ? vec2(0.7, 0.5) : vec2(1.7, 1.2)) + place.xy + 3.0 * p3d_Vertex.z);
    position.xy += paint.a * place.w * (wet ? 0.1 * gust : 0.035 * gust + (0.25 + 0.1 * gust) * wind.xy / (length(wind) + 10.0));
    if (aquatic > 0.5) position.z = min(position.z, max(water.x - 0.05, root.z + 0.12) + 0.01 * p3d_Vertex.z);  // It cannot stand in air.

    vec4 relief = textureLod(relief_map, on_map(place.xy), 0.0);
    float facing = dot(n, towards_sun), high = smoothstep(2.0, 5.0, position.z - root.z);
    float sun = max(facing + 0.25 * step(0.001, paint.a), 0.0) * mix(relief.b, 1.0, high);
    vec3 albedo = paint.rgb * (0.8 + 0.4 * fract(turn * 7.3)) * vec3(0.85 + 0.35 * fract(turn * 3.1), 1.0, 1.0);
    painted = develop(veiled(albedo * (sun_colour * 0.62 * sun + ambient(n) * relief.a), position));
#if QUALITY > 0
    grain = p3d_Vertex * place.w;
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
