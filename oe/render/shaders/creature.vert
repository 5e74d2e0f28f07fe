// Dual-quaternion skinning: a bent or twisted limb keeps its thickness.
#include "posing.glsl"
#include "deforming.glsl"
#include "varying.glsl"
#include "morphing.glsl"
#ifdef MODEL
#include "sway.glsl"
uniform vec4 breeze;
#endif

in vec3 p3d_Normal, lift;
in vec4 bones, weights, paint;
in vec2 mark, trim;
in float glow;
#ifdef BAKE
in vec2 baked_at;  // Its place in the picture that its colour is drawn to.
#endif

out vec3 position, normal, rest, rest_normal;
out vec4 painted;
out vec2 accents;  // the seam's strength, and the glow
out vec2 trimmed;
invariant gl_Position;  // The plated style draws its shade with a second program, at equal depth.

void main() {
    vec4 real = vec4(0.0), dual = vec4(0.0);
    float pinch = 0.0;  // How far a mantle's skin is drawn in, as `pinched` in pose.py marks it.
    for (int k = 0; k < 4; k++) {
        vec4 rotation = motion(0, int(bones[k])), shift = motion(1, int(bones[k]));
        float weight = dot(rotation, real) < 0.0 ? -weights[k] : weights[k];
        real += weight * rotation;
        dual += weight * shift;
        pinch += weights[k] * dot(rotation, shift);
    }
    float size = length(real);
    real /= size;
    dual /= size;
    vec3 shift = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    position = with_head_grown(turn(real, varied(morphed(p3d_Vertex))) + shift);
    normal = turn(real, p3d_Normal);
#ifdef FLESH
    position -= pinch * normal;
#endif
#ifdef MODEL
    rest = p3d_Vertex;
    position = swayed(position, lift.x, breeze, rest);
#else
    rest = p3d_Vertex - lift;
#endif
    rest_normal = p3d_Normal;
    deform(position, normal, rest, rest_normal);
    place(position, normal);
    trimmed = trim;
    painted = paint;
    accents = vec2(mark.y, glow);
    gl_Position = TO_CLIP * vec4(position, 1.0);
#ifdef BAKE
    gl_Position = vec4(2.0 * baked_at - 1.0, 0.0, 1.0);
#endif
}
