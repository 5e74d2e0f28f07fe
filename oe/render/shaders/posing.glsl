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

void place(inout vec3 position, inout vec3 normal) {}
#endif
