#include "scene/io/formats/json/calibration.h"

#include <algorithm>

#include "scene/elements/calibration.h"

namespace twinray::io::json {

void take_calibration(Object& object, Camera& camera, const RenderSettings& settings) {
  constexpr std::array keys{"fx", "fy", "cx", "cy", "camera_to_world"};
  if (std::ranges::none_of(keys, [&](const char* key) { return object.peek(key).has_value(); })) return;
  for (const char* key :
       {"position", "look_at", "up", "fov", "fov_axis", "focal_length", "shift", "pixel_aspect", "mirrored", "size"}) {
    if (const auto entry = object.peek(key)) entry->fail("cannot be combined with \"fx\" and \"camera_to_world\"");
  }

  const auto pair = [&](const char* x, const char* y) {
    return glm::dvec2{object.require(x).as_float(), object.require(y).as_float()};
  };
  Calibration calibration{pair("fx", "fy"), pair("cx", "cy"), {}, camera.projection, camera.distortion};
  const Entry pose = object.require("camera_to_world");
  const glm::dmat4 matrix(pose.as_matrix());
  if (glm::transpose(matrix)[3] != glm::dvec4(0, 0, 0, 1)) pose.fail("must end with the row 0, 0, 0, 1");
  calibration.world_from_camera = Affine::from_matrix(matrix);

  const bool has_size = camera.image_width != 0;
  const Camera made = object.location().with_error_context([&] {
    return camera_from(calibration, has_size ? camera.image_width : settings.width,
                       has_size ? camera.image_height : settings.height);
  });
  std::tie(camera.position, camera.look_at, camera.up, camera.fov, camera.fov_axis) =
      std::tie(made.position, made.look_at, made.up, made.fov, made.fov_axis);
  std::tie(camera.shift, camera.pixel_aspect, camera.mirrored, camera.size) =
      std::tie(made.shift, made.pixel_aspect, made.mirrored, made.size);
  camera.focal_length.reset();
  if ((camera.aperture > 0 || camera.f_stop) && !camera.focus_distance && !camera.focus_point &&
      camera.focus_node.empty())
    pose.fail("has no point to focus on, so it needs a \"focus_distance\"");
  if (const auto problem = find_problem(camera)) object.fail(*problem);
}

}  // namespace twinray::io::json
