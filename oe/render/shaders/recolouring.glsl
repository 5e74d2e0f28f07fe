// In a crowd, each instance has its own colours, and its markings are bolder or fainter. BODY_STATE has both.
#ifdef CROWD
uniform float coat_markings[8];  // 1 for each layer that is markings
flat in vec4 colour_change[3];
flat in float markings_change;

vec3 recoloured(vec3 coat) {
    return clamp(coat + vec4(coat, 1.0) * mat3x4(colour_change[0], colour_change[1], colour_change[2]), 0.0, 1.0);
}

float own_opacity(int layer, float usual) { return min(usual * (1.0 + markings_change * coat_markings[layer]), 1.0); }
#else
vec3 recoloured(vec3 coat) { return coat; }
float own_opacity(int layer, float usual) { return usual; }
#endif
