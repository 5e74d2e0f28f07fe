// The lab's furniture. A ball has stripes, so that it can be seen to roll.
#include "lighting.glsl"
#include "glow.glsl"

uniform vec4 paint;  // a colour, and whether it is striped
uniform float glow;
in vec3 position, normal, rest;
out vec4 colour;

void main() {
    vec3 n = normalize(normal);
    float stripe = paint.a * smoothstep(-0.03, 0.03, rest.x * rest.z * (rest.x * rest.x - rest.z * rest.z) * 8.0);
    vec3 light = shade(linear(mix(paint.rgb, vec3(0.93, 0.9, 0.84), stripe)), position, n, 0.8, 0.2 + 0.4 * paint.a);
    colour = vec4(glowing(tone_map(light), glow, n, normalize(eye - position)), 1.0);
}
