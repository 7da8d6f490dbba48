#include "app/session/renderer/view_stacks.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "render/flatten/camera.h"
#include "render/guiding/pilot.h"

namespace twinray {

size_t count_stackable(const FlatScene& scene, const RenderSettings& settings, std::span<const CameraView> views) {
  using kernel::KernelFeatures;
  const kernel::SceneConstants& constants = scene.constants;
  if (has(constants.features, KernelFeatures::media) || has(constants.features, KernelFeatures::motion) ||
      !constants.follows_paths())
    return 1;

  const auto is_guided = [&](const CameraView& view) {
    kernel::SceneView alone = view_of(scene.arrays, constants);
    alone.camera = flatten_camera(view.camera, settings);
    alone.seed = view.seed;
    return may_be_guided(alone) && run_pilot(alone, false).has_value();
  };
  const auto must_be_alone = [&](const CameraView& view) {
    return view.camera.is_automatic() || (view.camera.motion && settings.shutter > 0) || is_guided(view);
  };
  if (views.size() == 1 || must_be_alone(views.front())) return 1;

  std::vector<uint8_t> is_alone(views.size());
  tbb::parallel_for(size_t{1}, views.size(),
                    [&](size_t index) { is_alone[index] = must_be_alone(views[index]) ? 1 : 0; });
  return std::ranges::find(is_alone, 1) - is_alone.begin();
}

}  // namespace twinray
