// Bark, petals and caps. With LEAVES, leaves. With SHADOW, only their shapes.
#include "lighting.glsl"
#include "glow.glsl"
#include "paint.glsl"

uniform sampler2DArray leaf_pictures;
in vec3 position, normal, rest, grain;
in vec4 painted;
in float glow_amount;
out vec4 colour;

float hash(vec2 cell) { return fract(sin(dot(cell, vec2(12.9898, 78.233))) * 437.585); }

// Smooth noise that repeats `round` times about the stem.
float stem_noise(vec2 at, float round) {
    vec2 cell = floor(at), share = smoothstep(0.0, 1.0, at - cell), x = mod(cell.x + vec2(0.0, 1.0), round);
    vec2 low = vec2(hash(vec2(x.x, cell.y)), hash(vec2(x.y, cell.y)));
    vec2 high = vec2(hash(vec2(x.x, cell.y + 1.0)), hash(vec2(x.y, cell.y + 1.0)));
    vec2 across = mix(low, high, share.y);
    return mix(across.x, across.y, share.x);
}

float bark(vec2 at, float kind) {
    float fine = stem_noise(at * vec2(kind > 3.5 ? 6.0 : 36.0, kind > 3.5 ? 5.0 : 1.1), kind > 3.5 ? 6.0 : 36.0);
    float furrowed = 0.66 + 0.44 * smoothstep(0.0, 0.3, abs(fine - 0.5));
    float ringed = 0.62 + 0.38 * smoothstep(0.0, 0.14, abs(fract(at.y * 0.45) - 0.5)) + 0.08 * fine;
    return kind < 0.5 ? 1.0 : kind < 1.5 ? furrowed : kind < 2.5 ? 0.96 + 0.08 * fine : kind < 3.5 ? ringed : 1.0 - 0.75 * smoothstep(0.72, 0.8, fine);
}

void main() {
#ifdef LEAVES
    vec4 picture = texture(leaf_pictures, vec3(grain.xy, floor(grain.z + 0.5)));
    if (picture.a < 0.4) discard;
    vec3 n = normalize(normal), own = painted.rgb * picture.r * 1.12;
#else
    vec3 n = normalize(normal), own = painted.rgb * bark(grain.xy, grain.z);
    n *= dot(n, normalize(eye - position)) < -0.15 ? -1.0 : 1.0;  // A petal has one face.
#endif
#ifdef SHADOW
    colour = vec4(1.0);
#else
    vec3 albedo = linear(with_paint(own, rest)), view = normalize(eye - position);
    n = normalize(n + view * max(0.4 - dot(n, view), 0.0));  // Thin things would otherwise be all rim light.
    vec3 light = shade(albedo, position, n, 0.95, painted.a);
#ifdef LEAVES
    light += albedo * sun_colour * vec3(0.1, 0.11, 0.04);  // what comes through
#endif
    colour = vec4(glowing(tone_map(hazed(light, position)), 0.6 * glow_amount + 0.4 * floor(glow_amount), n, view), opacity());
#endif
}
