#pragma once

#include "render/kernel/data/kind_list.h"
#include "render/kernel/data/light_sample.h"
#include "render/kernel/data/motion.h"

namespace twinray::kernel {

/// What a light is sampled with. `features` are those of the kernel.
template <KernelFeatures features>
struct LightQuery {
  Vec3 from;  ///< The point that is to be lit.
  Vec2 random;
  float mix_random;  ///< One more random number, for an emitter whose material is a Mix.
  TimePolicyFor<features> time;
  // These are for the environment map.
  Vec3 normal{0};    ///< The receiver's normal, or zero if it takes light from all sides.
  float choice = 0;  ///< What is left of the random number that chose the light.
};

}  // namespace twinray::kernel
