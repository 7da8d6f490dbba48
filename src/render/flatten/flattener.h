#pragma once

#include "render/flatten/compositing/compositing_flattener.h"
#include "render/flatten/geometry/geometry.h"
#include "render/flatten/geometry/missing_twins.h"
#include "render/flatten/geometry/motion.h"
#include "render/flatten/glass/glass_flattener.h"
#include "render/flatten/lights/environment.h"
#include "render/flatten/lights/lights.h"
#include "render/flatten/object_extras.h"
#include "render/flatten/refine/refiner.h"
#include "render/flatten/shading/materials.h"

namespace twinray {

/// Turns a scene graph into a FlatScene, and after edits redoes only what they touched. The flat scene renders to the
/// same bits as one made from scratch, though its arrays may be laid out differently.
class Flattener {
 public:
  /// `spare_bytes` is the room for environment maps that have been replaced, which makes going back to one cheap.
  explicit Flattener(uint64_t spare_bytes = 0) : environment_(flat_.arrays, spare_bytes) {}
  Flattener(const Flattener&) = delete;
  Flattener& operator=(const Flattener&) = delete;

  /// Brings the flat scene up to date, and returns whether anything changed that samples depend on. A film with no
  /// width stands for the whole image. Of its layers, only the passes are read. If it throws, this object must not be
  /// used again.
  ///
  /// Any `views` take the place of the scene's camera and seed. Several make a stack, which must be one that
  /// count_stackable() allows.
  bool update(const Scene& scene, const BvhBuilder& build = build_bvh, kernel::FilmShape film = {},
              std::span<const CameraView> views = {});

  const FlatScene& flat() const { return flat_; }

  /// The flat scene's path guide, for a GuideTrainer to fill in. Updates leave it as it is.
  FlatGuide& guide() { return flat_.guide; }

  /// The scene's camera or the first view's, with an automatic position and look-at point filled in.
  const Camera& camera() const { return camera_; }

  const LightGroups& light_groups() const { return compositing_.light_groups(); }

 private:
  /// The parts of the flat scene that must be rebuilt.
  struct DirtyFlags {
    bool geometry = false;
    bool lights = false;
  };

  /// Updates the materials, the textures and the environment, and returns what that has made dirty.
  DirtyFlags update_appearance(const Scene& scene);
  bool have_emitters_changed(const Scene& scene) const;
  /// The fast path for edits that only move instances on which nothing else depends, as the lights do on emitters.
  /// Returns false if a full update is needed.
  bool try_to_move(const Scene& scene);
  void update_cameras(const Scene& scene, std::span<const CameraView> views);
  void update_constants(const Scene& scene);
  void update_features(const RenderSettings& settings);
  /// Returns the AABB that an automatic camera frames.
  const Bounds& subject(const Scene& scene);
  const Bounds& bounds_of_shapes(const Scene& scene);

  FlatScene flat_;
  GeometryFlattener geometry_{flat_};
  TextureStore textures_{flat_.arrays};
  EnvironmentFlattener environment_;
  MaterialNeeds material_needs_;
  ExtrasFlattener extras_{flat_.arrays};
  Refiner refiner_;
  MissingTwins missing_twins_;
  DeformationBlur deformation_blur_;
  GlassFlattener glass_;
  CompositingFlattener compositing_;
  LightNeeds light_needs_;
  kernel::KernelFeatures shape_features_ = kernel::KernelFeatures::basic;
  bool has_doubled_faces_ = false;
  Camera camera_;
  std::optional<Bounds> bounds_, subject_;  ///< These AABBs are computed on demand, and cached.

  // The scene's state at the last update, against which edits are detected.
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
