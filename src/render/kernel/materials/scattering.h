#pragma once

#include "base/math/vector.h"

// What every BSDF has in common. Directions are unit vectors in the shading frame and point away from the surface;
// +Z is the shading normal on the viewer's side, whichever side of the surface that is.
//
//   static constexpr bool is_specular;   true if it scatters only into single directions, so lights are not sampled
//   Scattering evaluate(Viewer viewer, Vec3 to_light) const;   if it is not specular
//   ScatterSample sample(Viewer viewer, Vec2 random, float choice) const;

namespace twinray::kernel {

struct Viewer {
  Vec3 direction;
  bool is_in_front;
};

struct Scattering {
  Rgb value{0};   ///< Includes the cosine.
  float pdf = 0;  ///< Per solid angle.
};

struct ScatterSample {
  Vec3 direction{0};
  Rgb weight{0};  ///< Value over pdf.
  float pdf = 0;  ///< Per solid angle; infinite for a specular direction, and 0 if nothing is scattered.
  float eta = 1;  ///< The index of refraction on the new side over that on the viewer's.
};

TWINRAY_HD Vec3 reflect(Vec3 direction) { return {-direction.x, -direction.y, direction.z}; }

}  // namespace twinray::kernel
