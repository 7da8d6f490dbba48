// Projects the selected shapes as the renderer's camera does, with the image's top in the target's first row.

uniform vec3 camera_position;
uniform vec3 camera_forward;
uniform vec3 camera_right;  // Half the image's width, at unit distance.
uniform vec3 camera_up;
uniform vec3 camera_shift;
uniform bool is_orthographic;  // If set, the three vectors above hold at any distance.
uniform float near;

layout(location = 0) in vec3 position;
layout(location = 1) in mat4 world_from_shape;

void main() {
  vec3 offset = mat3(world_from_shape) * position + (world_from_shape[3].xyz - camera_position);
  float depth = dot(offset, camera_forward);
  offset -= camera_shift * (is_orthographic ? 1.0 : depth);
  gl_Position = vec4(dot(offset, camera_right) / dot(camera_right, camera_right),
                     -dot(offset, camera_up) / dot(camera_up, camera_up), 0.5 * depth - 1.5 * near, depth);
  if (is_orthographic) gl_Position.zw = vec2(1e-4 * depth / near - 1.0, 1.0);
}
