#include "scene/io/formats/mitsuba/media.h"

#include <fmt/format.h>

#include "scene/io/formats/mitsuba/textures.h"

namespace twinray::io::mitsuba {

std::optional<Medium> read_medium(const Element& medium) {
  if (medium.type() != "homogeneous") {
    medium.ignore();
    return std::nullopt;
  }
  const auto scale = static_cast<float>(medium.number_or("scale", 1));
  const Rgb extinction = read_constant_color(medium, "sigma_t", Rgb(1));
  const Rgb scattering = read_constant_color(
      medium, "sigma_s", extinction * min(read_constant_color(medium, "albedo", Rgb(0.75f)), Rgb(1)));
  const Rgb absorption = read_constant_color(medium, "sigma_a", max(extinction - scattering, Rgb(0)));
  medium.accept({"sample_emitters", "has_spectral_extinction", "strategy"});

  Medium result{absorption * scale, scattering * scale};
  if (const auto phase = medium.child("phase"); phase && phase->type() == "hg") {
    result.anisotropy = static_cast<float>(phase->number_or("g", 0.8));
  } else if (phase && phase->type() != "isotropic") {
    phase->warn(fmt::format("{} is drawn as isotropic", phase->describe()));
    phase->skip_contents();
  }
  return medium.checked(result);
}

}  // namespace twinray::io::mitsuba
