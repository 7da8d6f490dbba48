#include "app/session/batch/open_model.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "app/session/renderer/exposure.h"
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

/// Meters each HDRI only once in a process.
float exposure_for(const std::filesystem::path& hdri, const SharedImage& image) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, float> exposures;
  const std::scoped_lock lock(mutex);
  if (!exposures.contains(hdri)) exposures.emplace(hdri, meter_environment_map(image));
  return exposures.at(hdri);
}

/// Nobody looks at each image of a batch, so a bright HDRI must not clip them. Only the HDRI is metered, and so a dark
/// model stays darker than a pale one.
void expose_for_hdri(OpenedScene& opened, const SceneOptions& options) {
  const std::filesystem::path hdri = options.loading.environment.value_or("studio");
  const SharedImage& image = opened.scene.environment.image;
  const bool is_chosen = options.exposure || opened.needs_exposure;
  if (is_chosen || hdri == "studio" || !image || opened.scene.settings.debug_view != DebugView::off) return;
  opened.scene.display.exposure += exposure_for(hdri, image);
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
  expose_for_hdri(opened, options);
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
