#pragma once

#include <vector>

#include "base/image/encoding.h"

namespace twinray {

/// An arbitrary output variable (AOV), which the manual calls a pass. New ones go at the end.
enum class Aov : uint8_t {
  alpha,
  albedo,
  normal,
  depth,
  position,
  uv,
  object_id,
  material_id,
  variance,
  samples,
  denoising_albedo,
  denoising_normal,
  flow,
  backward_flow,
  object_position,
  camera_normal,
  roughness,
  metallic,
  instance_id,
  class_id,
  shadow_catcher,
  background,
  emission,
  diffuse_direct,
  diffuse_indirect,
  glossy_direct,
  glossy_indirect,
  transmission_direct,
  transmission_indirect,
  volume,
  light_groups,
  ambient_occlusion,
  crypto_object,
  crypto_material
};

constexpr std::array<std::string_view, 34> names_of(Aov /*tag*/) {
  return {"alpha",
          "albedo",
          "normal",
          "depth",
          "position",
          "uv",
          "object_id",
          "material_id",
          "variance",
          "samples",
          "denoising_albedo",
          "denoising_normal",
          "flow",
          "backward_flow",
          "object_position",
          "camera_normal",
          "roughness",
          "metallic",
          "instance_id",
          "class_id",
          "shadow_catcher",
          "background",
          "emission",
          "diffuse_direct",
          "diffuse_indirect",
          "glossy_direct",
          "glossy_indirect",
          "transmission_direct",
          "transmission_indirect",
          "volume",
          "light_groups",
          "ambient_occlusion",
          "crypto_object",
          "crypto_material"};
}

constexpr std::string_view name_of(Aov aov) { return names_of(aov).at(static_cast<size_t>(aov)); }

/// `builtin` is Twinray's own, which gives the same bits on every device. `oidn` is Intel's Open Image Denoise, whose
/// results differ between processors and versions.
enum class Denoiser : uint8_t { builtin, oidn };

constexpr std::array<std::string_view, 2> names_of(Denoiser /*tag*/) { return {"builtin", "oidn"}; }

/// What is to be written of a scene's render, unless the user says otherwise. It never changes the samples.
struct Output : ImageEncoding {
  std::vector<Aov> passes;
  bool denoise = false;
  Denoiser denoiser = Denoiser::builtin;

  static constexpr auto fields() {
    return std::tuple_cat(std::tuple{Field{"passes", &Output::passes}, Field{"denoise", &Output::denoise},
                                     Field{"denoiser", &Output::denoiser}},
                          ImageEncoding::fields());
  }

  bool operator==(const Output&) const = default;
};

}  // namespace twinray
