#pragma once

#include <array>

#include "scene/common/limits.h"

namespace twinray {

/// The pixel filter. Radii in pixels: box 0.5, tent 1, Gaussian 2 (with sigma 0.5).
enum class Filter : uint8_t { box, tent, gaussian };

constexpr std::array<std::string_view, 3> names_of(Filter /*tag*/) { return {"box", "tent", "gaussian"}; }

/// How next-event estimation (NEE) chooses among the finite lights: with a light tree, or in proportion to their power.
enum class LightChoice : uint8_t { tree, power };

constexpr std::array<std::string_view, 2> names_of(LightChoice /*tag*/) { return {"tree", "power"}; }

/// How direct light is estimated where both light sampling (NEE) and BSDF sampling can find it. `both` combines them by
/// multiple importance sampling (MIS). All three converge to the same image, and `both` soonest.
enum class Strategy : uint8_t { both, lights, materials };

constexpr std::array<std::string_view, 3> names_of(Strategy /*tag*/) { return {"both", "lights", "materials"}; }

/// Whether paths are guided by what training paths have learned about the light. `automatic` guides them where that
/// pays: in interiors, unless the image is very small.
enum class Guiding : uint8_t { automatic, on, off };
constexpr std::array<std::string_view, 3> names_of(Guiding /*tag*/) { return {"auto", "on", "off"}; }

/// The glass that lets through the light of delta lights: points, spots and suns with no size. No path can hit those,
/// so their light is lost wherever shadow rays do not pass.
enum class DeltaLightsPass : uint8_t { glass, thin_glass, nothing };
constexpr std::array<std::string_view, 3> names_of(DeltaLightsPass /*tag*/) {
  return {"glass", "thin_glass", "nothing"};
}

/// The clear glass through which the camera sees the background, be that transparent, a colour or an image. Behind
/// other glass it sees the environment.
enum class TransparentGlass : uint8_t { all, thin, none };
constexpr std::array<std::string_view, 3> names_of(TransparentGlass /*tag*/) { return {"all", "thin", "none"}; }

/// What the image shows in place of radiance.
enum class DebugView : uint8_t { off, normals, uvs, ids, cost, nans, solid };

constexpr std::array<std::string_view, 7> names_of(DebugView /*tag*/) {
  return {"off", "normals", "uvs", "ids", "cost", "nans", "solid"};
}

struct RenderSettings {
  uint32_t width = 1280;
  uint32_t height = 720;
  uint32_t spp = 64;
  uint32_t max_bounces = 8;     ///< Scattering events: 0 shows emitters only, 1 is direct light.
  uint32_t roulette_after = 4;  ///< Russian roulette starts after this many bounces.
  uint32_t seed = 0;
  Filter filter = Filter::box;
  bool transparent = false;  ///< The camera sees no environment, and the image has alpha.
  /// If above 0, the most that indirect light may add to a sample at one bounce. Clamping adds bias.
  float firefly_clamp = 0;
  /// If above 0, the most that a whole sample may be, directly visible lights included. Clamping adds bias.
  float sample_clamp = 0;
  LightChoice light_choice = LightChoice::tree;
  Strategy strategy = Strategy::both;
  Guiding guiding = Guiding::automatic;
  DeltaLightsPass delta_lights_pass = DeltaLightsPass::glass;
  /// If false, passing through smooth thin glass is no bounce, and a camera ray is still one behind it.
  bool thin_glass_bounces = true;
  /// If false, radiance does not change with the square of the index of refraction. Cycles renders so.
  bool refraction_scales_radiance = true;
  /// If above 0, further limits for each kind of bounce.
  uint32_t max_diffuse_bounces = 0, max_glossy_bounces = 0, max_volume_bounces = 0;
  TransparentGlass transparent_glass = TransparentGlass::all;
  float occlusion_distance = 1;  ///< How far the ambient_occlusion pass looks.
  DebugView debug_view = DebugView::off;
  float fps = 24;
  float shutter = 0;  ///< How long the shutter is open, in frames, centred on the scene's time.

  static constexpr auto fields() {
    return std::tuple{Field{"width", &RenderSettings::width, Range{1, limits::image_side}},
                      Field{"height", &RenderSettings::height, Range{1, limits::image_side}},
                      Field{"spp", &RenderSettings::spp, Range{1, limits::samples_per_pixel}},
                      Field{"max_bounces", &RenderSettings::max_bounces, Range{0, limits::bounces}},
                      Field{"max_diffuse_bounces", &RenderSettings::max_diffuse_bounces, Range{0, 255}},
                      Field{"max_glossy_bounces", &RenderSettings::max_glossy_bounces, Range{0, 255}},
                      Field{"max_volume_bounces", &RenderSettings::max_volume_bounces, Range{0, 255}},
                      Field{"roulette_after", &RenderSettings::roulette_after, Range{0, limits::bounces}},
                      Field{"seed", &RenderSettings::seed, Range{0, std::numeric_limits<uint32_t>::max()}},
                      Field{"filter", &RenderSettings::filter},
                      Field{"transparent", &RenderSettings::transparent},
                      Field{"firefly_clamp", &RenderSettings::firefly_clamp, non_negative},
                      Field{"sample_clamp", &RenderSettings::sample_clamp, non_negative},
                      Field{"light_choice", &RenderSettings::light_choice},
                      Field{"strategy", &RenderSettings::strategy},
                      Field{"guiding", &RenderSettings::guiding},
                      Field{"delta_lights_pass", &RenderSettings::delta_lights_pass},
                      Field{"thin_glass_bounces", &RenderSettings::thin_glass_bounces},
                      Field{"refraction_scales_radiance", &RenderSettings::refraction_scales_radiance},
                      Field{"transparent_glass", &RenderSettings::transparent_glass},
                      Field{"occlusion_distance", &RenderSettings::occlusion_distance, limits::lengths},
                      Field{"debug_view", &RenderSettings::debug_view},
                      Field{"fps", &RenderSettings::fps, Range{1e-3, 1e6}},
                      Field{"shutter", &RenderSettings::shutter, Range{0, 1000}}};
  }

  double aspect() const { return static_cast<double>(width) / height; }

  std::optional<FieldProblem> find_conflict() const;

  bool operator==(const RenderSettings&) const = default;
};

}  // namespace twinray
