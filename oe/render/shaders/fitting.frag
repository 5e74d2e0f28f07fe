// Eyes, claws, horns, webs and cloth.
#include "lighting.glsl"
#include "glow.glsl"
#include "paint.glsl"
#include "recolouring.glsl"

in vec3 position, normal, rest;
in vec4 painted;  // red, green, blue, gloss
in vec2 accents, trimmed;
out vec4 colour;

void main() {
    vec3 n = normalize(normal), view = normalize(eye - position);
    vec3 own = recoloured(trimmed.y > 0.5 ? painted.rgb : with_paint(painted.rgb, rest));
#ifdef BAKE
    colour = vec4(own, 1.0);
    return;
#endif
    vec3 light = shade(linear(own), position, n, 0.9, painted.a);
    // A wet eye always holds a catchlight, even under its brow.
    float catchlight = smoothstep(0.975, 0.985, dot(n, normalize(view * 1.6 + towards_sun)));
    light += step(0.95, painted.a) * catchlight * 1.6 * glint;
    colour = vec4(glowing(tone_map(hazed(light, position)), accents.y, n, view), opacity());
}
