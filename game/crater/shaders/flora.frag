in vec3 painted;
#if QUALITY > 0
uniform sampler2D noise_map;
in vec3 grain;
#endif
out vec4 colour;

void main() {
    colour = vec4(painted, 1.0);
#if QUALITY > 0
    vec4 mottle = texture(noise_map, (grain.xy + grain.z * vec2(0.8, -0.6)) / 5.0);
    colour.rgb *= 0.66 + 0.34 * mottle.b + 0.34 * mottle.a;
#endif
}
