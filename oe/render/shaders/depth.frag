// For the shadow map, which needs only depth.
void main() {}
