// A mod's mesh, with its glTF material. With SHADOW, only its shape.
#include "lighting.glsl"
#include "glow.glsl"
#include "paint.glsl"

in vec3 position, normal, rest;
in vec4 painted;            // red, green, blue, alpha
in vec2 accents, trimmed;   // its material's row and the glow; its place on the textures
uniform sampler2DArray model_pictures;
uniform sampler2D model_materials;  // as `model_materials.py` lays it out
out vec4 colour;

const int COLOUR = 0, METAL_ROUGHNESS = 1, NORMAL = 2, EMISSION = 3, OCCLUSION = 4, SURFACE = 5, GLOWING = 6, ALPHA = 7;
vec2 step_right = vec2(0.0), step_up = vec2(0.0);  // How the place on the textures changes from one pixel to the next.

vec4 material(int column) { return texelFetch(model_materials, ivec2(column, int(accents.x + 0.5)), 0); }

// White, if the material has no such texture.
vec4 sampled(int column) {
    vec4 map = material(column);  // its layer, how it wraps each way, and whether it is sharp
    if (map.x < 0.5) return vec4(1.0);
    float side = float(textureSize(model_pictures, 0).x);
    vec2 at = mix(trimmed, 1.0 - abs(mod(trimmed, 2.0) - 1.0), step(1.5, map.yz));
    float margin = clamp(max(length(step_right), length(step_up)), 0.5 / side, 0.5);  // half a texel of its mipmap
    at = mix(at, clamp(at, margin, 1.0 - margin), step(0.5, map.yz));
    if (map.w > 0.5) at = (floor(at * side) + 0.5) / side;
    return textureGrad(model_pictures, vec3(at, map.x), step_right, step_up);
}

// The normal as its texture tilts it. The texture's axes on the surface are found from neighbouring pixels.
vec3 bumped(vec3 n, vec3 right, vec3 up, float scale) {
    vec3 tilt = sampled(NORMAL).xyz * 2.0 - 1.0;
    float way = sign(step_right.x * step_up.y - step_right.y * step_up.x);
    vec3 across = (right * step_up.y - up * step_right.y) * way, down = (up * step_right.x - right * step_up.x) * way;
    across -= n * dot(across, n);
    down -= n * dot(down, n);
    across /= max(length(across), 1e-18);
    down /= max(length(down), 1e-18);
    return normalize(n * max(tilt.z, 0.01) + (across * tilt.x - down * tilt.y) * scale);
}

void main() {
    step_right = dFdx(trimmed);
    step_up = dFdy(trimmed);
    vec3 right = dFdx(position), up = dFdy(position);
    vec4 base = painted * sampled(COLOUR), alpha = material(ALPHA);  // The second is its cutoff, and whether it blends.
    if (base.a < alpha.x) discard;
#ifdef SHADOW
    if (alpha.y > 0.5 && base.a < 0.5) discard;
    colour = vec4(1.0);
#else
    if (alpha.y > 0.5 && !gl_FrontFacing) discard;  // Its far faces are triangles of their own, which come first.
    vec4 surface = material(SURFACE), shining = material(GLOWING);
    vec3 n = normalize(normal), view = normalize(eye - position), albedo = linear(with_paint(base.rgb, rest));
    float side = dot(n, view) < -0.15 ? -1.0 : 1.0;  // An open mesh has one face.
    n = side * (material(NORMAL).x > 0.5 ? bumped(n, right, up, surface.z) : n);
    vec3 shares = sampled(METAL_ROUGHNESS).rgb;
    float metal = surface.x * shares.b, polish = 1.0 - surface.y * shares.g;
    float openness = 0.9 * mix(1.0, sampled(OCCLUSION).r, surface.w);
    // Polished metal shows the light that lies in its mirror direction, and its highlight takes its own colour.
    vec3 facing = normalize(mix(n, reflect(-view, n), 0.4 * metal * polish));
    vec3 light = shade(albedo * (1.0 - 0.55 * metal), position, facing, openness, clamp(polish - 0.1, 0.15, 0.85) * (1.0 - metal));
    float highlight = pow(max(dot(n, normalize(view + towards_sun)), 0.0), mix(3.0, 200.0, polish * polish * polish));
    light += metal * albedo * sun_colour * highlight * mix(0.15, 2.5, polish * polish);
    light = shining.w > 0.5 ? albedo : light + shining.rgb * linear(sampled(EMISSION).rgb);
    vec3 shown = glowing(tone_map(hazed(light, position)), accents.y, n, view);
    colour = vec4(shown, opacity() * (alpha.y > 0.5 ? base.a : 1.0));
#endif
}
