#pragma once

#include "base/math/scalar.h"

namespace twinray::kernel {

/// What the camera sees behind the scene, if that is kept apart from the light that the scene sends to it.
enum class BackgroundKind : uint8_t {
  merged,       ///< It is not kept apart: the environment is light like any other, or is simply left out.
  transparent,  ///< Nothing.
  picture,      ///< A colour or a photograph, which is composited after the tone curve.
  environment,  ///< The environment, perhaps blurred or projected onto a ground.
};

/// The parts of the light, by what happened at the first surface or medium that scattered it.
enum class LightComponent : uint8_t {
  environment,  ///< The camera sees it, unscattered.
  emission,
  diffuse_direct,
  diffuse_indirect,
  glossy_direct,
  glossy_indirect,
  transmission_direct,
  transmission_indirect,
  volume,
};

inline constexpr uint32_t light_component_count = static_cast<uint32_t>(LightComponent::volume) + 1;

/// The layers that a film has only if passes ask for them. They do not change the image.
struct LightPasses {
  bool components = false;
  bool light_groups = false;
  bool occlusion = false;

  LightPasses operator|(LightPasses other) const {
    return {components || other.components, light_groups || other.light_groups, occlusion || other.occlusion};
  }
  bool operator==(const LightPasses&) const = default;
};

/// The RGB sums that a film keeps for each pixel beside its colour. The functions give their indices, in order.
struct FilmLayers {
  BackgroundKind background = BackgroundKind::merged;
  bool has_catcher = false;
  LightPasses passes{};
  uint8_t group_count = 0;  ///< It is 0 without LightPasses::light_groups.

  TWINRAY_HD bool has_background() const { return background != BackgroundKind::merged; }
  TWINRAY_HD bool has_plate() const { return background > BackgroundKind::transparent; }

  /// The throughput of the paths that reach the background, a holdout or a shadow catcher, through clear glass at most.
  static constexpr uint32_t reached = 0;
  /// That throughput times the background's colour, which compositors call the plate.
  static constexpr uint32_t plate = 1;

  /// The part of `reached` that is on shadow catchers.
  TWINRAY_HD uint32_t caught() const { return (has_background() ? 1 : 0) + (has_plate() ? 1 : 0); }
  /// The light that leaves them.
  TWINRAY_HD uint32_t catcher_light() const { return caught() + 1; }
  /// The light that would leave them if there were only catchers and lights.
  TWINRAY_HD uint32_t reference_light() const { return caught() + 2; }
  /// The square of the difference between those two.
  TWINRAY_HD uint32_t squared_difference() const { return caught() + 3; }

  TWINRAY_HD uint32_t first_component() const { return caught() + (has_catcher ? 4 : 0); }
  TWINRAY_HD uint32_t first_group() const {
    return first_component() + (passes.components ? light_component_count : 0);
  }
  TWINRAY_HD uint32_t occlusion() const { return first_group() + group_count; }
  TWINRAY_HD uint32_t count() const { return occlusion() + (passes.occlusion ? 1 : 0); }

  bool operator==(const FilmLayers&) const = default;
};

}  // namespace twinray::kernel
