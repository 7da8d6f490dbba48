#pragma once

#include "render/cpu/wavefront/path_batch.h"

namespace twinray {

/// The stages of kernel/integrator/path.h, as loops over a batch.
struct BatchStages {
  /// Starts a path for each sample, and lists its ray.
  void (*generate)(const kernel::SceneView& scene, PathBatch& batch);

  /// Shades the `vertices`, and lists the shadow rays and the paths' next rays.
  void (*shade)(const kernel::SceneView& scene, PathBatch& batch);

  /// Adds the light of the shadow rays, once they have been cast.
  void (*add_direct_light)(const kernel::SceneView& scene, PathBatch& batch);
};

/// Returns the stages as compiled for the first set of features that has these.
BatchStages batch_stages_for(kernel::KernelFeatures features);

}  // namespace twinray
