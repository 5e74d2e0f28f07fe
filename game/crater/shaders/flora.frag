in vec3 painted;
#ifdef NEAR
uniform sampler2DArray leaf_pictures;
in vec3 on_leaf;
#endif
#if QUALITY > 0
uniform sampler2D noise_map;
in vec3 grain;
#endif
out vec4 colour;

void main() {
    colour = vec4(painted, 1.0);
#ifdef NEAR
    if (texture(leaf_pictures, on_leaf).a < 0.35 && on_leaf.z > -0.5) discard;
#endif
#if QUALITY > 0
    vec3 facing = abs(cross(dFdx(grain), dFdy(grain)));
    vec4 mottle = texture(noise_map, (facing.z > max(facing.x, facing.y) ? grain.xy : facing.x > facing.y ? grain.yz : grain.xz) / 5.0);
    colour.rgb *= 0.72 + 0.28 * mottle.b + 0.28 * mottle.a;
#endif
}
