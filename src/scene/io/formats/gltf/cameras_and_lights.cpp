#include "scene/io/formats/gltf/cameras_and_lights.h"

#include <array>

#include "scene/io/common/conversions.h"
#include "scene/io/common/messages.h"
#include "scene/io/formats/gltf/own_extension.h"

namespace twinray::io::gltf {
namespace {

constexpr auto camera_sources =
    std::to_array<FieldSource>({{"fov", "yfov"}, {"near_plane", "znear"}, {"size", "ymag"}});

}  // namespace

Camera with_node_transform(Camera camera, const Affine& world_from_node) {
  const Camera aimed = camera_at(world_from_node.translation, -world_from_node.linear[2], world_from_node.linear[1]);
  camera.position = aimed.position;
  camera.look_at = aimed.look_at;
  camera.up = aimed.up;
  return camera;
}

CameraAndAspect read_camera(const Item& camera, const Affine& world_from_node) {
  if (!(abs(world_from_node.determinant()) > 0))
    camera.location().fail("the camera's node must not have a scale of zero");
  CameraAndAspect result{with_node_transform({}, world_from_node)};
  const bool is_orthographic = camera.text("type") == "orthographic";
  const char* kind = is_orthographic ? "orthographic" : "perspective";
  camera.require(kind);
  const Item frustum = camera[kind];
  const auto required = [&](std::string_view key) { return frustum.number(key, frustum.require(key).as_float()); };
  result.camera.near_plane = frustum.number("znear", 0);
  if (result.camera.near_plane < 0) frustum.require("znear").fail("must be at least 0");
  // Some exporters write a zfar of 0 for none.
  if (const float far = frustum.number("zfar", 0); far > result.camera.near_plane)
    result.camera.far_plane = distance_limit(far);
  if (is_orthographic) {
    result.camera.projection = Projection::orthographic;
    result.camera.size = 2 * abs(required("ymag"));
    result.aspect = 2 * abs(required("xmag")) / *result.camera.size;
  } else {
    result.camera.fov = required("yfov") * 180 / pi;
    if (frustum.find("aspectRatio")) result.aspect = frustum.number("aspectRatio", 1);
  }
  read_own_camera(camera.extension(own_extension), result.camera);
  if (const auto problem = find_problem(result.camera)) {
    const auto is_given = [&](std::string_view key) { return frustum.find(key).has_value(); };
    camera.location().fail("the camera's " + describe_problem(*problem, camera_sources, is_given));
  }
  return result;
}

Light read_light(const Item& light, Warnings& warnings) {
  constexpr std::array<std::string_view, 3> types{"point", "spot", "directional"};
  const std::string_view type = types[light.require("type").as_choice("light type", types)];
  const Rgb strength = light.vector("color", Rgb(1)) * light.number("intensity", 1);
  if (type == "directional") return SunLight{.irradiance = strength, .direction = {0, 0, -1}};

  const std::optional<float> range =
      light.number("range", 0) > 0 ? distance_limit(light.number("range", 0)) : std::nullopt;
  if (range) warnings.corrected(correction::light_range);
  if (type == "point") return PointLight{strength, range};
  const float outer = light["spot"].number("outerConeAngle", pi / 4);
  return SpotLight{.intensity = strength,
                   .direction = {0, 0, -1},
                   .angle = outer * 360 / pi,
                   .blend = outer > 0 ? clamp(1 - light["spot"].number("innerConeAngle", 0) / outer, 0.0f, 1.0f) : 0,
                   .falloff = Falloff::squared,
                   .range = range};
}

}  // namespace twinray::io::gltf
