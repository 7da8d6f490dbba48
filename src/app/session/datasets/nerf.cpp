#include "app/session/datasets/nerf.h"

#include <algorithm>

#include "app/session/output/json_writer.h"
#include "base/math/portable.h"

namespace twinray {
namespace {

// The format has OpenGL's camera axes, with Y up and Z behind, and puts the centre of the first pixel at 0.5, 0.5.
Affine flip_y_and_z(const Affine& world_from_camera) { return world_from_camera * Affine::scaling({1, -1, -1}); }

constexpr std::array<std::string_view, 4> camera_models{"OPENCV", "ORTHOPHOTO", "OPENCV_FISHEYE", "EQUIRECTANGULAR"};

std::vector<const char*> coefficient_names(Projection projection) {
  if (projection == Projection::fisheye) return {"k1", "k2", "k3", "k4"};
  if (projection == Projection::perspective) return {"k1", "k2", "p1", "p2", "k3"};
  return {};
}

bool have_same_lens(const Calibration& a, const Calibration& b) {
  // The pose's rounding reaches the last bits of the intrinsics.
  return a.projection == b.projection && a.distortion == b.distortion &&
         glm::length(a.focal_lengths - b.focal_lengths) + glm::length(a.principal_point - b.principal_point) <=
             1e-9 * a.focal_lengths.x;
}

void put_intrinsics(JsonWriter& json, const Calibration& calibration, const Dataset& dataset) {
  // nerfstudio's equirectangular camera has its focal lengths in pixels for half a turn.
  const glm::dvec2 focal =
      calibration.focal_lengths * (calibration.projection == Projection::equirectangular ? std::numbers::pi : 1);
  json.member("fl_x", focal.x);
  json.member("fl_y", focal.y);
  json.member("cx", calibration.principal_point.x + 0.5);
  json.member("cy", calibration.principal_point.y + 0.5);
  json.member("w", dataset.width);
  json.member("h", dataset.height);
  const std::vector<const char*> names = coefficient_names(calibration.projection);
  for (size_t index = 0; index < names.size(); ++index) json.member(names[index], calibration.distortion.at(index));
  if (calibration.projection == Projection::perspective)
    json.member("camera_angle_x",
                2.0f * portable::atan2(static_cast<float>(dataset.width) / 2, static_cast<float>(focal.x)));
}

/// Looks a key up in a frame, and then in the whole file.
struct FrameKeys {
  io::json::Object frame, file;

  std::optional<io::json::Entry> find(std::string_view key) const {
    return frame.peek(key) ? frame.peek(key) : file.peek(key);
  }

  double number(std::string_view key, double otherwise) const {
    const auto entry = find(key);
    return entry ? entry->as_float() : otherwise;
  }
};

Projection projection_of(const FrameKeys& keys) {
  const auto model = keys.find("camera_model");
  if (!model || model->as_string().ends_with("PINHOLE")) return Projection::perspective;
  return static_cast<Projection>(model->as_choice("camera model", camera_models));
}

Calibration read_calibration(FrameKeys keys, ImageSize size) {
  Calibration calibration{.projection = projection_of(keys)};
  double focal = keys.number("fl_x", 0);
  if (!keys.find("fl_x")) {
    const auto angle = keys.find("camera_angle_x");
    const auto [sine, cosine] =
        portable::sin_cos_turns((angle ? *angle : keys.file.require("fl_x")).as_float() / (4 * std::numbers::pi));
    focal = size.width / 2.0 * cosine / sine;
  }
  calibration.focal_lengths = glm::dvec2(focal, keys.number("fl_y", focal)) /
                              (calibration.projection == Projection::equirectangular ? std::numbers::pi : 1);
  calibration.principal_point =
      glm::dvec2(keys.number("cx", size.width / 2.0), keys.number("cy", size.height / 2.0)) - 0.5;
  const std::vector<const char*> names = coefficient_names(calibration.projection);
  for (size_t index = 0; index < names.size(); ++index)
    calibration.distortion.at(index) = static_cast<float>(keys.number(names[index], 0));

  const io::json::Entry matrix = keys.frame.require("transform_matrix");
  const std::vector<io::json::Entry> rows = matrix.items();
  if (rows.size() != 3 && rows.size() != 4) matrix.fail("must have 4 rows");
  glm::dmat4 transposed(1);
  for (int row = 0; row < 3; ++row) transposed[row] = rows[row].as_vector<4>();
  calibration.world_from_camera = flip_y_and_z(Affine::from_matrix(glm::transpose(transposed)));
  return calibration;
}

}  // namespace

std::string nerf_transforms(const Dataset& dataset) {
  const Calibration& first = dataset.images.front().calibration;
  const bool shares_lens = std::ranges::all_of(
      dataset.images, [&](const DatasetImage& image) { return have_same_lens(image.calibration, first); });
  JsonWriter json;
  json.member("camera_model", camera_models.at(static_cast<size_t>(first.projection)));
  // nerfstudio takes a value at the top in preference to a frame's own.
  if (shares_lens) put_intrinsics(json, first, dataset);
  json.member("scale", dataset.fit.scale);
  json.member("offset", std::vector{dataset.fit.offset.x, dataset.fit.offset.y, dataset.fit.offset.z});
  json.objects("frames", dataset.images, [&](const DatasetImage& image) {
    json.member("file_path", dataset.relative(image.color));
    if (image.depth) json.member("depth_file_path", dataset.relative(*image.depth));
    if (!shares_lens) put_intrinsics(json, image.calibration, dataset);
    // Adding 0 turns -0 into 0.
    json.member("transform_matrix", flip_y_and_z(image.calibration.world_from_camera).to_matrix() + 0.0);
  });
  return json.finish();
}

NerfCameras read_nerf_cameras(const io::json::Entry& document, ImageSize size) {
  io::json::Object file(document);
  NerfCameras result{size};
  for (const io::json::Entry& frame : file.require("frames").items()) {
    const FrameKeys keys{io::json::Object(frame), file};
    const auto side = [&](const char* key, uint32_t otherwise) {
      const auto entry = keys.find(key);
      if (entry && !Range{1, limits::image_side}.contains(entry->as_float())) entry->fail("must be from 1 to 65536");
      return entry ? static_cast<uint32_t>(entry->as_float()) : otherwise;
    };
    const ImageSize own{side("w", size.width), side("h", size.height)};
    if (!result.cameras.empty() && (own.width != result.size.width || own.height != result.size.height))
      frame.location().fail("all frames must have the same size");
    result.size = own;
    const Calibration calibration = read_calibration(keys, own);
    result.cameras.push_back(
        frame.location().with_error_context([&] { return camera_from(calibration, own.width, own.height); }));
  }
  return result;
}

}  // namespace twinray
