#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "render/kernel/film/aov_pixel.h"

namespace twinray {

/// An arbitrary output variable (AOV), which the manual calls a pass. Its value is its row in `aov_table`.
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
  class_id
};

struct AovInfo {
  Aov aov;
  std::string_view name;                     ///< For `--passes` and the APIs.
  size_t offset;                             ///< Of its first channel in a kernel::AovPixel.
  std::array<std::string_view, 3> channels;  ///< In an EXR file, as other programs expect them. Unused ones are empty.
  bool is_integer = false;

  constexpr uint32_t channel_count() const { return channels[1].empty() ? 1 : (channels[2].empty() ? 2 : 3); }
};

/// All that the flags, the files, the checkpoints and the APIs know of the AOVs.
inline constexpr std::array aov_table{
    AovInfo{Aov::alpha, "alpha", offsetof(kernel::AovPixel, alpha), {"A"}},
    AovInfo{Aov::albedo, "albedo", offsetof(kernel::AovPixel, albedo), {"albedo.R", "albedo.G", "albedo.B"}},
    AovInfo{Aov::normal, "normal", offsetof(kernel::AovPixel, normal), {"N.X", "N.Y", "N.Z"}},
    AovInfo{Aov::depth, "depth", offsetof(kernel::AovPixel, depth), {"Z"}},
    AovInfo{Aov::position, "position", offsetof(kernel::AovPixel, position), {"P.X", "P.Y", "P.Z"}},
    AovInfo{Aov::uv, "uv", offsetof(kernel::AovPixel, uv), {"UV.U", "UV.V"}},
    AovInfo{Aov::object_id, "object_id", offsetof(kernel::AovPixel, object), {"object.id"}, true},
    AovInfo{Aov::material_id, "material_id", offsetof(kernel::AovPixel, material), {"material.id"}, true},
    AovInfo{
        Aov::variance, "variance", offsetof(kernel::AovPixel, variance), {"variance.R", "variance.G", "variance.B"}},
    AovInfo{Aov::samples, "samples", offsetof(kernel::AovPixel, samples), {"samples.count"}, true},
    AovInfo{Aov::denoising_albedo,
            "denoising_albedo",
            offsetof(kernel::AovPixel, denoising_albedo),
            {"denoising_albedo.R", "denoising_albedo.G", "denoising_albedo.B"}},
    AovInfo{Aov::denoising_normal,
            "denoising_normal",
            offsetof(kernel::AovPixel, denoising_normal),
            {"denoising_normal.X", "denoising_normal.Y", "denoising_normal.Z"}},
    AovInfo{Aov::flow, "flow", offsetof(kernel::AovPixel, flow), {"flow.X", "flow.Y"}},
    AovInfo{Aov::backward_flow,
            "backward_flow",
            offsetof(kernel::AovPixel, backward_flow),
            {"backward_flow.X", "backward_flow.Y"}},
    AovInfo{Aov::object_position,
            "object_position",
            offsetof(kernel::AovPixel, object_position),
            {"object_position.X", "object_position.Y", "object_position.Z"}},
    AovInfo{Aov::camera_normal,
            "camera_normal",
            offsetof(kernel::AovPixel, camera_normal),
            {"camera_normal.X", "camera_normal.Y", "camera_normal.Z"}},
    AovInfo{Aov::roughness, "roughness", offsetof(kernel::AovPixel, roughness), {"roughness.Y"}},
    AovInfo{Aov::metallic, "metallic", offsetof(kernel::AovPixel, metallic), {"metallic.Y"}},
    AovInfo{Aov::instance_id, "instance_id", offsetof(kernel::AovPixel, instance), {"instance.id"}, true},
    AovInfo{Aov::class_id, "class_id", offsetof(kernel::AovPixel, class_id), {"class.id"}, true}};

constexpr const AovInfo& info_of(Aov aov) { return aov_table.at(static_cast<size_t>(aov)); }

constexpr std::array<std::string_view, aov_table.size()> names_of(Aov /*tag*/) {
  std::array<std::string_view, aov_table.size()> names;
  for (const AovInfo& info : aov_table) names.at(static_cast<size_t>(info.aov)) = info.name;
  return names;
}

static_assert(
    [] {
      for (size_t row = 0; row < aov_table.size(); ++row) {
        if (aov_table[row].aov != static_cast<Aov>(row)) return false;
      }
      return true;
    }(),
    "the rows of aov_table must be in the order of Aov");

}  // namespace twinray
