// Rings round the camera's focus, lifted by the same waves that lift a swimmer.
#include "smoothdrop.glsl"

uniform mat4 p3d_ViewProjectionMatrix;
uniform vec3 origin, focus, waves[3];  // Each wave's number along X and Y, and its height.
uniform vec2 water;
uniform float seconds;
in vec3 p3d_Vertex;
out vec3 position;
out vec2 slope;

void main() {
    position = vec3(focus.xy + p3d_Vertex.xy, water.x);
    slope = vec2(0.0);
    for (int k = 0; k < 3; k++) {
        float number = length(waves[k].xy), phase = dot(waves[k].xy, position.xy + origin.xy) - sqrt(9.81 * number) * seconds;
        float height = waves[k].z * smoothdrop(6.0, 16.0, length(p3d_Vertex.xy) * number);  // The rings grow too coarse.
        position.z += height * sin(phase);
        slope += height * cos(phase) * waves[k].xy;
    }
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}
