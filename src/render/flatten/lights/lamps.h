#pragma once
// Flattening the lights that kernel/lights/lamp.h describes.

#include "render/flatten/lights/light_list.h"

namespace twinray {

/// Returns an area light that has a radiance in place of any power.
AreaLight with_radiance(AreaLight light, const Affine& transform);

/// The light must have a radiance.
void add_area_lamp(const AreaLight& light, const Affine& transform, LightList& list);

/// What a point or a spot light needs to become a kernel::SphereLamp.
struct Bulb {
  float radius;
  bool is_disc;
  SharedImage profile;
  IesUnits units;
  Vec3 direction;  ///< In the light's own space.

  /// An image that a spot shows, and its width at a distance of 1.
  SharedImage image;
  float image_width = 0;
  bool is_projector = false;
};

/// Adds a spot light with a bulb. `power` and `cluster` are those that it has without. Throws InputError if the profile
/// is some other image.
void add_sphere_lamp(kernel::SpotLight spot, const Bulb& bulb, const Affine& transform, double power,
                     kernel::LightCluster cluster, LightList& list);

/// Builds the BVH over the lamps that rays can hit.
std::vector<kernel::LampNode> build_lamp_nodes(const LightList& list);

}  // namespace twinray
