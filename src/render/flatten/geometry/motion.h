#pragma once

#include <map>
#include "render/flatten/storage/flat_scene.h"
#include "scene/query/placement.h"

namespace twinray {

/// A view of the transform keys of a shape or a light while the shutter is open, for motion blur. It is valid until the
/// next flatten_motion().
struct MotionTrack {
  uint32_t track = 0;
  std::span<const MotionKey> keys;

  /// Looks a track up. It has no keys if its owner is still, or if the scene has no motion blur.
  static MotionTrack of(uint32_t track, const FlatArrays& arrays);

  bool moves() const { return !keys.empty(); }

  /// Returns a world-space AABB that encloses an object-space box throughout the motion.
  Bounds sweep(const Bounds& own) const;
};

/// Gives skinned and morphed meshes their motion blur, by putting meshes that have vertex keys in their place.
class DeformationBlur {
 public:
  /// The shapes then point at meshes of this object, which last until the next call.
  void supply(const Scene& scene, const Shutter& shutter, std::span<PlacedShape> shapes);

 private:
  Shutter shutter_;
  std::map<SharedMesh, SharedMesh> blurred_;  ///< For each mesh of the scene, the one that takes its place.
};

/// Fills in the scene's tracks and motion keys. Each track gets as many keys as it needs to follow the true motion to
/// within a thousandth of its shape's size. Throws InputError if the keys exceed their limit.
void flatten_motion(const Placements& placements, const Shutter& shutter, FlatArrays& arrays);

}  // namespace twinray
