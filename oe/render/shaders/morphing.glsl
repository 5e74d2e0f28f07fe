// In the crater, a body shows its state: fat, pregnancy, breath, youth and wounds. `morphs.py` has the layouts.
#if defined(OUTDOORS) || defined(CROWD)
uniform sampler2D body_states;  // a row of BODY_STATE for each instance
in vec3 fat, brood, breath;
in vec4 youth;
flat out vec4 wounds[4];
#ifdef CROWD
flat out vec4 colour_change[3];
flat out float markings_change;
#endif

vec4 body_state(int texel) { return texelFetch(body_states, ivec2(texel, gl_InstanceID), 0); }

// A vertex of the resting body, swollen or shrunk.
vec3 morphed(vec3 vertex) {
    for (int k = 0; k < 4; k++) wounds[k] = body_state(2 + k);
#ifdef CROWD
    for (int k = 0; k < 3; k++) colour_change[k] = variation.z * body_state(6 + k);
    markings_change = body_state(9).x;
#endif
    return vertex + mat4x3(fat, brood, breath, youth.xyz) * body_state(0);
}

// A posed vertex, with the larger head of the young.
vec3 with_head_grown(vec3 position) {
    vec4 head = body_state(1);
    return position + (position - head.xyz) * head.w * youth.w;
}
#else
vec3 morphed(vec3 vertex) { return vertex; }
vec3 with_head_grown(vec3 position) { return position; }
#endif
