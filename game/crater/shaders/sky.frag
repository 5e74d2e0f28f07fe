#include "outdoors.glsl"

uniform float cloudiness;
in vec3 ray;
out vec4 colour;

void main() {
    vec3 direction = normalize(ray);
#ifdef UNDER
    vec3 light = hazed(glow_at(water.x - eye.z), eye + vec3(direction.xy, min(direction.z, 0.0)) * 200.0 / water.y);
#else
    vec3 light = sky_towards(direction);
    vec2 overhead = direction.xy / (max(direction.z, 0.0) + 0.45) * 0.3 + seconds * (0.0006 - 0.0003 * wind.xy);
    vec4 cloud = textureLod(noise_map, overhead, 0.0);
    float density = cloud.r + 0.25 * (cloud.b - 0.5) + 0.08 * (cloud.a - 0.5);
    float cover = smoothstep(0.55, 0.72, density) * smoothstep(0.0, 0.15, direction.z) * cloudiness;
    light = mix(light, mix(0.3 * sun_colour + 0.8 * horizon, 0.1 * sun_colour + 0.72 * horizon, smoothstep(0.66, 0.95, density)), 0.9 * cover);
    light += sun_colour * 5.0 * smoothstep(0.9993, 0.9997, dot(direction, towards_sun)) * (1.0 - cover);
    vec3 cell = fract(floor(direction * 260.0) * vec3(0.1372, 0.1091, 0.0893));  // Stars, if the sky is dark enough.
    cell += dot(cell, cell.yzx + 27.17);
    light += step(0.9975, fract((cell.x + cell.y) * cell.z)) * max(0.1 - zenith.b, 0.0) * 7.0;
#endif
    colour = vec4(tone_map(light), 1.0);
}
