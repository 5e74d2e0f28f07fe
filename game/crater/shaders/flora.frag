in vec3 painted;
#if QUALITY > 0
uniform sampler2D noise_map;
in vec3 grain;
#endif
out vec4 colour;

void main() {
    colour = vec4(painted, 1.0);
#if QUALITY > 0
    vec3 facing = abs(cross(dFdx(grain), dFdy(grain)));
    vec4 mottle = texture(noise_map, (facing.z > max(facing.x, facing.y) ? grain.xy : facing.x > facing.y ? grain.yz : grain.xz) / 5.0);
    colour.rgb *= 0.66 + 0.34 * mottle.b + 0.34 * mottle.a;
#endif
}
