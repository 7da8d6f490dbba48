#include "render/flatten/labels.h"

#include <map>

#include "base/error.h"
#include "render/flatten/camera.h"
#include "scene/graph/scene.h"
#include "scene/query/cryptomatte.h"
#include "scene/query/instances.h"
#include "scene/query/placement.h"

namespace twinray {
namespace {

/// Returns the time of a neighbouring frame. From a whole frame it is exactly the time that rendering that one uses, so
/// that a key which takes effect there is not missed by rounding.
float time_after(const Scene& scene, int frames) {
  const double fps = scene.settings.fps;
  const double nearest = rint(scene.time() * fps);
  const double frame = static_cast<float>(nearest / fps) == scene.time() ? nearest : scene.time() * fps;
  return static_cast<float>((frame + frames) / fps);
}

kernel::ShapePose pose_of(const Affine& transform, uint32_t first_position, bool is_unmoved = false) {
  return {{rows_of(transform.linear), transform.translation}, first_position, is_unmoved ? 1U : 0U};
}

/// Where the poses of one deforming mesh lie in the arrays. A position is `none` if the mesh has its present pose then.
struct StoredPoses {
  uint32_t first_face = 0;
  uint32_t rest = kernel::none, next = kernel::none, previous = kernel::none;
};

StoredPoses store_poses(const Mesh& mesh, const Deformation& deformation, const Scene& scene, FlatLabels& labels) {
  const auto store = [&](const std::vector<Vec3>& positions) {
    if (positions == mesh.data().positions) return kernel::none;
    labels.positions.insert(labels.positions.end(), positions.begin(), positions.end());
    return static_cast<uint32_t>(labels.positions.size() - positions.size());
  };
  const auto first_face = static_cast<uint32_t>(labels.faces.size());
  labels.faces.insert(labels.faces.end(), mesh.data().indices.begin(), mesh.data().indices.end());
  return {first_face, store(deformation.rest()->data().positions),
          store(deformation.posed(time_after(scene, 1)).positions),
          store(deformation.posed(time_after(scene, -1)).positions)};
}

kernel::Camera adjacent_camera(const Camera& camera, const RenderSettings& settings) {
  if (const auto problem = find_problem(camera))
    throw InputError("camera: in a neighbouring frame, " + problem->describe());
  return flatten_camera(camera, settings);
}

}  // namespace

FlatLabels flatten_labels(const Scene& scene, std::span<const CameraView> views) {
  FlatLabels labels;
  const std::vector<PlacedShape> shapes = place(scene).shapes;
  const SceneInstances instances = find_instances(scene);
  std::map<const Mesh*, StoredPoses> stored;
  labels.shapes.reserve(shapes.size());
  for (size_t index = 0; index < shapes.size(); ++index) {
    const PlacedShape& shape = shapes[index];
    const Node& node = scene.node(shape.node);
    StoredPoses poses;
    if (node.deformation && shape.mesh != nullptr) {
      const auto [entry, is_new] = stored.try_emplace(shape.mesh->get());
      if (is_new) entry->second = store_poses(**shape.mesh, *node.deformation, scene, labels);
      poses = entry->second;
    }
    const auto after = [&](int frames, uint32_t first_position) {
      if (!shape.trajectory) return pose_of(shape.world_from_shape, first_position, first_position == kernel::none);
      const Affine transform = shape.trajectory->at(time_after(scene, frames));
      return pose_of(transform, first_position,
                     first_position == kernel::none && transform == shape.trajectory->at(scene.time()));
    };
    const auto& [instance, class_id, instance_from_node, parent] = instances.shapes[index];
    const bool is_labelled = !shape.roles.shows_background();
    labels.shapes.push_back({is_labelled ? instance + 1 : 0, is_labelled ? class_id : 0, poses.first_face,
                             pose_of(instance_from_node * Affine::scaling(scale_of(node.shape.value())), poses.rest),
                             after(1, poses.next), after(-1, poses.previous)});
  }

  for (const auto& [camera, seed, next, previous] : views) {
    labels.cameras.push_back({adjacent_camera(next.value_or(camera.at(time_after(scene, 1))), scene.settings),
                              adjacent_camera(previous.value_or(camera.at(time_after(scene, -1))), scene.settings)});
  }
  return labels;
}

std::vector<uint32_t> flatten_matte_ids(const Scene& scene) {
  const auto [objects, materials] = matte_names_of(scene);
  std::vector<uint32_t> ids(materials.size() + objects.size());
  std::ranges::transform(objects, std::ranges::transform(materials, ids.begin(), matte_id_of).out, matte_id_of);
  return ids;
}

}  // namespace twinray
