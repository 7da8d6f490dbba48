#include "scene/io/common/spectra.h"

#include <algorithm>

#include "base/math/colorimetry.h"
#include "scene/io/common/scanner.h"

namespace twinray::io {
namespace {

constexpr int min_wavelength = 360;
constexpr int max_wavelength = 830;

/// Integrates a spectrum against the CIE colour matching functions. The result is not clipped to the gamut.
Rgb color_of(auto value_at) {
  DVec3 xyz(0);
  double flat_luminance = 0;
  for (int nanometres = min_wavelength; nanometres <= max_wavelength; ++nanometres) {
    const DVec3 response = xyz_of(static_cast<float>(nanometres));
    xyz += response * value_at(nanometres);
    flat_luminance += response.y;
  }
  return rgb_of_xyz(xyz / flat_luminance);
}

}  // namespace

Spectrum::Spectrum(std::span<const double> pairs) {
  if (pairs.empty() || pairs.size() % 2 != 0) throw InputError("a spectrum needs pairs of a wavelength and a value");
  for (size_t first = 0; first < pairs.size(); first += 2) {
    if (first > 0 && !(pairs[first] >= pairs[first - 2])) throw InputError("a spectrum's wavelengths must ascend");
    samples_.emplace_back(pairs[first], pairs[first + 1]);
  }
}

Spectrum Spectrum::read(const std::filesystem::path& path, FileAccess& access) {
  const SourceFile file(path, access);
  Scanner scanner(file);
  std::vector<double> pairs;
  for (std::string_view word; !(word = scanner.word_on_any_line()).empty();) {
    const std::optional<float> number = parse_number<float>(word);  // A comma here may separate numbers.
    if (!number) scanner.fail_expecting("a number", word);
    pairs.push_back(*number);
  }
  return file.with_error_context([&] { return Spectrum(pairs); });
}

Spectrum Spectrum::of_blackbody(double kelvins) {
  if (!(kelvins >= 100 && kelvins <= 1e9)) throw InputError("a temperature must be from 100 to 1e9 kelvins");
  std::vector<double> pairs;
  for (int nanometres = min_wavelength; nanometres <= max_wavelength; nanometres += 5)
    pairs.insert(pairs.end(), {static_cast<double>(nanometres), blackbody_radiance(nanometres, kelvins)});
  return Spectrum(pairs);
}

double Spectrum::at(double wavelength) const {
  if (samples_.size() == 1) return samples_.front().y;
  const auto after = std::ranges::lower_bound(samples_, wavelength, {}, [](glm::dvec2 sample) { return sample.x; });
  if (after == samples_.end()) return 0;
  if (after == samples_.begin()) return after->x == wavelength ? after->y : 0;
  const glm::dvec2 before = after[-1];
  return before.y + (after->y - before.y) * (wavelength - before.x) / (after->x - before.x);
}

Rgb Spectrum::as_light() const {
  return max(color_of([&](double wavelength) { return at(wavelength); }), Rgb(0));
}

Rgb Spectrum::as_reflectance() const {
  static const Rgb flat = color_of([](double /*wavelength*/) { return 1.0; });
  return as_light() / flat;
}

}  // namespace twinray::io
