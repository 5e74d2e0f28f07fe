// In a crowd, each instance has its own proportions. `variation.py` has the layouts.
#ifdef CROWD
uniform sampler2D shape_offsets;  // Each texel is a vertex's offset, and the number of the weight that scales it.
uniform sampler2D shape_weights;  // a row for each instance
in vec3 variation;                // its first texel of offsets, how many it has, and 1 if it is coloured as the coat is

// A vertex of the resting body, where it is on this instance.
vec3 varied(vec3 vertex) {
    for (int k = int(variation.x), end = k + int(variation.y); k < end; k++) {
        vec4 offset = texelFetch(shape_offsets, ivec2(k & 1023, k >> 10), 0);
        vertex += offset.xyz * texelFetch(shape_weights, ivec2(int(offset.w), gl_InstanceID), 0).r;
    }
    return vertex;
}
#else
vec3 varied(vec3 vertex) { return vertex; }
#endif
