uniform sampler2D picture;
uniform float least_alpha;  // 1 draws the picture opaque
in vec2 uv;
in vec4 painted;
out vec4 colour;

void main() {
    vec4 texel = texture(picture, uv);
    colour = painted * vec4(texel.rgb, max(texel.a, least_alpha));
#ifdef SRGB_WINDOW  // Such a window encodes what it is given, and these colours are encoded already.
    colour.rgb = mix(colour.rgb / 12.92, pow((colour.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, colour.rgb));
#endif
}
