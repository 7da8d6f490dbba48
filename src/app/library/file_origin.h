#pragma once

#include <optional>
#include <utility>

#include "app/session/job/fingerprint.h"
#include "app/session/setup/open_scene.h"

namespace twinray::v1 {

/// Remembers how a scene was loaded. While only its settings and its display have been edited, its checkpoints carry
/// the fingerprint that `render` gives the same files, and so can pass between the library and the programs.
class FileOrigin {
 public:
  FileOrigin(const OpenedScene& opened, const SceneOptions& options)
      : identity_{opened.contents_hash, opened.corrections, options, opened.is_animated},
        contents_(opened.scene),
        size_(size_of(opened.scene)) {}

  /// Returns the identity of the files, unless the scene has been edited in a way that they do not describe.
  std::optional<SceneIdentity> identity_of(const twinray::Scene& scene) const {
    if (Contents(scene) != contents_) return std::nullopt;
    SceneIdentity identity = identity_;
    if (size_of(scene) != size_) identity.corrections.erase(correction::camera_size);  // As `render --size` has it.
    return identity;
  }

 private:
  /// Everything in a scene that the samples depend on, apart from its settings.
  struct Contents {
    explicit Contents(const twinray::Scene& scene)
        : nodes(scene.nodes_revision()),
          materials(scene.materials_revision()),
          camera(scene.camera),
          environment(scene.environment),
          background(scene.background),
          time(scene.time()) {
      if (scene.subject) subject = {scene.subject->lower, scene.subject->upper};
    }

    bool operator==(const Contents&) const = default;

    Revision nodes, materials;
    Camera camera;
    Environment environment;
    Background background;
    float time;
    std::optional<std::pair<Vec3, Vec3>> subject;
  };

  static std::pair<uint32_t, uint32_t> size_of(const twinray::Scene& scene) {
    return {scene.settings.width, scene.settings.height};
  }

  SceneIdentity identity_;
  Contents contents_;
  std::pair<uint32_t, uint32_t> size_;
};

}  // namespace twinray::v1
