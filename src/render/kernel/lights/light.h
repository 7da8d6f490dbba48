#pragma once

#include "render/kernel/lights/flat_lights.h"
#include "render/kernel/lights/sphere_light.h"
#include "render/kernel/lights/spot_light.h"
#include "render/kernel/lights/sun_light.h"

namespace twinray::kernel {

/// A shape that emits, or one triangle of it.
struct Emitter {
  Triangle triangle;  ///< In the world.
  Panel panel;        ///< Of a triangle or a disk.
  Rgb radiance;       ///< Unless it varies.
  uint32_t object;
  uint32_t primitive;
};

/// One of the lights that next-event estimation chooses among.
struct alignas(16) Light {
  enum class Kind : uint32_t { triangle, sphere, disk, point, spot, sun, environment };
  enum Flag : uint32_t {
    varying = 1,
    both_sides = 2,
    moving = 4,  ///< Then it is stored as it is in its own space. See light_at().
    unseen = 8,  ///< No ray can hit it, so only next-event estimation finds it. It is `varying` too.
  };

  union {
    Emitter emitter;  ///< The largest comes first, so that `Light{}` clears them all.
    PointLight point;
    SpotLight spot;
    SunLight sun;
  };
  Kind kind;
  uint32_t flags;
  float probability;  ///< Of being chosen, unless it is in the light tree.
  uint32_t leaf;      ///< Its place in the light tree's order.
  uint32_t track;     ///< If it is moving.

  TWINRAY_HD bool is(Flag flag) const { return (flags & flag) != 0; }
  TWINRAY_HD bool is_shape() const { return kind == Kind::triangle || kind == Kind::sphere || kind == Kind::disk; }
};

}  // namespace twinray::kernel
