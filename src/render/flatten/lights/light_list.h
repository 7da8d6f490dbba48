#pragma once

#include "render/flatten/geometry/motion.h"

namespace twinray {

/// The kernel's lights, with what choosing among them goes by.
struct LightList {
  std::vector<kernel::Light> lights;
  std::vector<double> powers;                  ///< Over pi. For a distant light, the irradiance that it gives.
  std::vector<kernel::LightCluster> clusters;  ///< Their intensities are per unit of power.

  uint32_t size() const { return static_cast<uint32_t>(lights.size()); }

  kernel::Light& add(kernel::Light::Kind kind, double power, kernel::LightCluster cluster = {});

  /// These leave out a light that is black.
  void add(const SunLight& sun, const Affine& transform);
  void add(const PointLight& point, const Affine& transform);
  void add(const SpotLight& spot, const Affine& transform);

  /// An emitting shape, whose object and material are in the scene already.
  void add(const PlacedShape& shape, uint32_t object, const MotionTrack& course, const kernel::SceneView& scene);

  /// Makes the last light follow a course. It must have been added as it is in its own space, within the given box.
  void set_in_motion(const MotionTrack& course, const Bounds& own);
};

}  // namespace twinray
