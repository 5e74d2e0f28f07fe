// One sun with a shadow map, light from the sky and the ground, and the curve from light to screen colour.
#include "smoothdrop.glsl"
#ifdef HOSTED
#include "host_lighting.glsl"
#else

uniform vec3 eye, towards_sun, sun_colour, sky_colour, bounce_colour, rim_colour;
uniform sampler2DShadow shadow_map;
uniform mat4 to_shadow;
uniform vec2 shadow_texel;  // in the map, and in metres
const float glint = 1.0;    // How bright the catchlight in an eye is.

float opacity() { return 1.0; }

vec3 linear(vec3 srgb) { return srgb * srgb * (0.75 + 0.25 * srgb); }

vec3 tone_map(vec3 light) {
    light = light * (1.0 + 0.12 * light) / (1.0 + 0.42 * light) * 1.12;
    vec3 root = sqrt(max(light, 0.0));
    return root * (1.14 - 0.14 * min(root, 1.0));
}

// 1 in the sun and 0 in shadow. `softness` is the blur's radius as a share of the map.
float sunlight(vec3 position, vec3 normal, float softness) {
    vec3 at = (to_shadow * vec4(position + normal * shadow_texel.y * (1.5 + softness / shadow_texel.x), 1.0)).xyz;
    if (max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.49) return 1.0;
    at.z = min(at.z - 0.0006, 0.9999);
#if QUALITY == 0 && defined(OUTDOORS)
    return textureLod(shadow_map, at, 0.0);
#endif
    const int TAPS = QUALITY == 0 ? 4 : QUALITY == 1 ? 10 : 20;
    float lit = 0.0;
    for (int k = 0; k < TAPS; k++) {
        float turn = 2.39996 * float(k);  // the golden angle
        vec2 offset = vec2(cos(turn), sin(turn)) * sqrt((float(k) + 0.5) / float(TAPS));
        lit += textureLod(shadow_map, at + vec3(offset * softness, 0.0), 0.0);
    }
    return lit / float(TAPS);
}

vec3 ambient(vec3 normal) { return mix(bounce_colour, sky_colour, 0.5 + 0.5 * normal.z); }

// The plated style has one even light, and one step of shade.
vec3 flat_light() { return 0.45 * sun_colour + sky_colour; }

float shade_share(vec3 normal) { return 0.36 * step(dot(normal, towards_sun), 0.25); }

// Light on a living surface: it wraps a little past the terminator, and warms there.
vec3 shade(vec3 albedo, vec3 position, vec3 normal, float openness, float gloss) {
    vec3 view = normalize(eye - position);
#ifdef PLATED
    return albedo * flat_light() * (1.0 - 1.6 * shade_share(normal));
#endif
    float facing = dot(normal, towards_sun);
    float lit = sunlight(position, normal, 0.005);
    vec3 wrap = vec3(0.22, 0.12, 0.09);
    vec3 diffuse = sun_colour * max((facing + wrap) / (1.0 + wrap), 0.0) * lit * 0.62 * (0.6 + 0.4 * openness);
    float edge = 1.0 - max(dot(normal, view), 0.0);
    edge *= edge;
    float highlight = pow(max(dot(normal, normalize(view + towards_sun)), 0.0), mix(14.0, 160.0, gloss * gloss));
    vec3 sheen = sun_colour * highlight * mix(0.02, 1.1, gloss * gloss * gloss) * lit;
    return albedo * (diffuse + ambient(normal) * openness) + sheen + rim_colour * edge * edge * openness * (0.3 + albedo);
}

#ifdef OUTDOORS
uniform vec4 haze;        // its colour, and how much of a light it takes in a metre
uniform vec2 water;       // its level, and its murk: 1 for a small creature, and less so that a giant can be seen
uniform vec3 water_glow;  // the colour of light that it scatters, at the surface
const vec3 ABSORPTION = vec3(0.14, 0.052, 0.042);  // a metre

vec3 glow_at(float depth) {
    float dim = 1.0 / (1.0 + 0.035 * water.y * depth);
    return water_glow * dim * vec3(dim * dim, dim, 1.0);
}

// What water and air do to light on its way down to a point and on to the eye: the share kept, and what is added.
mat2x3 veil(vec3 position) {
    float away = distance(position, eye), depth = max(water.x - position.z, 0.0), eye_depth = max(water.x - eye.z, 0.0);
    float wet = away * (min(depth, eye_depth) > 0.0 ? 1.0 : (depth + eye_depth) / (abs(position.z - eye.z) + 1e-6));
    vec3 kept = 1.0 + ABSORPTION * water.y * (wet + 0.4 * depth / (1.0 + 0.05 * depth)) * 0.25;
    kept = 1.0 / (kept * kept);
    kept *= kept;
    vec3 glow = glow_at(eye_depth + 0.5 * (depth - eye_depth) * min(40.0 / (water.y * wet + 1e-6), 1.0));
    float hazy = (away - wet) * haze.a * float(eye_depth == 0.0);
    float clear = 1.0 / (hazy + 1.0);
    return mat2x3(kept * clear / (1.0 + 0.012 * water.y * depth), mix(haze.rgb, glow * (1.0 - kept), clear));
}

vec3 hazed(vec3 light, vec3 position) {
    mat2x3 between = veil(position);
    return light * between[0] + between[1];
}
#else
vec3 hazed(vec3 light, vec3 position) { return light; }
#endif
#endif
