#include "app/session/datasets/colmap.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "base/error.h"

namespace twinray {
namespace {

/// Returns a line of cameras.txt without its id. COLMAP puts the centre of the first pixel at 0.5, 0.5.
std::string camera_text(const Calibration& calibration, const Dataset& dataset) {
  check_colmap_projection(calibration.projection);
  // As floats, the intrinsics of views that share a lens are equal.
  const Vec2 focal = calibration.focal_lengths;
  const Vec2 center = calibration.principal_point + 0.5;
  std::vector<float> parameters{focal.x, focal.y, center.x, center.y};
  const Distortion& distortion = calibration.distortion;
  const bool is_fisheye = calibration.projection == Projection::fisheye;
  std::string_view model = "PINHOLE";
  if (is_fisheye || distortion != Distortion{}) {
    model = is_fisheye ? "OPENCV_FISHEYE" : "OPENCV";
    parameters.insert(parameters.end(), distortion.begin(), distortion.begin() + 4);
  }
  if (!is_fisheye && distortion[4] != 0) {
    model = "FULL_OPENCV";
    parameters.insert(parameters.end(), {distortion[4], 0, 0, 0});
  }
  return fmt::format("{} {} {} {}", model, dataset.width, dataset.height, fmt::join(parameters, " "));
}

/// Names are relative to the folder of the images, if they share one.
std::string image_name(const DatasetImage& image, const Dataset& dataset) {
  const bool share_folder = dataset.images.front().color.parent_path() == dataset.images.back().color.parent_path();
  return share_folder ? image.color.filename().string() : dataset.relative(image.color);
}

}  // namespace

std::vector<SeedPoint> choose_seed_points(const Image& image, const Display& display, std::span<const Vec3> positions,
                                          std::span<const uint32_t> instance_ids, size_t image_count) {
  constexpr size_t points_in_all = 100'000;
  std::vector<uint32_t> covered;
  for (uint32_t pixel = 0; pixel < instance_ids.size(); ++pixel) {
    if (instance_ids[pixel] != 0) covered.push_back(pixel);
  }
  const size_t count = min(covered.size(), max<size_t>(points_in_all / image_count, 1));
  const ToneMap tone_map(display);
  std::vector<SeedPoint> points;
  points.reserve(count);
  for (size_t index = 0; index < count; ++index) {
    const uint32_t pixel = covered[(2 * index + 1) * covered.size() / (2 * count)];
    points.push_back({{pixel % image.width(), pixel / image.width()},
                      positions[pixel],
                      tone_map.to_bytes(image.straight_color(pixel))});
  }
  return points;
}

void check_colmap_projection(Projection projection) {
  if (projection != Projection::perspective && projection != Projection::fisheye)
    throw InputError(fmt::format("COLMAP has no {} camera", names_of(projection).at(static_cast<size_t>(projection))));
}

std::map<std::string, std::string> colmap_model(const Dataset& dataset,
                                                std::span<const std::vector<SeedPoint>> points) {
  std::string cameras = "# CAMERA_ID, MODEL, WIDTH, HEIGHT, PARAMS[]\n";
  std::string images = "# IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID, NAME\n# POINTS2D[] as (X, Y, POINT3D_ID)\n";
  std::string cloud = "# POINT3D_ID, X, Y, Z, R, G, B, ERROR, TRACK[] as (IMAGE_ID, POINT2D_IDX)\n";
  std::map<std::string, size_t> camera_ids;
  size_t point_id = 0;
  for (size_t index = 0; index < dataset.images.size(); ++index) {
    const DatasetImage& image = dataset.images[index];
    const auto [camera, is_new] =
        camera_ids.try_emplace(camera_text(image.calibration, dataset), camera_ids.size() + 1);
    if (is_new) cameras += fmt::format("{} {}\n", camera->second, camera->first);

    const Affine pose = camera_from_world(image.calibration);
    const glm::dquat rotation = glm::quat_cast(pose.linear);
    images += fmt::format("{} {} {} {} {} {} {} {} {} {}\n", index + 1, rotation.w, rotation.x, rotation.y, rotation.z,
                          pose.translation.x, pose.translation.y, pose.translation.z, camera->second,
                          image_name(image, dataset));

    for (size_t own = 0; own < points[index].size(); ++own) {
      const auto& [pixel, position, color] = points[index][own];
      images += fmt::format("{}{}.5 {}.5 {}", own == 0 ? "" : " ", pixel.x, pixel.y, ++point_id);
      cloud += fmt::format("{} {} {} {} {} {} {} 0 {} {}\n", point_id, position.x, position.y, position.z, color.x,
                           color.y, color.z, index + 1, own);
    }
    images += '\n';
  }
  return {{"cameras.txt", std::move(cameras)}, {"images.txt", std::move(images)}, {"points3D.txt", std::move(cloud)}};
}

}  // namespace twinray
