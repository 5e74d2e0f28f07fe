// A plant rides on one bone, and sways.
#include "posing.glsl"
#include "deforming.glsl"
#include "varying.glsl"
#include "sway.glsl"

uniform vec4 breeze;

in vec3 p3d_Normal;
in vec4 bones, paint;
in vec2 mark, trim;
in float glow;

out vec3 position, normal, rest, grain;  // The grain is a place on a leaf or on bark, and which.
out vec4 painted;
out float glow_amount;

void main() {
    vec4 real = motion(0, int(bones.x)), dual = motion(1, int(bones.x));
    real /= length(real);
    position = turn(real, varied(p3d_Vertex)) + 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    position = swayed(position, mark.y, breeze, p3d_Vertex);
    normal = turn(real, p3d_Normal);
    rest = p3d_Vertex;
    vec3 rest_normal = p3d_Normal;
    deform(position, normal, rest, rest_normal);
    place(position, normal);
    grain = vec3(trim, bones.y);
    painted = paint;
    glow_amount = glow;
    gl_Position = TO_CLIP * vec4(position, 1.0);
}
