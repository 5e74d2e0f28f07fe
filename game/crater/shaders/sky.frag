#include "outdoors.glsl"

in vec3 ray;
out vec4 colour;

void main() {
    vec3 direction = normalize(ray), light = sky_towards(direction);
    vec2 overhead = direction.xy / (max(direction.z, 0.0) + 0.45) * 0.3 + seconds * 0.0006;
    vec4 cloud = textureLod(noise_map, overhead, 0.0);
    float density = cloud.r + 0.25 * (cloud.b - 0.5) + 0.08 * (cloud.a - 0.5);
    float cover = smoothstep(0.55, 0.72, density) * smoothstep(0.0, 0.15, direction.z);
    light = mix(light, mix(vec3(1.25, 1.2, 1.15), vec3(0.68, 0.72, 0.82), smoothstep(0.66, 0.95, density)), 0.9 * cover);
    light += sun_colour * 5.0 * smoothstep(0.9993, 0.9997, dot(direction, towards_sun)) * (1.0 - cover);
    if (eye.z < water_level) light = hazed(light, eye + direction * 1000.0);
    colour = vec4(develop(light), 1.0);
}
