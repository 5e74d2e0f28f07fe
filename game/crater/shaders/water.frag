// The lake: clear over sand, dark over the deep, mirroring the sky and the cliffs, with foam at the shore.
#include "outdoors.glsl"

in vec3 position;
out vec4 colour;

const float RIM_RADIUS = 430.0, RIM_HEIGHT = 62.0;

void main() {
    float depth = water_level - textureLod(height_map, on_map(position.xy), 0.0).r;
    vec4 swell = texture(noise_map, position.xy / vec2(41.0, 29.0) + seconds * vec2(0.006, 0.009));
    vec4 ripple = texture(noise_map, position.xy / vec2(7.0, 9.0) - seconds * vec2(0.021, 0.008));
    vec3 n = normalize(vec3((swell.gb - 0.5) * 0.3 + (ripple.bg - 0.5) * 0.17, 1.0));
    vec3 view = normalize(position - eye), mirrored = reflect(view, n);
    mirrored.z = abs(mirrored.z);

    // The cliffs are mirrored as a plain ring of rock.
    float outward = dot(position.xy, mirrored.xy);
    float to_rim = sqrt(max(outward * outward + RIM_RADIUS * RIM_RADIUS - dot(position.xy, position.xy), 0.0)) - outward;
    float over_rim = to_rim > 0.0 ? smoothstep(0.75, 1.2, to_rim * mirrored.z / RIM_HEIGHT) : 1.0;
    vec3 reflection = mix(vec3(0.07, 0.12, 0.17), sky_towards(mirrored), over_rim);
    reflection += sun_colour * 6.0 * smoothstep(0.996, 0.999, dot(mirrored, towards_sun));
    float grazing = 1.0 - abs(dot(view, n));
    float fresnel = 0.03 + 0.55 * grazing * grazing * grazing * grazing * grazing;

    float murk = 1.0 - exp(-max(depth, 0.0) * (0.55 + 0.9 * grazing));
    vec3 body = mix(SHALLOW_WATER, DEEP_WATER, smoothstep(0.0, 15.0, depth));
    float lap = depth + 0.05 * sin(seconds * 1.1 + 9.0 * swell.r);
    float foam = smoothstep(0.11, 0.03, lap + 0.22 * (ripple.a - 0.5)) * smoothstep(-0.02, 0.02, lap);
    float cover = max(1.0 - (1.0 - murk) * (1.0 - fresnel * smoothstep(0.0, 0.1, lap)), 0.75 * foam);
    vec3 light = mix(mix(body, reflection, fresnel / max(fresnel + murk * (1.0 - fresnel), 0.01)), vec3(1.1), foam);
    if (eye.z < water_level) {
        light = mix(HORIZON * 1.3, SHALLOW_WATER * 0.6, smoothstep(0.25, 0.5, grazing));
        cover = 1.0;
    }
    colour = vec4(develop(hazed(light, position)), cover);
}
