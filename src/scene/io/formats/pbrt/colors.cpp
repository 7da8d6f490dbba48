#include "scene/io/formats/pbrt/colors.h"

#include <fmt/format.h>

#include "base/math/colorimetry.h"
#include "scene/io/common/spectra.h"

namespace twinray::io::pbrt {
namespace {

/// Indices of refraction at 588 nm, from Schott's catalogue.
constexpr auto glasses =
    std::to_array<std::pair<std::string_view, Refraction>>({{"glass-BK7", {1.5168f, 20 / 64.17f}},
                                                            {"glass-BAF10", {1.67f, 20 / 47.11f}},
                                                            {"glass-FK51A", {1.4866f, 20 / 84.47f}},
                                                            {"glass-LASF9", {1.8503f, 20 / 32.17f}},
                                                            {"glass-F5", {1.6727f, 20 / 32.21f}},
                                                            {"glass-F10", {1.7283f, 20 / 28.41f}},
                                                            {"glass-F11", {1.7847f, 20 / 25.76f}}});

/// The chromaticities of the CIE's illuminants, and of ACES's white.
const auto illuminants = std::to_array<std::pair<std::string_view, Vec2>>({{"stdillum-A", {0.4476f, 0.4075f}},
                                                                           {"stdillum-D50", {0.3457f, 0.3585f}},
                                                                           {"stdillum-D65", {0.3127f, 0.3290f}},
                                                                           {"stdillum-F1", {0.3131f, 0.3373f}},
                                                                           {"stdillum-F2", {0.3721f, 0.3753f}},
                                                                           {"stdillum-F3", {0.4091f, 0.3943f}},
                                                                           {"stdillum-F4", {0.4402f, 0.4033f}},
                                                                           {"stdillum-F5", {0.3138f, 0.3453f}},
                                                                           {"stdillum-F6", {0.3779f, 0.3884f}},
                                                                           {"stdillum-F7", {0.3129f, 0.3293f}},
                                                                           {"stdillum-F8", {0.3459f, 0.3588f}},
                                                                           {"stdillum-F9", {0.3742f, 0.3728f}},
                                                                           {"stdillum-F10", {0.3461f, 0.3599f}},
                                                                           {"stdillum-F11", {0.3805f, 0.3771f}},
                                                                           {"stdillum-F12", {0.4370f, 0.4044f}},
                                                                           {"illum-acesD60", {0.3217f, 0.3377f}}});

/// Returns the colour of a named spectrum such as "metal-Au-eta".
Rgb color_of_metal(std::string_view name, const SourceLocation& location, const Document& document) {
  const std::string_view symbol = name.substr(6, name.rfind('-') - 6);
  const std::optional<ComplexIor> known = ior_of_symbol(symbol);
  if (!known) document.warn(location, fmt::format("the metal {} is drawn as aluminium", quote(symbol)));
  if (known && !metal_of_symbol(symbol)) document.corrected(correction::named_conductor);
  const ComplexIor ior = known.value_or(ior_of(Metal::aluminium));
  return name.ends_with("-k") ? ior.k : ior.eta;
}

std::optional<Rgb> color_by_name(const Parameter& parameter, const Document& document) {
  if (!parameter.has_strings()) return std::nullopt;
  const std::string name = parameter.strings().front();
  for (const auto& [glass, refraction] : glasses) {
    if (name == glass) return Rgb(refraction.ior);
  }
  for (const auto& [illuminant, xy] : illuminants) {
    if (name == illuminant) return rgb_of_xyz(Vec3(xy, 1 - xy.x - xy.y) / xy.y);
  }
  const bool is_metal = name.starts_with("metal-") && (name.ends_with("-k") || name.ends_with("-eta"));
  return is_metal ? std::optional(color_of_metal(name, parameter.location, document)) : std::nullopt;
}

Spectrum spectrum_of(const Parameter& parameter, const Document& document) {
  if (parameter.has_strings()) return Spectrum::read(document.path_of(parameter), document.importer().access());
  const std::vector<double> numbers = parameter.type == "blackbody" ? parameter.numbers(1) : parameter.numbers();
  return parameter.location.with_error_context(
      [&] { return parameter.type == "blackbody" ? Spectrum::of_blackbody(numbers.front()) : Spectrum(numbers); });
}

Rgb color_of(const Parameter& parameter, bool is_light, const Document& document) {
  if (parameter.type == "spectrum" || parameter.type == "blackbody") {
    if (const auto named = color_by_name(parameter, document)) return *named;
    const Spectrum spectrum = spectrum_of(parameter, document);
    if (!is_light && parameter.type == "spectrum") return spectrum.as_reflectance();
    const Rgb color = spectrum.as_light();
    return luminance(color) > 0 ? color / luminance(color) : color;
  }
  const bool is_scalar = parameter.type == "float" || parameter.type == "integer";
  const std::vector<double> values = parameter.numbers(is_scalar ? 1 : 3);
  const Rgb color = values.size() == 1 ? DVec3(values[0]) : DVec3(values[0], values[1], values[2]);
  if (!is_scalar && min_component(color) < 0) parameter.fail("must not be negative");
  return color;
}

}  // namespace

Rgb read_color(const Statement& statement, std::string_view name, Rgb fallback, const Document& document) {
  const Parameter* parameter = statement.find(name);
  return parameter != nullptr ? color_of(*parameter, false, document) : fallback;
}

Rgb read_emission(const Statement& statement, std::string_view name, const Document& document) {
  const Parameter* parameter = statement.find(name);
  return parameter != nullptr ? color_of(*parameter, true, document) : Rgb(1);
}

Refraction read_ior(const Statement& statement, float fallback, const Document& document) {
  const Parameter* eta = statement.find("eta");
  if (eta == nullptr || eta->type != "spectrum") return {read_color(statement, "eta", Rgb(fallback), document).y};
  for (const auto& [glass, refraction] : glasses) {
    if (eta->has_strings() && eta->strings().front() == glass) return refraction;
  }
  if (const auto named = color_by_name(*eta, document)) return {named->y};
  // These are the Fraunhofer lines d, F and C, which define the Abbe number.
  const Spectrum spectrum = spectrum_of(*eta, document);
  const DVec3 iors(spectrum.at(587.56), spectrum.at(486.13), spectrum.at(656.27));
  const double dispersion = iors.x > 1 && iors.z > 0 ? 20 * (iors.y - iors.z) / (iors.x - 1) : 0;
  return {static_cast<float>(iors.x), static_cast<float>(clamp(dispersion, 0.0, 20.0))};
}

}  // namespace twinray::io::pbrt
