#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "render/kernel/film/aov_pixel.h"
#include "render/kernel/film/film_view.h"
#include "scene/elements/output.h"

namespace twinray {

struct AovInfo {
  enum class Kind : uint8_t {
    data,
    integer,
    color,  ///< It is converted to an EXR's colour space, as the image is.
  };

  Aov aov;
  size_t offset;  ///< That of its kernel::AovSlice.
  /// In an EXR file, as other programs expect them. Unused ones are empty, as all are if the AOV has more than three.
  std::array<std::string_view, 3> channels;
  Kind kind = Kind::data;

  constexpr uint32_t channel_count() const { return channels[1].empty() ? 1 : (channels[2].empty() ? 2 : 3); }
  constexpr bool has_many_channels() const { return channels[0].empty(); }
};

constexpr size_t offset_of(kernel::FilmValue value) {
  return kernel::AovSlice::first_film_value + static_cast<size_t>(value);
}
constexpr size_t offset_of(kernel::LightComponent component) { return offset_of(kernel::film_value_of(component)); }

/// All that the flags, the files, the checkpoints and the APIs know of the AOVs.
inline constexpr std::array aov_table{
    AovInfo{Aov::alpha, offsetof(kernel::AovPixel, alpha), {"A"}},
    AovInfo{
        Aov::albedo, offsetof(kernel::AovPixel, albedo), {"albedo.R", "albedo.G", "albedo.B"}, AovInfo::Kind::color},
    AovInfo{Aov::normal, offsetof(kernel::AovPixel, normal), {"N.X", "N.Y", "N.Z"}},
    AovInfo{Aov::depth, offsetof(kernel::AovPixel, depth), {"Z"}},
    AovInfo{Aov::position, offsetof(kernel::AovPixel, position), {"P.X", "P.Y", "P.Z"}},
    AovInfo{Aov::uv, offsetof(kernel::AovPixel, uv), {"UV.U", "UV.V"}},
    AovInfo{Aov::object_id, offsetof(kernel::AovPixel, object), {"object.id"}, AovInfo::Kind::integer},
    AovInfo{Aov::material_id, offsetof(kernel::AovPixel, material), {"material.id"}, AovInfo::Kind::integer},
    AovInfo{Aov::variance, offsetof(kernel::AovPixel, variance), {"variance.R", "variance.G", "variance.B"}},
    AovInfo{Aov::samples, offsetof(kernel::AovPixel, samples), {"samples.count"}, AovInfo::Kind::integer},
    AovInfo{Aov::denoising_albedo,
            offsetof(kernel::AovPixel, denoising_albedo),
            {"denoising_albedo.R", "denoising_albedo.G", "denoising_albedo.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::denoising_normal,
            offsetof(kernel::AovPixel, denoising_normal),
            {"denoising_normal.X", "denoising_normal.Y", "denoising_normal.Z"}},
    AovInfo{Aov::flow, offsetof(kernel::AovPixel, flow), {"flow.X", "flow.Y"}},
    AovInfo{Aov::backward_flow, offsetof(kernel::AovPixel, backward_flow), {"backward_flow.X", "backward_flow.Y"}},
    AovInfo{Aov::object_position,
            offsetof(kernel::AovPixel, object_position),
            {"object_position.X", "object_position.Y", "object_position.Z"}},
    AovInfo{Aov::camera_normal,
            offsetof(kernel::AovPixel, camera_normal),
            {"camera_normal.X", "camera_normal.Y", "camera_normal.Z"}},
    AovInfo{Aov::roughness, offsetof(kernel::AovPixel, roughness), {"roughness.Y"}},
    AovInfo{Aov::metallic, offsetof(kernel::AovPixel, metallic), {"metallic.Y"}},
    AovInfo{Aov::instance_id, offsetof(kernel::AovPixel, instance), {"instance.id"}, AovInfo::Kind::integer},
    AovInfo{Aov::class_id, offsetof(kernel::AovPixel, class_id), {"class.id"}, AovInfo::Kind::integer},
    AovInfo{Aov::shadow_catcher,
            offset_of(kernel::FilmValue::transmittance),
            {"shadow_catcher.R", "shadow_catcher.G", "shadow_catcher.B"}},
    AovInfo{Aov::background,
            offset_of(kernel::LightComponent::environment),
            {"background.R", "background.G", "background.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::emission,
            offset_of(kernel::LightComponent::emission),
            {"emission.R", "emission.G", "emission.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::diffuse_direct,
            offset_of(kernel::LightComponent::diffuse_direct),
            {"diffuse_direct.R", "diffuse_direct.G", "diffuse_direct.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::diffuse_indirect,
            offset_of(kernel::LightComponent::diffuse_indirect),
            {"diffuse_indirect.R", "diffuse_indirect.G", "diffuse_indirect.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::glossy_direct,
            offset_of(kernel::LightComponent::glossy_direct),
            {"glossy_direct.R", "glossy_direct.G", "glossy_direct.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::glossy_indirect,
            offset_of(kernel::LightComponent::glossy_indirect),
            {"glossy_indirect.R", "glossy_indirect.G", "glossy_indirect.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::transmission_direct,
            offset_of(kernel::LightComponent::transmission_direct),
            {"transmission_direct.R", "transmission_direct.G", "transmission_direct.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::transmission_indirect,
            offset_of(kernel::LightComponent::transmission_indirect),
            {"transmission_indirect.R", "transmission_indirect.G", "transmission_indirect.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::volume,
            offset_of(kernel::LightComponent::volume),
            {"volume.R", "volume.G", "volume.B"},
            AovInfo::Kind::color},
    AovInfo{Aov::light_groups, offset_of(kernel::FilmValue::light_groups), {}, AovInfo::Kind::color},
    AovInfo{Aov::ambient_occlusion, offset_of(kernel::FilmValue::occlusion), {"ambient_occlusion.Y"}},
    AovInfo{Aov::crypto_object, kernel::AovSlice::object_matte, {}},
    AovInfo{Aov::crypto_material, kernel::AovSlice::material_matte, {}}};

constexpr const AovInfo& info_of(Aov aov) { return aov_table.at(static_cast<size_t>(aov)); }

static_assert(
    [] {
      for (size_t row = 0; row < aov_table.size(); ++row) {
        if (aov_table[row].aov != static_cast<Aov>(row)) return false;
      }
      return aov_table.size() == names_of(Aov{}).size();
    }(),
    "the rows of aov_table must be in the order of Aov");

}  // namespace twinray
