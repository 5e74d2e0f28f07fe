// What `lighting.glsl` gives, for a creature in another program's scene: Panda3D's own lights, shadows, fog, clip planes
// and colour scale. Positions and normals are in view space.
uniform struct {
    vec4 diffuse, position;
    vec3 attenuation, spotDirection;
    float spotCosCutoff, spotExponent;
#ifdef SHADOW_MAPS
    sampler2DShadow shadowMap;
    mat4 shadowViewMatrix;
#endif
} p3d_LightSource[8];
uniform struct { vec4 ambient; } p3d_LightModel;  // White, if there are no lights at all.
uniform struct { vec4 color; float density, start, end; } p3d_Fog;
uniform vec4 p3d_ColorScale, p3d_ClipPlane[4];
uniform mat4 p3d_ViewMatrix;

uniform float fog_mode;             // Panda3D's Fog.Mode, or -1 if there was no fog when the node was last updated
uniform float oe_linear_output;     // 1 if the framebuffer holds linear light, and 0 if it holds screen colours
uniform float max_reflection_lod;   // simplepbr sets this and the next. Without simplepbr this is -1.
uniform vec3 sh_coeffs[9];          // its environment map's light, as spherical harmonics

const vec3 eye = vec3(0.0);
const float PI = 3.14159265;
// `shade` sets these from the brightest light, for the glint in an eye and for light through leaves.
vec3 towards_sun = vec3(0.0), sun_colour = vec3(0.0);
float glint = 0.0;

bool under_simplepbr() { return max_reflection_lod >= 0.0; }

// Panda3D's own pipeline lights screen colours as they are, so a creature there does too, and matches its neighbours.
vec3 linear(vec3 srgb) { return under_simplepbr() || oe_linear_output > 0.5 ? srgb * srgb * (0.75 + 0.25 * srgb) : srgb; }

vec3 tone_map(vec3 light) { return light; }

float opacity() { return p3d_ColorScale.a; }

#ifdef SHADOW_MAPS
// 1 in the light and 0 in shadow. A light that casts none has a map of one texel.
float unshadowed(sampler2DShadow map, mat4 to_map, vec3 position, vec3 normal) {
    float side = float(textureSize(map, 0).x);
    if (side < 2.0) return 1.0;
    float texel = (to_map * vec4(position, 1.0)).w / (side * length(transpose(to_map)[0].xyz));  // in view space
    vec4 at = to_map * vec4(position + 2.5 * texel * normal, 1.0);
    at.xyz /= at.w;
    if (at.w <= 0.0 || at.z > 1.0 || max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.5) return 1.0;
    float lit = 0.0;
    for (int k = 0; k < 4; k++) lit += textureLod(map, at.xyz + vec3(vec2(k % 2, k / 2) - 0.5, 0.0) * 1.5 / side, 0.0);
    return lit / 4.0;
}
#define UNSHADOWED(k) unshadowed(p3d_LightSource[k].shadowMap, p3d_LightSource[k].shadowViewMatrix, position, normal)
#else
#define UNSHADOWED(k) 1.0
#endif

vec3 diffuse_sum = vec3(0.0), highlight_sum = vec3(0.0);

void add_light(vec3 colour, vec4 place, vec3 attenuation, vec3 aim, vec2 cone, vec3 position, vec3 normal, float gloss) {
    vec3 way = place.xyz - position * place.w;
    float away = length(way);
    way /= away;
    if (place.w > 0.5) colour /= dot(attenuation, vec3(1.0, away, away * away));
    if (place.w > 0.5 && cone.x > -1.0) {  // A spotlight: the cosine of its edge, and its exponent.
        float on_axis = dot(normalize(aim), -way);
        colour *= smoothstep(cone.x, mix(cone.x, 1.0, 0.1) + 1e-6, on_axis) * pow(max(on_axis, 1e-4), under_simplepbr() ? 0.0 : cone.y);
    }
    if (under_simplepbr()) colour /= PI;
    vec3 wrap = vec3(0.22, 0.12, 0.09);
    float facing = dot(normal, way), highlight = max(dot(normal, normalize(way - normalize(position))), 0.0);
    diffuse_sum += colour * max((facing + wrap) / (1.0 + wrap), 0.0);
    highlight_sum += colour * pow(highlight, mix(14.0, 160.0, gloss * gloss)) * step(0.0, facing);
    if (dot(colour - sun_colour, vec3(1.0)) > 0.0) { sun_colour = colour; towards_sun = way; }
}

// GLSL 330 takes only a constant as the index of a sampler, so this cannot be a loop.
#define ADD_LIGHT(k) if (p3d_LightSource[k].diffuse.rgb != vec3(0.0)) add_light(p3d_LightSource[k].diffuse.rgb * UNSHADOWED(k), p3d_LightSource[k].position, p3d_LightSource[k].attenuation, p3d_LightSource[k].spotDirection, vec2(p3d_LightSource[k].spotCosCutoff, p3d_LightSource[k].spotExponent), position, normal, gloss);

vec3 shade(vec3 albedo, vec3 position, vec3 normal, float openness, float gloss) {
    for (int k = 0; k < 4; k++) if (dot(p3d_ClipPlane[k], vec4(position, 1.0)) < 0.0) discard;
    vec3 world_normal = normalize(normal * mat3(p3d_ViewMatrix));
    towards_sun = normalize(p3d_ViewMatrix[2].xyz);
    ADD_LIGHT(0) ADD_LIGHT(1) ADD_LIGHT(2) ADD_LIGHT(3) ADD_LIGHT(4) ADD_LIGHT(5) ADD_LIGHT(6) ADD_LIGHT(7)

    // Ambient light is a little dimmer from below and in creases, so that the body keeps its form with no other light.
    vec3 ambient = p3d_LightModel.ambient.rgb * (0.88 + 0.17 * world_normal.z);
    ambient += max(0.282 * sh_coeffs[0] + 0.489 * mat3(sh_coeffs[1], sh_coeffs[3], sh_coeffs[2]) * world_normal, 0.0) / PI;
    vec3 light = diffuse_sum * (0.6 + 0.4 * openness) + ambient * (0.4 + 0.6 * openness);
    if (!under_simplepbr()) light = min(light, 1.0 + 0.2 * (light - 1.0) / max(light, 1.0));  // Nothing tones it down later.
    glint = min(dot(sun_colour + ambient, vec3(0.33)), 1.0);
    float edge = 1.0 - clamp(dot(normal, normalize(-position)), 0.0, 1.0);
    vec3 rim = 0.5 * ambient * pow(edge, 4.0) * openness * albedo;
    return albedo * light + highlight_sum * mix(0.02, 1.1, gloss * gloss * gloss) + rim;
}

// The colour scale, and then the fog.
vec3 hazed(vec3 light, vec3 position) {
    float away = length(position), thickness = p3d_Fog.density * away, clear = 1.0;
    float mode = fog_mode >= 0.0 ? fog_mode : float(p3d_Fog.density != 0.5);  // A linear fog keeps the default density.
    if (mode > 0.5) clear = exp(mode > 1.5 ? -thickness * thickness : -thickness);
    else if (p3d_Fog.end != p3d_Fog.start) clear = (p3d_Fog.end + position.z) / (p3d_Fog.end - p3d_Fog.start);
    return mix(p3d_Fog.color.rgb, light * p3d_ColorScale.rgb, clamp(clear, 0.0, 1.0));
}
