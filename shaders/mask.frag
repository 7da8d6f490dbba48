// Marks whatever the selected shapes cover, hidden or not.

out vec4 color;

void main() { color = vec4(1.0); }
