// The water's surface: what it mirrors, and foam at the shore. What is seen through it tints itself.
#include "outdoors.glsl"

uniform float choppiness;
in vec3 position;
in vec2 slope;
out vec4 colour;

// The land in the mirror. The low preset takes the cliffs for a plain ring.
vec3 mirror(vec3 world, vec3 way) {
    vec3 sky = sky_towards(way) + sun_colour * 6.0 * smoothstep(0.996, 0.999, dot(way, towards_sun));
#if QUALITY == 0
    const float RIM_RADIUS = 430.0, RIM_HEIGHT = 62.0;
    float outward = dot(world.xy, way.xy), inside = RIM_RADIUS * RIM_RADIUS - dot(world.xy, world.xy);
    float to_rim = sqrt(max(outward * outward + inside, 0.0)) - outward;
    float clear = to_rim > 0.0 ? smoothstep(0.75, 1.2, (world.z + to_rim * way.z) / RIM_HEIGHT) : 1.0;
    return mix(vec3(0.04) * sun_colour + 0.1 * horizon, sky, clear);
#else
    const int STEPS = 10 + 6 * QUALITY;
    vec3 light = vec3(0.0);
    float clear = 1.0;
    for (int k = 1; k <= STEPS; k++) {
        float share = float(k) / float(STEPS), away = 3.0 + 620.0 * share * share * sqrt(share);
        vec3 at = world + way * away;
        float land = textureLod(height_map, on_map(at.xy), 0.0).r;
        float hit = smoothstep(-0.03 * away, 0.07 * away, land - at.z) * smoothstep(-1.0, 1.0, land - world.z);
        vec3 albedo = mix(vec3(0.1, 0.13, 0.08), vec3(0.15, 0.1, 0.07), smoothstep(8.0, 22.0, at.z));
        light += clear * hit * mix(albedo * (0.3 * sun_colour + 1.3 * sky_colour), haze.rgb, away * haze.a / (away * haze.a + 1.0));
        clear *= 1.0 - hit;
    }
    return light + clear * sky;
#endif
}

void main() {
    vec3 world = position + origin, view = normalize(position - eye);
    float depth = world.z - textureLod(height_map, on_map(world.xy), 0.0).r;
    vec4 swell = texture(noise_map, world.xy / vec2(41.0, 29.0) + seconds * vec2(0.006, 0.009));
    vec4 ripple = texture(noise_map, position.xy / 8.0 - seconds * vec2(0.021, 0.008));
    vec3 n = normalize(vec3(((swell.gb - 0.5) * 0.3 + (ripple.bg - 0.5) * 0.2) * choppiness - slope, 1.0));
    float grazing = 1.0 - abs(dot(view, n));
#ifdef UNDER
    // From below, the sky shows through a round window. Outside it the surface mirrors the deep.
    float window = smoothdrop(0.28, 0.42, grazing);
    vec3 light = mix(water_glow * (1.1 + 2.2 * ripple.g * swell.b), horizon * 1.2 + sun_colour * 0.12, window);
    light += sun_colour * 2.0 * window * smoothstep(0.93, 1.0, dot(normalize(view - 0.6 * vec3(n.xy, 0.4)), towards_sun));
    colour = vec4(tone_map(hazed(light, position)), 1.0);
#else
    vec3 mirrored = reflect(view, normalize(n + vec3(0.0, 0.0, 6.0 * grazing * grazing)));  // Far ripples average out.
    mirrored.z = abs(mirrored.z);
    float fresnel = 0.05 + 0.7 * grazing * grazing * grazing * grazing * grazing;
    float lap = depth + 0.05 * sin(seconds * 1.1 + 9.0 * swell.r);
    float foam = smoothdrop(0.03, 0.11, lap + 0.22 * (ripple.a - 0.5)) * smoothstep(-0.02, 0.02, lap);
    foam = max(foam, smoothstep(0.75, 0.85, 0.6 * ripple.b + 0.2 * swell.a + 0.1 * choppiness + 0.2 * (position.z - water.x)) * step(1.3, choppiness));
    vec3 light = mirror(world, mirrored);
    float cover = max(fresnel * smoothstep(0.0, 0.1, lap), 0.75 * foam);
    if (max(abs(world.x), abs(world.y)) > grid.x * grid.y * 0.47) {  // Past the land, nothing lies beneath.
        light = mix(glow_at(20.0), light, cover);
        cover = 1.0;
    }
    light = mix(light, 0.3 * sun_colour + 0.8 * sky_colour, foam);
    colour = vec4(tone_map(hazed(light, vec3(position.xy, max(position.z, water.x)))), cover);
#endif
}
