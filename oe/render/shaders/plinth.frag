// Dark stone with a brass rim, which fades away below.
#include "lighting.glsl"

const int CONTACTS = 16;
uniform vec4 contacts[CONTACTS];  // spheres: centre and radius

in vec3 position, normal, rest;
out vec4 colour;

void main() {
    vec3 n = normalize(normal);
    float radius = length(rest.xy), openness = 1.0;
    for (int k = 0; k < CONTACTS; k++) {
        vec3 to_sphere = contacts[k].xyz - position;
        float closeness = inversesqrt(dot(to_sphere, to_sphere)), size = contacts[k].w * closeness;
        openness *= 1.0 - min(1.5 * size * size * sqrt(max(to_sphere.z * closeness, 0.0)), 0.85);
    }
    float top = step(-0.0005, rest.z), brass = (1.0 - top) * step(-0.0275, rest.z);
    float groove = 1.0 - smoothstep(0.0, 0.002 + fwidth(radius), abs(radius - 0.94));
    vec3 stone = vec3(0.105, 0.115, 0.13) * mix(0.3, 1.15 - 0.62 * radius * radius, top) * (1.0 - 0.35 * groove);
    vec3 albedo = mix(stone, vec3(0.42, 0.27, 0.1), brass);
    float sun = max(dot(n, towards_sun), 0.0) * mix(1.0, sunlight(position, n, QUALITY == 0 ? 0.006 : 0.014), 0.85);
    colour = vec4(tone_map(albedo * (sun_colour * 0.55 * sun + ambient(n)) * openness), smoothstep(-0.42, -0.03, rest.z));
}
