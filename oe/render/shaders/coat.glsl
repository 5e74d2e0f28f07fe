// The layers of a coat, laid on the resting body so that they stay put on a moving one.
// LAYERS is a list of LAYER(index, mapping, mask), which the program defines for each coat.
#include "recolouring.glsl"

uniform sampler2DArray coat_tiles;
uniform vec4 coat_layers[8];  // tiles a metre, reach, opacity, and the number of its mapping and mask
uniform vec4 coat_ball;       // the body's middle, and its thickest radius

struct Spot { vec3 rest, normal; float pale, along; };

vec4 tile(int layer, vec2 at) {
#ifdef ONE_COLOUR
    return textureLod(coat_tiles, vec3(at, layer), 1.0);
#else
    return texture(coat_tiles, vec3(at, layer));
#endif
}

vec4 along_the_body(int layer, Spot spot) {
    return tile(layer, vec2(spot.along, 0.8 * coat_ball.w * acos(clamp(0.97 * spot.pale, -1.0, 1.0))) * coat_layers[layer].x);
}

vec4 spherical(int layer, Spot spot) {
    vec3 way = normalize(spot.rest - coat_ball.xyz);
    return tile(layer, vec2(asin(clamp(way.y, -1.0, 1.0)), atan(abs(way.x) + 1e-9, -way.z)) * 2.0 * coat_ball.w * coat_layers[layer].x);
}

vec4 triplanar(int layer, Spot spot) {
    vec3 p = vec3(abs(spot.rest.x), spot.rest.yz) * coat_layers[layer].x, share = abs(spot.normal);
    share = max(share - max(share.x, max(share.y, share.z)) + 0.16, 0.0);
    share /= share.x + share.y + share.z;
    return tile(layer, p.yz) * share.x + tile(layer, p.xz + 0.3) * share.y + tile(layer, p.yx + 0.6) * share.z;
}

// Each mask gives a layer's alpha. Markings narrow as they near the end of their reach, and others fade.
float fading(float reach, float pale) { return smoothstep(-0.6, 0.6, pale + 1.7 - 3.3 * reach); }

float soft(float alpha, float reach, float pale) { return alpha * (1.0 - fading(reach, pale)); }

float cut(float alpha, float reach, float pale) {
    float ink = alpha - 0.5 - 0.42 * fading(reach, pale), blur = 0.016 + fwidth(ink);
    return smoothstep(-blur, blur, ink);
}

float underneath(float alpha, float reach, float pale) {
    return smoothstep(-0.22, 0.22, pale + alpha - 0.5 - 1.35 + 2.05 * reach);
}

// LAYERS may call this in place of a list, so that one program serves every coat.
vec3 any_layers(Spot spot, vec3 coat) {
    for (int k = 0; k < 8 && coat_layers[k].w > 0.0; k++) {
        int method = int(coat_layers[k].w) - 1, mapping = method % 3, mask = method / 3;
        vec4 found = mapping == 0 ? triplanar(k, spot) : mapping == 1 ? spherical(k, spot) : along_the_body(k, spot);
        float reach = coat_layers[k].y;
        vec3 masks = vec3(soft(found.a, reach, spot.pale), cut(found.a, reach, spot.pale), underneath(found.a, reach, spot.pale));
        coat = mix(coat, found.rgb, coat_layers[k].z * masks[mask]);
    }
    return coat;
}

vec3 coat_at(Spot spot) {
    vec3 coat = vec3(0.5);
    vec4 found;
#define LAYER(k, mapping, mask) found = mapping(k, spot); coat = mix(coat, found.rgb, own_opacity(k, coat_layers[k].z) * mask(found.a, coat_layers[k].y, spot.pale));
    LAYERS
    return coat * (1.0 + 0.2 * min(spot.pale + 0.2, 0.15));
}
