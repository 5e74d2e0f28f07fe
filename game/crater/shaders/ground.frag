// Sand by the water, turf on gentle ground, and banded rock wherever it is steep.
#include "outdoors.glsl"

in vec3 position;
out vec4 colour;

vec3 strata(float height, vec4 broad) {
    float level = height * 0.3 + 1.7 * broad.r;
    float thick = sin(level + 1.9 * sin(level * 0.43)) + 1.3 * (broad.g - 0.5), thin = sin(level * 6.3 + 3.0 * broad.g);
    vec3 rock = mix(vec3(0.085, 0.065, 0.06), vec3(0.2, 0.105, 0.06), smoothstep(-0.8, 0.2, thick));
    rock = mix(rock, vec3(0.3, 0.2, 0.115), smoothstep(0.6, 1.1, thick));
    return rock * (0.6 + 0.09 * thin + 0.4 * broad.a + 0.4 * broad.b);
}

void main() {
    vec4 relief = textureLod(relief_map, on_map(position.xy), 0.0);
    vec4 broad = texture(noise_map, position.xy / 97.0), fine = texture(noise_map, position.xy / 3.1);
    vec3 n = vec3(relief.xy * 2.0 - 1.0, 0.0);
    n.z = sqrt(max(1.0 - dot(n.xy, n.xy), 0.0));
    float depth = water_level - position.z;

    vec3 sand = vec3(0.56, 0.45, 0.28) * (0.82 + 0.2 * fine.b + 0.16 * fine.a);
    sand *= 1.0 - 0.38 * smoothstep(-0.22, -0.08, depth);
    vec3 grass = turf(broad) * (0.5 + 0.5 * fine.g + 0.5 * fine.a);
    grass = mix(grass, vec3(0.22, 0.15, 0.08) * (0.6 + 0.8 * fine.a), 0.75 * smoothstep(0.74, 0.82, broad.b * 0.75 + fine.r * 0.35));
    vec3 albedo = mix(sand, grass, grassiness(position.z + 0.9 * (fine.g - 0.5), broad));
    float rocky = smoothstep(0.86, 0.76, n.z + 0.25 * (broad.b - 0.5) - 0.003 * position.z);
    albedo = mix(albedo, strata(position.z, broad), rocky);
#if QUALITY > 0
    albedo *= 0.78 + 0.44 * texture(noise_map, position.xy / 0.67).a;
    n = normalize(n + vec3(fine.gb - 0.5, 0.0) * 0.35 + vec3(broad.ba - 0.5, 0.0) * rocky * 0.8);
#endif
    float sun = max(dot(n, towards_sun), 0.0) * relief.b * sunlight(position, n, 0.003);
    vec3 light = albedo * (sun_colour * 0.62 * sun + ambient(n) * relief.a);
    colour = vec4(develop(hazed(light, position)), 1.0);
}
