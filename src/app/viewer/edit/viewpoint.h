#pragma once

#include <string>

#include "scene/graph/scene.h"

namespace twinray::viewer {

/// Where the scene is seen from: its own camera, one of its named ones, or a free view. A free view is no edit.
class Viewpoint {
 public:
  bool moves_camera = false;  ///< Navigating edits the chosen camera, and gives no free view.

  const Camera& camera(const Scene& scene) const {
    if (free_) return *free_;
    return named(scene) ? scene.cameras[*named_].camera : scene.camera;
  }

  /// The camera that was last chosen, even if the view has since left it.
  NamedCamera chosen(const Scene& scene) const {
    return named(scene) ? scene.cameras[*named_] : NamedCamera{"Scene camera", scene.camera};
  }

  std::string label(const Scene& scene) const {
    if (free_) return "Free view";
    return named(scene) ? scene.cameras[*named_].name : "Scene camera";
  }

  bool is_free() const { return free_.has_value(); }

  /// The index of the camera that was last chosen, unless that is the scene's own or has since been removed.
  std::optional<size_t> named(const Scene& scene) const {
    return named_ && *named_ < scene.cameras.size() ? named_ : std::nullopt;
  }

  void choose(std::optional<size_t> named) {
    named_ = named;
    free_.reset();
  }

  void move_to(const Camera& camera) { free_ = camera; }

 private:
  std::optional<size_t> named_;
  std::optional<Camera> free_;
};

}  // namespace twinray::viewer
