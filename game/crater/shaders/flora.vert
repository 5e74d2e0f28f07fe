// One plant or rock at each of many places, lit at its corners. With NEAR, its leaves are cut out.
#include "outdoors.glsl"
#include "sway.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform sampler2D places;  // a row for each: x, y, z and size, then its turn and how withered it is
uniform float aquatic;
uniform vec4 air_breeze, water_breeze;
in vec3 p3d_Vertex, p3d_Normal, leaf;
in vec4 paint;  // its colour, and how far it sways
#ifdef VARIED
// Each row then has two more texels. One is the scales of its leaves, flowers and thorns, and its leaves' lightness.
// The other is a colour, and the share of its leaves that have turned that colour.
in vec4 organ;  // its offset within a leaf, a flower or a thorn, and 1, 2 or 3 for those. A leaf adds a random fraction.
#endif
out vec3 painted;
#ifdef NEAR
out vec3 on_leaf;
#endif
#if QUALITY > 0
out vec3 grain;
#endif

void main() {
    vec4 place = texelFetch(places, ivec2(0, gl_InstanceID), 0), own = texelFetch(places, ivec2(1, gl_InstanceID), 0);
    float turn = own.x, c = cos(turn), s = sin(turn), soft = step(0.0001, paint.a);
    mat3 turning = mat3(c, s, 0.0, -s, c, 0.0, 0.0, 0.0, 1.0);
    vec3 vertex = p3d_Vertex, albedo = paint.rgb;
#ifdef VARIED
    vec4 scales = texelFetch(places, ivec2(2, gl_InstanceID), 0), dye = texelFetch(places, ivec2(3, gl_InstanceID), 0);
    vertex += organ.xyz * dot(scales.xyz - 1.0, vec3(equal(floor(organ.www), vec3(1.0, 2.0, 3.0))));
    float turned = smoothstep(0.0, 0.3, 1.3 * dye.a - fract(organ.w));
    vec3 dyed = mix(min(sqrt(albedo) * scales.w, 1.0), dye.rgb * (0.75 + albedo.g), turned);
    if (floor(organ.w) == 1.0) albedo = dyed * dyed;
#endif
    vec3 root = place.xyz - origin, position = root + turning * vertex * place.w, n = turning * p3d_Normal;
    position = swayed(position, paint.a * place.w, root.z < water.x ? water_breeze : air_breeze, place.xyz + 4.0 * vertex);
    if (aquatic > 0.5) position.z = min(position.z, max(water.x - 0.05, root.z + 0.12) + 0.01 * p3d_Vertex.z);  // It cannot stand in air.

    vec4 relief = textureLod(relief_map, on_map(place.xy), 0.0);
    float high = smoothstep(2.0, 5.0, position.z - root.z);
    float sun = max(dot(n, towards_sun) * (1.0 - 0.3 * soft) + 0.2 * soft, 0.0) * mix(relief.b, 1.0, high);
    albedo *= (0.75 + 0.35 * fract(turn * 7.3)) * vec3(0.85 + 0.35 * fract(turn * 3.1), 1.0, 1.0);
    albedo = mix(albedo, vec3(0.9, 0.55, 0.25) * dot(albedo, vec3(0.3)), own.y);
    albedo = mix(albedo, SNOW, 0.55 * cover_at(place.xy).b * smoothstep(0.45, 0.95, n.z) * step(water.x, root.z));
    painted = tone_map(hazed(albedo * (sun_colour * 0.62 * sun + ambient(n) * relief.a), position));
#ifdef NEAR
    on_leaf = leaf;
#endif
#if QUALITY > 0
    grain = p3d_Vertex * place.w;
#endif
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
