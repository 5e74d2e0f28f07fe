// The assist's rings glow brighter as they work harder.
uniform float strain;
in vec3 normal;
out vec4 colour;

void main() {
    vec3 glow = mix(vec3(0.35, 0.85, 1.0), vec3(1.0, 0.75, 0.3), strain);
    colour = vec4(glow * (0.85 + 0.2 * normalize(normal).z), 1.0);
}
