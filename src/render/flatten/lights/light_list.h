#pragma once

#include "render/flatten/geometry/motion.h"

namespace twinray {

/// The kernel's lights, with the weights and bounds by which next-event estimation chooses among them.
struct LightList {
  std::vector<kernel::Light> lights;
  std::vector<double> powers;                  ///< Over pi. For an infinite light, the irradiance that it gives.
  std::vector<kernel::LightCluster> clusters;  ///< Their intensities are per unit of power.

  uint32_t size() const { return static_cast<uint32_t>(lights.size()); }

  void add(const kernel::Light& light, double power, kernel::LightCluster cluster = {});

  /// Converts one of the scene's lights. It leaves out a light that is black.
  void add(const Light& light, const Affine& transform);

  /// Converts an emitting shape, whose object and material are in the flat scene already.
  void add(const PlacedShape& shape, uint32_t object, const MotionTrack& track, const kernel::SceneView& scene);

  /// Gives the last light motion blur. It must have been added as it is in its own space, within the given box.
  void set_in_motion(const MotionTrack& track, const Bounds& own);
};

}  // namespace twinray
