// Sand by the shore, turf on gentle ground, lava round the vents, and banded rock wherever it is steep or roofed.
#include "outdoors.glsl"

uniform float close_up;  // The size of the finest grain's tile, which suits the creature. It divides `origin`.
in vec3 position, kept, added;
in vec2 lava;
in float snow;
#ifdef ROOF
in vec4 own_relief;  // As the relief map, but with a negative sunlight on an underside.
#endif
out vec4 colour;

vec3 strata(float height, vec4 broad) {
    float level = height * 0.048 + 0.27 * broad.r;
    vec2 waves = abs(fract(vec2(level + 0.3 * abs(fract(level * 0.43) * 4.0 - 2.0), level * 6.3 + 0.5 * broad.g)) * 4.0 - 2.0) - 1.0;
    float thick = 1.2 * waves.x + 1.3 * (broad.g - 0.5);
    vec3 rock = mix(vec3(0.085, 0.065, 0.06), vec3(0.2, 0.105, 0.06), smoothstep(-0.8, 0.2, thick));
    rock = mix(rock, vec3(0.3, 0.2, 0.115), smoothstep(0.6, 1.1, thick));
    return rock * (0.6 + 0.13 * waves.y + 0.4 * broad.a + 0.4 * broad.b);
}

void main() {
    vec3 world = position + origin;
#ifdef ROOF
    vec4 relief = own_relief;
#else
    vec4 relief = textureLod(relief_map, on_map(world.xy), 0.0);
#endif
    vec3 n = vec3(relief.xy * 2.0 - 1.0, 0.0);
    n.z = sqrt(max(1.0 - dot(n.xy, n.xy), 0.0)) * (relief.b < 0.0 ? -1.0 : 1.0);
    vec2 leaning = abs(n.z) > 0.66 ? position.xy : abs(n.x) > abs(n.y) ? position.yz : position.xz;  // so that cliffs are not streaked
    vec3 dx = dFdx(position), dy = dFdy(position);
    float blur = log2(length(cross(dx, dy)) + 1e-20) / 2.0 + 8.0;  // The level of detail for a tile of 1 m.
    vec4 broad = textureLod(noise_map, world.xy / 97.0, blur - 6.6), fine = textureLod(noise_map, leaning / 4.0, blur - 1.7);
    float depth = water.x - position.z;

    vec3 sand = mix(vec3(0.56, 0.45, 0.28), vec3(0.24, 0.22, 0.17), smoothdrop(-30.0, -4.0, world.z));
    sand *= 0.82 + 0.2 * fine.b + 0.16 * fine.a;
    vec3 grass = turf(broad) * (0.5 + 0.5 * fine.g + 0.5 * fine.a);
    grass = mix(grass, vec3(0.22, 0.15, 0.08) * (0.6 + 0.8 * fine.a), 0.75 * smoothstep(0.74, 0.82, broad.b * 0.75 + fine.r * 0.35));
    vec3 albedo = mix(sand, grass, grassiness(world.z + 0.9 * (fine.g - 0.5), broad));
    float rocky = smoothdrop(0.76, 0.86, n.z + 0.25 * (broad.b - 0.5) - 0.003 * max(world.z, 0.0) - step(relief.b, 0.01) * smoothdrop(0.4, 0.6, relief.a));
    albedo = mix(albedo, strata(world.z, broad) * (0.6 + 0.5 * fine.g + 0.3 * fine.b), rocky);
    float crust = smoothstep(0.35, 0.6, lava.x + 0.5 * (fine.r - 0.5)), crack = smoothdrop(0.0, 0.05, abs(fine.r - 0.5));
    albedo = mix(albedo, vec3(0.05, 0.043, 0.042) * (0.3 + 0.7 * fine.b + 0.7 * fine.a) * (1.0 - 0.7 * crack), crust);
    albedo *= 1.0 - 0.3 * smoothstep(-0.22, -0.08, depth);
#if QUALITY > 0 || defined(SMALL)
    vec4 grain = textureLod(noise_map, leaning / close_up, blur - log2(close_up) + 0.3);
    albedo *= 0.4 + 0.8 * grain.a + 0.4 * grain.b;
    n = normalize(n + vec3(fine.gb + grain.gb - 1.0, 0.0) * (0.35 + 0.6 * max(crust, rocky)) + vec3(broad.ba - 0.5, 0.0) * rocky * 0.8);
#endif
    // Snow lies first in patches, and never on a sheer face or under water.
    float drift = 1.5 * snow - 0.25 + 0.3 * (fine.g - 0.5) + 0.9 * (broad.b - 0.5) - 0.7 * smoothdrop(0.35, 0.75, n.z);
    float lying = smoothstep(0.3, 0.7, drift) * min(8.0 * snow, 1.0) * smoothdrop(-0.3, -0.05, depth);
    albedo = mix(albedo, SNOW * (0.86 + 0.2 * fine.b), lying);
    float sun = max(dot(n, towards_sun), 0.0) * max(relief.b, 0.0) * sunlight(position, n, 0.003);
#if QUALITY > 0
    // Caustics: bright lines where two drifting noises agree.
    float ripple = texture(noise_map, position.xy / 8.0 + seconds * 0.02).g - texture(noise_map, position.yx / 8.0 - seconds * 0.017).g;
    sun *= 1.0 + smoothstep(0.0, 0.4, depth) * (smoothdrop(0.0, 0.07, abs(ripple)) - 0.2) * 1.3 / (1.0 + 0.1 * abs(depth));
#endif
    albedo *= 1.0 + 1.2 * smoothdrop(0.4, 0.7, relief.a) * rocky * (1.0 - lying);  // The eye adapts to a cave.
    vec3 light = albedo * (sun_colour * 0.62 * sun + ambient(vec3(0.0, 0.0, abs(n.z) - 0.3 * n.x)) * relief.a);
    float heat = lava.y * lava.y * (2.2 * crack * smoothstep(0.35, 0.6, broad.a + lava.y - 0.5) + 2.0 * smoothstep(0.75, 1.0, lava.y) * fine.g);
    light += heat * vec3(2.2, 0.3 + 0.12 * heat, 0.02);
    colour = vec4(tone_map(QUALITY == 0 ? light * kept + added : hazed(light, position)), 1.0);
}
