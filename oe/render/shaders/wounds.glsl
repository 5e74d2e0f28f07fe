// Wounds on the skin. Each is three gashes in a bruise, which close to a scab, pale to a scar, and go.
struct Wound { vec3 colour; float open, bruise, wet; };

#ifdef OUTDOORS
flat in vec4 wounds[4];  // a point on the resting body, and a severity from 1 to 0
const float WOUND_SIZE = 0.62;  // half its length, in the body's thickest radius
const vec3 BLOOD = vec3(0.6, 0.04, 0.04), SCAB = vec3(0.3, 0.1, 0.07), SCAR = vec3(0.86, 0.62, 0.58);

Wound wound_at(vec3 point, vec3 normal, float girth) {
    vec4 nearest = vec4(0.0);
    float least = 1e30;
    for (int k = 0; k < 4; k++) {
        vec3 gap = point - wounds[k].xyz;
        float away = wounds[k].w > 0.0 ? dot(gap, gap) : 1e30;
        nearest = away < least ? wounds[k] : nearest;
        least = min(least, away);
    }
    float severity = nearest.w, size = WOUND_SIZE * girth;
    if (least > 4.0 * size * size) return Wound(SCAR, 0.0, 0.0, 0.0);
    vec3 offset = (point - nearest.xyz) / size;
    offset -= 0.6 * normal * dot(offset, normal);  // The point may lie a little over the skin, or under it.
    float chance = fract(dot(nearest.xyz / size, vec3(12.9, 7.8, 5.3))) - 0.5;
    vec3 way = normalize(cross(normal, cross(vec3(0.45, 1.0, 0.25 + 1.2 * chance), normal)) + 1e-6);
    float along = dot(offset, cross(normal, way));
    float across = 3.2 * (dot(offset, way) + 0.2 * along * along) + 0.04 * sin(23.0 * along);
    float gash = clamp(floor(across + 0.5), -1.0, 1.0);
    float taper = 1.0 - dot(offset, offset) * (1.0 + 0.25 * gash * gash);
    float inside = (0.13 + 0.24 * severity) * taper - abs(across - gash);
    float fresh = smoothstep(0.14, 0.34, severity);
    vec3 colour = mix(mix(SCAR, SCAB, smoothstep(0.07, 0.15, severity)), BLOOD, fresh);
    colour *= 1.0 - 1.6 * fresh * max(inside, 0.0);
    float open = smoothstep(-0.04, 0.04, inside) * smoothstep(0.0, 0.04, severity);
    return Wound(colour, open, fresh * (0.25 + 0.4 * severity) * smoothdrop(0.1, 1.25, length(offset)), open * fresh);
}

vec3 wounded(vec3 coat, Wound wound) { return mix(mix(coat, coat * BLOOD + 0.3 * BLOOD, wound.bruise), wound.colour, wound.open); }
#else
Wound wound_at(vec3 point, vec3 normal, float girth) { return Wound(vec3(0.0), 0.0, 0.0, 0.0); }
vec3 wounded(vec3 coat, Wound wound) { return coat; }
#endif
