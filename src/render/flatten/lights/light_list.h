#pragma once

#include <map>

#include "render/flatten/geometry/motion.h"

namespace twinray {

/// The mean of a colour's channels, by which lights are weighted.
inline double brightness(Rgb color) { return (double{color.x} + color.y + color.z) / 3; }

/// Returns the light tree's bounds for a light that emits in all directions.
inline kernel::LightCluster omnidirectional_cluster(Vec3 center, float radius) {
  return {.center = center, .radius = radius, .axis = {0, 1, 0}, .intensity = 0.25f, .spread_cosine = -1};
}

/// The kernel's lights, with the weights and bounds by which next-event estimation chooses among them.
struct LightList {
  std::vector<kernel::Light> lights;
  /// Each light's power divided by pi or, for an infinite light, the irradiance that it gives.
  std::vector<double> powers;
  /// Each light's bounds for the light tree. Their intensities are per unit of power.
  std::vector<kernel::LightCluster> clusters;
  std::vector<kernel::LightOptions> options;  ///< Of all but the emitting shapes, which come last.

  /// An IES profile or a projected image, and where it lies in `profile_values`.
  struct Profile {
    uint32_t first_value;
    float peak;
    double mean;  ///< Over the sphere.
  };
  std::map<SharedImage, Profile> profiles, images;
  std::vector<float> profile_values;

  uint32_t size() const { return static_cast<uint32_t>(lights.size()); }

  void add(const kernel::Light& light, double power, kernel::LightCluster cluster = {});

  /// Converts one of the scene's lights. It leaves out a light that is black.
  void add(const PlacedLight& placed, uint32_t group, const MotionTrack& track);

  /// Gives the last light motion blur. The light must have been added in its object space, where `local_bounds`
  /// encloses it.
  void set_in_motion(const MotionTrack& track, const Bounds& local_bounds);
};

}  // namespace twinray
