// What all of the crater shares: its maps, the sky's colour, and the colour of its turf.
// Positions are measured from `origin`, which follows the camera so that a gnat is drawn without shaking.
#include "lighting.glsl"

uniform sampler2D height_map, relief_map, noise_map;
uniform vec2 grid;  // metres to a cell, and samples to a side
uniform vec3 origin, focus, wind, zenith, horizon;
uniform float seconds;

vec2 on_map(vec2 place) { return place / (grid.x * grid.y) + 0.5; }

// What lies on the ground in a sandbox: new lava, that lava's heat, and snow. Each is from 0 to 1.
uniform sampler2D cover_map;
uniform float cover_width;  // metres
const vec3 SNOW = vec3(0.74, 0.77, 0.82);

vec3 cover_at(vec2 place) { return textureLod(cover_map, place / cover_width + 0.5, 0.0).rgb; }

vec3 sky_towards(vec3 direction) {
    float low = 1.0 - max(direction.z, 0.0), sunward = max(dot(direction, towards_sun), 0.0);
    low *= low;
    sunward *= sunward;
    return mix(zenith, horizon, low * low) + horizon.bgr * vec3(0.35, 0.32, 0.21) * sunward * sunward * sunward;
}

vec3 turf(vec4 broad) {
    vec3 green = mix(vec3(0.055, 0.125, 0.035), vec3(0.15, 0.21, 0.055), smoothstep(0.3, 0.7, broad.r));
    return mix(green, vec3(0.28, 0.24, 0.09), 0.7 * smoothstep(0.55, 0.8, broad.g));
}

// 0 on the beach, and 1 where grass grows.
float grassiness(float height, vec4 broad) { return smoothstep(1.0, 1.5, height + 2.2 * (broad.b - 0.5)); }

// Each speck or tuft keeps its place in the world, and jumps to the far side of its patch when the camera leaves it.
vec3 wrapped(vec3 home, float reach) { return (fract(home - (focus + origin) / (2.0 * reach)) - 0.5) * 2.0 * reach; }
