#pragma once

#include "render/flatten/geometry/geometry.h"
#include "render/flatten/lights/environment.h"
#include "render/flatten/shading/materials.h"

namespace twinray {

/// Turns a scene graph into a FlatScene, and after edits redoes only what they touched. The flat scene renders to the
/// same bits as one made afresh, though its arrays may be laid out differently.
class Flattener {
 public:
  Flattener() = default;
  Flattener(const Flattener&) = delete;
  Flattener& operator=(const Flattener&) = delete;

  /// Returns whether anything changed that samples depend on. If it throws, this object is of no further use. A film
  /// with no width stands for the whole image.
  bool update(const Scene& scene, const BvhBuilder& build = build_bvh, kernel::FilmShape film = {});

  const FlatScene& flat() const { return flat_; }

  /// The scene's, with whatever it leaves open filled in.
  const Camera& camera() const { return camera_; }

 private:
  /// What is left to do after the materials and the environment.
  struct Stale {
    bool geometry = false;
    bool lights = false;
  };

  Stale update_appearance(const Scene& scene);
  bool have_emitters_changed(const Scene& scene) const;
  bool try_to_move(const Scene& scene);
  void update_constants(const Scene& scene);
  void update_features(const RenderSettings& settings);
  const Bounds& subject(const Scene& scene);
  const Bounds& bounds_of_shapes(const Scene& scene);

  FlatScene flat_;
  GeometryFlattener geometry_{flat_};
  TextureStore textures_{flat_.arrays};
  EnvironmentFlattener environment_;
  MaterialNeeds material_needs_;
  kernel::KernelFeatures light_features_ = kernel::KernelFeatures::basic;
  kernel::KernelFeatures shape_features_ = kernel::KernelFeatures::basic;
  Camera camera_;
  std::optional<Bounds> bounds_, subject_;  ///< Found only if something needs them.

  Revision nodes_seen_ = 0;
  Revision graph_seen_ = 0;
  Shutter shutter_seen_;
  GraphIndex graph_index_;
  std::vector<Revision> transforms_seen_;
  Revision materials_seen_ = 0;
  std::vector<Material> materials_;
  Environment environment_seen_;
  LightChoice light_choice_{};
};

}  // namespace twinray
