#pragma once

#include <array>

#include "scene/limits.h"

namespace twinray {

/// The pixel filter. Radii in pixels: box 0.5, tent 1, Gaussian 2 (with sigma 0.5).
enum class Filter : uint8_t { box, tent, gaussian };

constexpr std::array<std::string_view, 3> names_of(Filter /*tag*/) { return {"box", "tent", "gaussian"}; }

struct RenderSettings {
  uint32_t width = 1280;
  uint32_t height = 720;
  uint32_t spp = 64;
  uint32_t max_bounces = 8;     ///< Scattering events: 0 shows emitters only, 1 is direct light.
  uint32_t roulette_after = 4;  ///< Russian roulette spares this many bounces.
  uint32_t seed = 0;
  Filter filter = Filter::box;

  static constexpr auto fields() {
    return std::tuple{Field{"width", &RenderSettings::width, Range{1, limits::image_side}},
                      Field{"height", &RenderSettings::height, Range{1, limits::image_side}},
                      Field{"spp", &RenderSettings::spp, Range{1, limits::samples_per_pixel}},
                      Field{"max_bounces", &RenderSettings::max_bounces, Range{0, limits::bounces}},
                      Field{"roulette_after", &RenderSettings::roulette_after, Range{0, limits::bounces}},
                      Field{"seed", &RenderSettings::seed, Range{0, std::numeric_limits<uint32_t>::max()}},
                      Field{"filter", &RenderSettings::filter}};
  }

  std::optional<FieldProblem> find_conflict() const;

  bool operator==(const RenderSettings&) const = default;
};

}  // namespace twinray
