// What all of the crater shares: its maps, the sky's colour, haze, and the colour of its turf.
#include "lighting.glsl"

uniform sampler2D height_map, relief_map, noise_map;
uniform vec2 grid;  // metres to a cell, and samples to a side
uniform float water_level, seconds;

const vec3 HORIZON = vec3(0.62, 0.74, 0.86), ZENITH = vec3(0.1, 0.27, 0.68);
const vec3 DEEP_WATER = vec3(0.004, 0.085, 0.19), SHALLOW_WATER = vec3(0.04, 0.36, 0.36);

vec2 on_map(vec2 place) { return place / (grid.x * grid.y) + 0.5; }

vec3 sky_towards(vec3 direction) {
    float low = 1.0 - max(direction.z, 0.0), sunward = max(dot(direction, towards_sun), 0.0);
    low *= low;
    sunward *= sunward;
    return mix(ZENITH, HORIZON, low * low) + vec3(0.3, 0.24, 0.13) * sunward * sunward * sunward;
}

vec3 hazed(vec3 light, vec3 position) {
    float away = distance(position, eye);
    if (eye.z < water_level) return mix(light, 0.35 * SHALLOW_WATER, 1.0 - 0.75 * exp(-away / 14.0));
    return mix(light, HORIZON * vec3(0.8, 0.88, 1.0), away / (away + 3200.0));
}

vec3 turf(vec4 broad) {
    vec3 green = mix(vec3(0.055, 0.125, 0.035), vec3(0.15, 0.21, 0.055), smoothstep(0.3, 0.7, broad.r));
    return mix(green, vec3(0.28, 0.24, 0.09), 0.7 * smoothstep(0.55, 0.8, broad.g));
}

// 0 on the beach, and 1 where grass grows.
float grassiness(float height, vec4 broad) {
    return smoothstep(1.0, 1.5, height - water_level + 2.2 * (broad.b - 0.5));
}
