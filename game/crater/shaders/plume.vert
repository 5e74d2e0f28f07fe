// An eruption's puffs of ash, which face the camera. With FIRE, the lava that it throws.
#include "outdoors.glsl"

uniform mat4 p3d_ViewProjectionMatrix, view_rays;
in vec3 p3d_Vertex;
in vec4 mote;  // the corner, the opacity and the radius
out vec2 corner;
out vec4 painted;

void main() {
    corner = mote.xy;
#ifdef FIRE
    vec3 light = vec3(2.6, 0.08 + 0.4 * mote.z * mote.z, 0.02);
#else
    vec3 ash = (0.05 + 0.002 * mote.w) * (0.5 * sun_colour + sky_colour) * (1.0 + 0.8 * corner.y);
    vec3 light = mix(vec3(1.2, 0.16, 0.02), ash, smoothstep(6.0, 11.0, mote.w));  // A new puff is small, and lit from below.
#endif
    float opacity = mote.z * smoothstep(0.5 * mote.w, 2.0 * mote.w, distance(p3d_Vertex, eye));
    painted = vec4(tone_map(hazed(light, p3d_Vertex)), opacity);
    vec3 across = normalize(view_rays[0].xyz) * corner.x + normalize(view_rays[2].xyz) * corner.y;
    gl_Position = p3d_ViewProjectionMatrix * vec4(p3d_Vertex + across * mote.w * step(0.004, opacity), 1.0);
}
