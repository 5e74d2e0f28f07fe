// What brushes have left, looked up by a point's place on the plain, resting body.
#ifdef PAINTED
uniform sampler3D paint_cells;
uniform vec3 paint_low, paint_scale;
#ifdef DEFORMED
in vec3 paint_place;
#endif

vec3 with_paint(vec3 under, vec3 rest) {
#ifdef DEFORMED
    rest = paint_place;
#endif
    // Panda3D takes the cells for BGRA. Swapping them back here saves a slow copy for each dab.
    vec4 paint = textureLod(paint_cells, (rest - paint_low) * paint_scale, 0.0).bgra;
    return under * (1.0 - paint.a) + paint.rgb;
}
#else
vec3 with_paint(vec3 under, vec3 rest) { return under; }
#endif
