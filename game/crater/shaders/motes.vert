// Puffs that face the camera: smoke rising from a vent, dust from feet, or specks adrift under water.
#include "outdoors.glsl"

uniform mat4 p3d_ViewProjectionMatrix, view_rays;
uniform float speck_reach, cloudiness;
in vec3 p3d_Vertex;  // a vent, a puff of dust, or a place in the unit cube
in vec4 mote;        // the corner, a random number or the dust's opacity, and the radius of the vent or the dust
out vec2 corner;
out vec4 painted;

void main() {
    corner = mote.xy;
#ifdef SMOKE
    float age = fract(mote.z + seconds * 0.02), size = mote.w * (0.1 + 0.5 * age);
    vec3 position = p3d_Vertex - origin + vec3(0.12 * mote.w * age * sin(mote.z * vec2(91.0, 57.0)) + wind.xy * 6.0 * age * age, mote.w * 4.5 * age);
    vec3 light = mix(vec3(0.5, 0.2, 0.1), 0.2 * sun_colour + 0.6 * sky_colour, smoothstep(0.0, 0.15, age));
    float opacity = 0.5 * cloudiness * smoothstep(0.0, 0.06, age) * (1.0 - age) * smoothstep(size, 3.0 * size, distance(position, eye));
#elif defined(DUST)
    vec3 position = p3d_Vertex, light = vec3(0.5, 0.42, 0.3) * (0.45 * sun_colour + 0.6 * sky_colour);
    float size = mote.w, opacity = mote.z * smoothstep(size, 4.0 * size + 1e-9, distance(position, eye));
#else
    vec3 offset = wrapped(p3d_Vertex + 0.004 * sin(seconds * 0.3 + mote.z * vec3(40.0, 71.0, 23.0)), speck_reach), position = focus + offset;
    vec3 light = 0.25 * sun_colour + sky_colour;
    float size = speck_reach * (0.0012 + 0.002 * mote.z);
    float opacity = 0.6 * step(position.z, water.x) * smoothdrop(0.7, 1.0, length(offset) / speck_reach) * smoothstep(0.05, 0.2, distance(position, eye) / speck_reach);
#endif
    painted = vec4(tone_map(hazed(light, position)), opacity);
    position += (normalize(view_rays[0].xyz) * corner.x + normalize(view_rays[2].xyz) * corner.y) * size * step(0.004, opacity);
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
