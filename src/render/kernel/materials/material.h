#pragma once

#include "render/kernel/materials/diffuse.h"
#include "render/kernel/materials/glass.h"
#include "render/kernel/materials/mirror.h"

namespace twinray::kernel {

/// One of the BSDFs, and an emission.
struct alignas(16) Material {
  enum class Kind : uint32_t { diffuse, mirror, glass };

  Rgb emission;  ///< Radiance from the front.
  Kind kind;
  union {
    Glass glass;  ///< The largest comes first, so that `Material{}` clears them all.
    Diffuse diffuse;
    Mirror mirror;
  };

  /// Calls `use` with the BSDF.
  template <typename Use>
  TWINRAY_HD auto visit(Use use) const {
    switch (kind) {
      case Kind::mirror: return use(mirror);
      case Kind::glass: return use(glass);
      case Kind::diffuse: break;
    }
    return use(diffuse);
  }

  TWINRAY_HD bool is_specular() const {
    return visit([](const auto& bsdf) { return std::remove_cvref_t<decltype(bsdf)>::is_specular; });
  }

  TWINRAY_HD Scattering evaluate(Viewer viewer, Vec3 to_light) const {
    return visit([&](const auto& bsdf) {
      if constexpr (std::remove_cvref_t<decltype(bsdf)>::is_specular) {
        return Scattering{};
      } else {
        return bsdf.evaluate(viewer, to_light);
      }
    });
  }

  TWINRAY_HD ScatterSample sample(Viewer viewer, Vec2 random, float choice) const {
    return visit([&](const auto& bsdf) { return bsdf.sample(viewer, random, choice); });
  }
};

}  // namespace twinray::kernel
