// A plant rides on one bone, and sways.
#include "sway.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform sampler2D bone_motions;
uniform vec4 breeze;

in vec3 p3d_Vertex, p3d_Normal;
in vec4 bones, paint;
in vec2 mark, trim;
in float glow;

out vec3 position, normal, rest, grain;  // The grain is a place on a leaf or on bark, and which.
out vec4 painted;
out float glowed;

vec3 turn(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
    vec4 real = texelFetch(bone_motions, ivec2(0, int(bones.x)), 0), dual = texelFetch(bone_motions, ivec2(1, int(bones.x)), 0);
    real /= length(real);
    position = turn(real, p3d_Vertex) + 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    position = swayed(position, mark.y, breeze, p3d_Vertex);
    normal = turn(real, p3d_Normal);
    rest = p3d_Vertex;
    grain = vec3(trim, bones.y);
    painted = paint;
    glowed = glow;
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
