// In the editor, a mesh follows an edit by the motions of the guides that its vertices are bound to.
#ifdef DEFORMED
uniform sampler2D guide_motions;  // A row for each guide: four texels for each of its ends. At rest it is one texel.
in vec4 guides, guide_weights;
out vec3 paint_place;  // Paint stays where it was put on the mesh, while the coat is laid on the new shape.
out vec2 coat_shift;   // the change in paleness, and in metres along the skeleton

void deform(inout vec3 position, inout vec3 normal, inout vec3 rest, inout vec3 rest_normal) {
    paint_place = rest;
    coat_shift = vec2(0.0);
    if (textureSize(guide_motions, 0).x == 1) return;
    mat4 change = mat4(0.0);
    for (int k = 0; k < 4; k++) {
        int row = int(guides[k]);
        float along = 2.0 * fract(guides[k]);
        for (int i = 0; i < 4; i++) {
            vec4 first = texelFetch(guide_motions, ivec2(i, row), 0), last = texelFetch(guide_motions, ivec2(i + 4, row), 0);
            change[i] += guide_weights[k] * mix(first, last, along);
        }
    }
    coat_shift = vec2(dot(change[3].xyz, rest_normal), change[3].w);
    position += (vec4(position, 1.0) * change).xyz;
    rest += (vec4(rest, 1.0) * change).xyz;
    mat3 rows = mat3(change) + mat3(1.0);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    normal = normalize(normal * cofactors);
    rest_normal = normalize(rest_normal * cofactors);
}
#else
void deform(inout vec3 position, inout vec3 normal, inout vec3 rest, inout vec3 rest_normal) {}
#endif
