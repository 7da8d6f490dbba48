#include "render/flatten/flattener.h"

#include "render/flatten/lights.h"
#include "render/flatten/materials.h"

namespace twinray {
namespace {

kernel::PixelFilter flatten_filter(Filter filter) {
  switch (filter) {
    case Filter::tent: return kernel::PixelFilter::tent;
    case Filter::gaussian: return kernel::PixelFilter::gaussian;
    case Filter::box: break;
  }
  return kernel::PixelFilter::box;
}

kernel::Camera flatten_camera(const View& view, const RenderSettings& settings) {
  return {.position = view.position,
          .forward = view.forward,
          .pixel_right = view.right * (2.0 / settings.width),
          .pixel_down = view.up * (-2.0 / settings.height),
          .width = settings.width,
          .height = settings.height,
          .filter = flatten_filter(settings.filter)};
}

}  // namespace

bool Flattener::update(const Scene& scene) {
  scene.check_settings();
  const Revision revision_before = flat_.revision();
  const kernel::SceneConstants constants_before = flat_.constants;

  const bool emission_changed = update_materials(scene);
  const bool nodes_changed = std::exchange(nodes_seen_, scene.nodes_revision()) != scene.nodes_revision();
  if (nodes_changed || emission_changed) {
    const Placements placements = place(scene);
    if (nodes_changed) {
      geometry_.update(placements.shapes);
      bounds_.reset();
    }
    flatten_lights(placements, geometry_.object_indices(), flat_);
  }
  update_constants(scene);
  return flat_.revision() != revision_before || flat_.constants != constants_before;
}

bool Flattener::update_materials(const Scene& scene) {
  if (std::exchange(materials_seen_, scene.materials_revision()) == scene.materials_revision()) return false;
  const std::vector<kernel::Material> materials = flatten_materials(scene);
  const auto emission = &kernel::Material::emission;
  const auto old = flat_.arrays.materials.span();
  const bool emission_changed =
      !std::ranges::equal(materials, std::span(old.data(), old.size()), {}, emission, emission);
  flat_.arrays.materials.assign(materials);
  return emission_changed;
}

void Flattener::update_constants(const Scene& scene) {
  const RenderSettings& settings = scene.settings;
  const double aspect = static_cast<double>(settings.width) / settings.height;
  Camera camera = scene.camera;
  if (camera.is_automatic()) {
    if (!bounds_) bounds_ = bounds_of(place(scene));
    camera = framed(camera, *bounds_, aspect);
  }

  kernel::SceneConstants& constants = flat_.constants;
  constants.camera = flatten_camera(view_of(camera, aspect), settings);
  constants.environment = scene.environment.color * scene.environment.strength;
  constants.seed = settings.seed;
  constants.max_bounces = settings.max_bounces;
  constants.roulette_after = settings.roulette_after;
}

}  // namespace twinray
