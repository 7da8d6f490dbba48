#pragma once

#include "render/kernel/bsdf/material.h"
#include "render/kernel/textures/look_up.h"

namespace twinray::kernel {

/// A material's value in the albedo AOV. The material must not be a Mix.
TWINRAY_HD Rgb albedo_at(const SceneView& scene, const Material& material, const SurfacePoint& point) {
  return BsdfKinds::dispatch(material.kind, [&]<typename Kind>(Kind /*tag*/) {
    const Kind& bsdf = material.get<Kind>();
    const Rgb color = min(value_at(scene, bsdf.color, point), Rgb(1));
    if constexpr (requires { &Kind::albedo; }) {
      return bsdf.albedo(color);
    } else {
      return color;
    }
  });
}

}  // namespace twinray::kernel
