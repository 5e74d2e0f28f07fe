// Bones' motions. In a CROWD each instance has two columns, whose last row turns, moves and scales the whole of it.
uniform sampler2D bone_motions;  // a row for each bone: the real part, then the dual part

vec3 turn(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

#ifdef CROWD
vec4 motion(int part, int bone) { return texelFetch(bone_motions, ivec2(2 * gl_InstanceID + part, bone), 0); }

void place(inout vec3 position, inout vec3 normal) {
    int last = textureSize(bone_motions, 0).y - 1;
    vec4 attitude = motion(0, last), spot = motion(1, last);
    position = spot.xyz + spot.w * turn(attitude, position);
    normal = turn(attitude, normal);
}
#else
vec4 motion(int part, int bone) { return texelFetch(bone_motions, ivec2(part, bone), 0); }
#endif

#ifdef HOSTED
// In a host's scene a creature is lit in view space. Its positions are in a column that Panda3D does not take for
// positions, so that `get_tight_bounds` does not find the body where it was at rest.
uniform mat4 p3d_ModelViewMatrix, p3d_ProjectionMatrix;
uniform mat3 p3d_NormalMatrix;
layout(location = 0) in vec3 rest_vertex;
#define p3d_Vertex rest_vertex
#define TO_CLIP p3d_ProjectionMatrix

void place(inout vec3 position, inout vec3 normal) {
    position = (p3d_ModelViewMatrix * vec4(position, 1.0)).xyz;
    normal = normalize(p3d_NormalMatrix * normal);
}
#else
uniform mat4 p3d_ViewProjectionMatrix;
in vec3 p3d_Vertex;
#define TO_CLIP p3d_ViewProjectionMatrix
#ifndef CROWD
void place(inout vec3 position, inout vec3 normal) {}
#endif
#endif
