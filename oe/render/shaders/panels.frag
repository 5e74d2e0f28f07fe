uniform sampler2D picture;
in vec2 uv;
in vec4 painted;
out vec4 colour;

void main() { colour = painted * texture(picture, uv); }
