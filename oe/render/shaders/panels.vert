uniform vec2 screen_size;
in vec4 corner;  // position, then texture coordinates
in vec4 tint;
out vec2 uv;
out vec4 painted;

void main() {
    uv = corner.zw;
    painted = tint / 255.0;
    gl_Position = vec4(corner.xy / screen_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}
