#pragma once

#include "app/session/batch/plan.h"
#include "app/session/setup/open_scene.h"

namespace twinray {

/// One image of a model.
struct Shot {
  std::optional<uint32_t> frame;  ///< Of the animation, if the batch goes through frames.
  CameraView view;
  FileLabels labels;
};

/// Lists a model's images, frame by frame. Throws InputError.
std::vector<Shot> shots_of(const BatchModel& model, const Scene& scene, const BatchPlan& plan);

}  // namespace twinray
