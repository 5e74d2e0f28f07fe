// Skin in its coat and paint. With FUR, the tufts that grow from it.
#include "lighting.glsl"
#include "glow.glsl"
#include "coat.glsl"
#include "paint.glsl"
#include "wounds.glsl"

uniform float coat_gloss;

in vec3 position, normal, rest, rest_normal;
in vec4 painted;  // paleness, openness, metres along the skeleton, and distance from a seam or along a tuft
in vec2 accents;  // the seam's strength or the way across a tuft, and the glow
in vec2 trimmed;  // how bare it is or a tuft's own number, and the kind of tuft
#ifdef DEFORMED
in vec2 coat_shift;
#else
const vec2 coat_shift = vec2(0.0);
#endif
out vec4 colour;

void main() {
    vec3 n = normalize(normal);
#ifdef FUR
    float along = painted.w, across = accents.x, tone = 0.93 + 0.14 * trimmed.x;
    if (trimmed.y < 1.5) {  // Four hairs, which come to points at different lengths.
        float place = 2.0 * across * (1.0 + 0.25 * along), hair = fract(sin(floor(place) * 12.9 + trimmed.x * 71.0) * 437.5);
        if (abs(place) > 2.0 || abs(fract(place) - 0.5) > 0.75 * (1.0 - along / (0.65 + 0.35 * hair))) discard;
        tone *= 0.84 + 0.26 * along + 0.08 * hair;
    } else if (trimmed.y < 2.5) {  // A vane with a round end, a shaft and barbs.
        float out_from_middle = length(vec2(across, max(along - 0.55, 0.0) / 0.45));
        if (out_from_middle > 1.0) discard;
        tone *= 0.76 + 0.28 * along + 0.1 * smoothstep(0.7, 1.0, out_from_middle) - 0.1 * smoothdrop(0.0, 0.12, abs(across));
        tone *= 1.0 + 0.025 * sin(60.0 * along - 14.0 * abs(across));
    } else {
        tone *= 0.78 + 0.32 * along;
    }
#endif
    Spot spot = Spot(rest, normalize(rest_normal), painted.x + coat_shift.x, painted.z + coat_shift.y);
    Wound wound = wound_at(rest, spot.normal, coat_ball.w);
    vec3 coat = wounded(recoloured(with_paint(coat_at(spot), rest)), wound);
#ifdef FUR
    if (wound.open + 2.0 * wound.bruise > 0.5) discard;  // A wound has torn the fur away.
    coat *= tone;
    vec3 view = normalize(eye - position);  // A tuft on the outline would otherwise be all rim light.
    n = normalize(n + view * max(0.35 - dot(n, view), 0.0));
    float gloss = 0.12;
#else
    float gloss = trimmed.x < 0.0 ? max(-trimmed.x, coat_gloss) : mix(coat_gloss, 0.62, trimmed.x);
    gloss = mix(gloss, 0.5, wound.wet);
    float seam = abs(accents.x) * (1.0 - smoothstep(0.015, 0.045 + fwidth(painted.w), abs(painted.w)));
    coat *= 1.0 - 1.4 * max(trimmed.x, 0.0) * (1.0 - trimmed.x);
    coat = mix(coat, vec3(0.55, 0.17, 0.19), max(-accents.x, 0.0) * step(painted.w, 0.0));
    coat = mix(coat, vec3(0.16, 0.06, 0.05), 0.92 * seam);
#endif
#ifdef BAKE
    colour = vec4(coat, 1.0);
    return;
#endif
    vec3 lit = tone_map(hazed(shade(linear(coat), position, n, painted.y, gloss), position));
    colour = vec4(glowing(lit, accents.y, n, normalize(eye - position)), opacity());
}
