// The editor's highlight. An amount of 1 is the ghost of a part that has not been dropped yet.
const vec3 ACCENT = vec3(1.0, 0.72, 0.28);
const float FADED = -0.5;  // Below this, a part is drawn as glass instead.

vec3 glowing(vec3 colour, float amount, vec3 normal, vec3 view) {
#ifdef FADING
    if (amount < FADED) discard;
#endif
    amount = max(amount, 0.0);
    float edge = 1.0 - abs(dot(normal, view));
    float ghost = smoothstep(0.7, 1.0, amount);
    colour = mix(colour, ACCENT * (0.45 + 0.6 * dot(colour, vec3(0.33))), ghost * 0.8);
    return mix(colour, ACCENT * 1.1, min(amount * (0.2 + 1.9 * edge * edge), 0.9));
}
