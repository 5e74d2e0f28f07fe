// The deep lake bed at the low preset. It is mostly seen through a lot of water, so it is only mud.
#include "outdoors.glsl"

in vec3 position, kept, added;
out vec4 colour;

void main() {
    vec4 relief = textureLod(relief_map, on_map(position.xy + origin.xy), 0.0);
    vec3 n = vec3(relief.xy * 2.0 - 1.0, 0.0);
    n.z = sqrt(max(1.0 - dot(n.xy, n.xy), 0.0));
    vec3 albedo = mix(vec3(0.17, 0.11, 0.07), vec3(0.24, 0.22, 0.17), smoothstep(0.76, 0.86, n.z));
    albedo *= 0.6 + 0.8 * textureLod(noise_map, position.xy / 16.0, 0.0).b;
    float sun = max(dot(n, towards_sun), 0.0) * relief.b * sunlight(position, n, 0.003);
    colour = vec4(tone_map(albedo * (sun_colour * 0.62 * sun + ambient(n) * relief.a) * kept + added), 1.0);
}
