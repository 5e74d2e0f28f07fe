// A dark gallery wall with a pool of light on it.
in vec2 screen;
uniform vec4 backdrop_tint;  // a plain colour over it, and how much
out vec4 colour;

void main() {
    vec2 from_pool = (screen - vec2(0.0, 0.12)) * vec2(0.75, 0.85);
    float pool = 1.0 / (1.0 + 1.5 * dot(from_pool, from_pool));
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) / 255.0;
    colour = vec4(mix(vec3(0.05, 0.06, 0.075), vec3(0.185, 0.22, 0.255), pool * pool) + dither, 1.0);
    colour.rgb = mix(colour.rgb, backdrop_tint.rgb, backdrop_tint.a);
}
