#include "outdoors.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform sampler2D turf_map;
uniform float grass_reach, grass_height;
in vec3 p3d_Vertex, home;
out vec3 painted;

float height_at(vec2 place) {
    vec2 at = clamp(place / grid.x + (grid.y - 1.0) / 2.0, 0.0, grid.y - 1.001), t = fract(at);
    ivec2 cell = ivec2(at);
    float east = texelFetch(height_map, cell + ivec2(1, 0), 0).r, north = texelFetch(height_map, cell + ivec2(0, 1), 0).r;
    float beyond = step(1.0, t.x + t.y), corner = texelFetch(height_map, cell + ivec2(beyond), 0).r;
    t = mix(t, 1.0 - t.yx, beyond);
    return corner + (east - corner) * t.x + (north - corner) * t.y;
}

void main() {
    vec2 offset = wrapped(home, grass_reach).xy, place = focus.xy + offset + origin.xy;
    vec3 root = vec3(focus.xy + offset, height_at(place) - origin.z);
    vec4 broad = textureLod(noise_map, place / 97.0, 0.0), relief = textureLod(relief_map, on_map(place), 0.0);
    float size = grass_height * (0.55 + 0.9 * home.z * home.z) * smoothdrop(0.7, 1.0, length(offset) / grass_reach);
    size *= step(0.6, grassiness(root.z + origin.z, broad)) * step(0.8, textureLod(turf_map, on_map(place), 0.0).r);
    vec3 cover = cover_at(place);
    size *= step(cover.r, 0.3) * step(cover.b, 0.15 + 0.6 * home.z);
    vec3 position = root + p3d_Vertex * size;
    vec2 gust = sin(seconds * vec2(1.9, 1.3) + place * 0.6);
    position.xy += p3d_Vertex.z * size * (0.13 * gust + (0.5 + 0.2 * gust) * wind.xy / (length(wind) + 8.0));
    vec3 albedo = mix(turf(broad) * 0.8, turf(broad) * 1.5 + vec3(0.08, 0.06, 0.0) * home.z, p3d_Vertex.z);
    if (home.z < 0.07) albedo = mix(albedo, home.z < 0.035 ? vec3(0.9, 0.7, 0.1) : vec3(0.8), p3d_Vertex.z);
    float sun = towards_sun.z * relief.b * sunlight(root + vec3(0.0, 0.0, 0.4 * size), vec3(0.0, 0.0, 1.0), 0.003);
    painted = tone_map(hazed(albedo * (sun_colour * 0.62 * sun + sky_colour * relief.a), position));
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
