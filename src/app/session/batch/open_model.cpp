#include "app/session/batch/open_model.h"

#include <fmt/format.h>

#include "base/error.h"
#include "scene/io/common/file_access.h"
#include "scene/query/placement.h"
#include "scene/query/subject.h"

namespace twinray {
namespace {

/// A sky dome would fill every view and every mask. The inverted hull of an outline, which only the camera sees too, is
/// about as large as its model, and stays.
bool hide_sky_dome(Scene& scene) {
  const Placements placements = place(scene);
  const auto is_backdrop = [&](const PlacedShape& shape) {
    return shape.material && scene.material(*shape.material).camera_only;
  };
  const float size = max_component(subject_of(scene, placements).size());
  std::vector<NodeId> domes;
  for (const PlacedShape& shape : placements.shapes) {
    if (is_backdrop(shape) && max_component(shape.bounds().size()) > 1.5f * size) domes.push_back(shape.node);
  }
  for (const NodeId id : domes) {
    Node node = scene.node(id);
    node.shape.reset();
    scene.set_node(id, std::move(node));
  }
  return !domes.empty();
}

}  // namespace

OpenedScene open_model(const BatchModel& model, const BatchPlan& plan, const SceneOptions& options) {
  const std::filesystem::path& root = options.loading.root.value();
  if (model.is_from_folder && io::FileAccess("", root, {}).is_outside_root(model.path))
    throw InputError(fmt::format("{}: it lies, or is a link that leads, outside {}; --root sets a wider folder",
                                 model.path.string(), root.string()));
  OpenedScene opened = open_scene(options, {.quiet = true});
  if (!plan.options.keeps_lights && opened.corrections.contains(correction::backdrop) && hide_sky_dome(opened.scene))
    opened.warnings.push_back(model.path.string() + ": the sky dome around the model is left out; --lights keeps it");
  if (opened.corrections.contains(correction::stray_fragments))
    opened.warnings.push_back(model.path.string() +
                              ": small fragments lie far from the rest, and may be outside the views");
  if (const uint32_t class_id = plan.class_of(model); class_id != 0) {
    Node top = opened.scene.node(Scene::root);
    top.class_id = class_id;
    opened.scene.set_node(Scene::root, std::move(top));
  }
  return opened;
}

}  // namespace twinray
