#include "app/session/datasets/bop.h"

#include <fmt/format.h>

#include "app/session/output/aov_files.h"
#include "app/session/output/json_writer.h"
#include "app/session/output/outputs.h"
#include "base/error.h"

namespace twinray {
namespace {

constexpr double millimetres = 1000;

void put_pose(JsonWriter& json, const char* rotation_key, const char* translation_key, const Affine& pose) {
  std::vector<double> rows;
  for (int row = 0; row < 3; ++row)
    rows.insert(rows.end(), {pose.linear[0][row], pose.linear[1][row], pose.linear[2][row]});
  json.member(rotation_key, rows);
  const DVec3 translation = pose.translation * millimetres;
  json.member(translation_key, std::vector{translation.x, translation.y, translation.z});
}

/// The format's poses are rigid, so any scale of the object is given apart.
void put_object_pose(JsonWriter& json, const LabelledObject& object, const Calibration& calibration) {
  Affine pose = camera_from_world(calibration) * object.world_from_object;
  DVec3 scale(glm::length(pose.linear[0]), glm::length(pose.linear[1]), glm::length(pose.linear[2]));
  if (pose.determinant() < 0) scale.x = -scale.x;
  for (int axis = 0; axis < 3; ++axis) pose.linear[axis] /= scale[axis];
  json.member("obj_id", object.class_id);
  put_pose(json, "cam_R_m2c", "cam_t_m2c", pose);
  if (glm::length(scale - 1.0) > 1e-6) json.member("scale", Vec3(scale));
  json.member("name", object.name);
}

/// As in the BOP toolkit, a box's width is the last column less the first.
std::vector<int> box_numbers(const PixelBox& box, bool is_visible) {
  if (!is_visible) return {-1, -1, -1, -1};
  return {box.first.x, box.first.y, box.last.x - box.first.x, box.last.y - box.first.y};
}

void put_visibility(JsonWriter& json, const BopObject& seen) {
  json.member("bbox_obj", box_numbers(seen.whole, seen.visible.count > 0));
  json.member("bbox_visib", box_numbers(seen.visible, seen.visible.count > 0));
  json.member("px_count_all", seen.whole.count);
  json.member("px_count_valid", seen.pixels_in_image);
  json.member("px_count_visib", seen.visible.count);
  json.member("visib_fract",
              static_cast<double>(seen.visible.count) / static_cast<double>(max<uint64_t>(seen.whole.count, 1)));
}

}  // namespace

void check_bop_camera(Projection projection, const Distortion& distortion) {
  if (projection != Projection::perspective || distortion != Distortion{})
    throw InputError("BOP's cameras must be perspective ones with no distortion");
}

std::filesystem::path bop_image_path(const Dataset& dataset, std::string_view folder, size_t image) {
  return dataset.file(fmt::format("{}/{:06}.png", folder, image));
}

std::vector<BopObject> write_bop_masks(const Dataset& dataset, size_t image, std::span<const LabelledObject> objects,
                                       std::span<const Silhouette> silhouettes, std::span<const uint32_t> instance_ids,
                                       std::vector<std::filesystem::path>& written) {
  const glm::ivec2 size(dataset.width, dataset.height);
  std::vector<BopObject> results;
  for (size_t index = 0; index < objects.size(); ++index) {
    BopObject& result = results.emplace_back(BopObject{objects[index]});
    const Silhouette& silhouette = silhouettes[index];
    std::vector<uint8_t> whole(instance_ids.size());
    std::vector<uint8_t> visible(instance_ids.size());
    auto is_covered = silhouette.is_covered.begin();
    for (int y = silhouette.corner.y; y < silhouette.corner.y + silhouette.size.y; ++y) {
      for (int x = silhouette.corner.x; x < silhouette.corner.x + silhouette.size.x; ++x) {
        if (*is_covered++ == 0) continue;
        result.whole.add(x, y);
        if (x < 0 || y < 0 || x >= size.x || y >= size.y) continue;
        const size_t pixel = static_cast<size_t>(y) * dataset.width + x;
        whole[pixel] = 1;
        ++result.pixels_in_image;
        if (instance_ids[pixel] != result.object.instance_id) continue;
        visible[pixel] = 1;
        result.visible.add(x, y);
      }
    }
    const auto write = [&](std::string_view folder, std::vector<uint8_t> mask) {
      make_folder(written.emplace_back(dataset.file(fmt::format("{}/{:06}_{:06}.png", folder, image, index))));
      write_mask(written.back(), dataset.width, dataset.height, std::move(mask));
    };
    write("mask", std::move(whole));
    write("mask_visib", std::move(visible));
  }
  return results;
}

std::map<std::string, std::string> bop_files(const Dataset& dataset, std::span<const std::vector<BopObject>> objects,
                                             float depth_scale) {
  JsonWriter cameras;
  JsonWriter poses;
  JsonWriter visibility;
  for (size_t index = 0; index < dataset.images.size(); ++index) {
    const Calibration& calibration = dataset.images[index].calibration;
    const std::string key = std::to_string(index);
    cameras.object(key.c_str(), [&] {
      const glm::dvec2 focal = calibration.focal_lengths;
      const glm::dvec2 center = calibration.principal_point;
      cameras.member("cam_K", std::vector<double>{focal.x, 0, center.x, 0, focal.y, center.y, 0, 0, 1});
      put_pose(cameras, "cam_R_w2c", "cam_t_w2c", camera_from_world(calibration));
      cameras.member("depth_scale", millimetres / depth_scale);
    });
    poses.objects(key.c_str(), objects[index],
                  [&](const BopObject& seen) { put_object_pose(poses, seen.object, calibration); });
    visibility.objects(key.c_str(), objects[index], [&](const BopObject& seen) { put_visibility(visibility, seen); });
  }
  return {{"scene_camera.json", cameras.finish()},
          {"scene_gt.json", poses.finish()},
          {"scene_gt_info.json", visibility.finish()}};
}

}  // namespace twinray
