// One round sprite of the plated style, in one flat colour. With SHADING, the translucent plate over one that is unlit.
#include "lighting.glsl"
#include "glow.glsl"
#include "coat.glsl"
#include "paint.glsl"

in vec3 position, normal, rest, rest_normal;
in vec4 painted;  // as for skin, or its own colour, and then the way up the sprite
in vec2 accents;  // the way across the sprite, and the glow
in vec2 trimmed;  // nothing, and 0 if it is coated, 1 if it has its own colour, or 2 if it is black
out vec4 colour;

void main() {
    if (length(vec2(accents.x, painted.w)) > 1.0) discard;
#ifdef SHADING
    colour = vec4(0.05, 0.04, 0.16, shade_share(normal));
#else
    vec3 own = trimmed.y < 0.5 ? coat_at(Spot(rest, rest_normal, painted.x, painted.z)) : painted.rgb;
    own = trimmed.y > 1.5 ? vec3(0.03) : with_paint(own, rest);
    colour = vec4(glowing(tone_map(hazed(linear(own) * flat_light(), position)), accents.y, normal, normal), 1.0);
#endif
}
