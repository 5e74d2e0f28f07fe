// How wind or a current moves a point of a plant. `breeze` is a steady lean, the strength of its gusts, and their phase.
vec3 swayed(vec3 position, float sway, vec4 breeze, vec3 rest) {
    float phase = breeze.w + dot(rest, vec3(0.5, 0.7, 0.4));
    vec2 gust = vec2(sin(phase) + 0.4 * sin(2.3 * phase + 1.0), sin(0.8 * phase + 2.0) + 0.3 * sin(3.1 * phase));
    vec2 lean = breeze.xy * (1.0 + 0.3 * gust.x) + breeze.z * gust;
    return position + sway * vec3(lean, -0.2 * dot(lean, lean));
}
