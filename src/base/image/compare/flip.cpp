#include "base/image/compare/flip.h"

#include <algorithm>
#include <array>

#include "base/image/color/tone_map.h"

namespace twinray {
namespace {

// These matrices convert between linear Rec. 709 and CIE XYZ divided by the XYZ of the white point.
constexpr Matrix3 relative_xyz{
    {0.4338954f, 0.3762424f, 0.1898622f}, {0.2126368f, 0.7151830f, 0.0721802f}, {0.0177524f, 0.1094656f, 0.8727819f}};
constexpr Matrix3 rgb_of_relative_xyz{
    {3.080342f, -1.537399f, -0.542943f}, {-0.921178f, 1.875930f, 0.045248f}, {0.052881f, -0.204011f, 1.151130f}};

/// Converts to opponent colours: luminance, red against green, and yellow against blue. These are the paper's YCxCz but
/// for scales and an offset, which do not affect filtering.
Vec3 opponents_of(Rgb color) {
  const Vec3 xyz = relative_xyz * color;
  return {xyz.y, xyz.x - xyz.y, xyz.y - xyz.z};
}

Rgb rgb_of(Vec3 opponents) {
  return rgb_of_relative_xyz * Vec3(opponents.x + opponents.y, opponents.x, opponents.x - opponents.z);
}

/// Converts to CIELAB with the Hunt adjustment, which fades chroma in the dark.
Vec3 to_hunt_lab(Rgb color) {
  constexpr float knee = 6.0f / 29;
  const Vec3 root = each_channel(relative_xyz * color, [](float value) {
    return value > knee * knee * knee ? std::cbrt(value) : value / (3 * knee * knee) + 4.0f / 29;
  });
  const float lightness = 116 * root.y - 16;
  return {lightness, 5 * lightness * (root.x - root.y), 2 * lightness * (root.y - root.z)};
}

/// The HyAB distance, compressed.
float color_distance(Vec3 a, Vec3 b) {
  return std::pow(abs(a.x - b.x) + sqrt(square(a.y - b.y) + square(a.z - b.z)), 0.7f);
}

/// Maps the colour distance to the range from 0 to 1. Distances up to 40% of the largest take 95% of the range.
float color_error(Vec3 a, Vec3 b) {
  static const float largest = color_distance(to_hunt_lab({0, 1, 0}), to_hunt_lab({0, 0, 1}));
  const float share = color_distance(a, b) / largest;
  return share < 0.4f ? share * (0.95f / 0.4f) : 0.95f + (share - 0.4f) * (0.05f / 0.6f);
}

/// Normalises a derivative filter, so that its positive taps add up to 1 and its negative taps to -1.
Taps balanced(Taps taps) {
  std::array<float, 2> totals{};
  for (const float tap : taps) totals[tap > 0 ? 1 : 0] += abs(tap);
  for (float& tap : taps) tap = tap != 0 ? tap / totals[tap > 0 ? 1 : 0] : 0;
  return taps;
}

/// What FLIP compares of an image: its filtered colours, and the strengths of its edges and points.
struct PerceptualFeatures {
  std::array<Plane, 3> opponents;  ///< The opponent colours, filtered by the eye's contrast sensitivity.
  Plane edges, points;

  Vec3 color(size_t pixel) const {
    return to_hunt_lab(clamp_to_unit(rgb_of({opponents[0][pixel], opponents[1][pixel], opponents[2][pixel]})));
  }
};

class FeatureExtractor {
 public:
  explicit FeatureExtractor(double pixels_per_degree) : pixels_per_degree_(pixels_per_degree) {}

  /// Computes an image's features. `to_display` maps its colours to the range from 0 to 1.
  PerceptualFeatures extract(const Image& image, auto to_display) const {
    const auto plane = [&](auto value_at) { return Plane::of(image.width(), image.height(), value_at); };
    const auto opponent = [&](int channel) {
      return plane([&](size_t pixel) { return opponents_of(to_display(image.pixels()[pixel]))[channel]; });
    };
    const Plane achromatic = opponent(0);
    const Plane yellow = opponent(2);

    // Sensitivity to yellow and blue is the sum of two Gaussians, whose volumes are a sqrt(b).
    const Plane wide = csf_filtered(yellow, 0.04);
    const Plane narrow = csf_filtered(yellow, 0.025);
    const auto narrow_share = static_cast<float>(1 / (1 + 34.1 * sqrt(0.04) / (13.5 * sqrt(0.025))));

    const double deviation = 0.041 * pixels_per_degree_;
    const auto radius = static_cast<int>(std::ceil(3 * deviation));
    const auto strength = [&](auto shape) {
      const Taps across = balanced(
          taps_of(radius, [&](double x) { return shape(x / deviation) * std::exp(-square(x / deviation) / 2); }));
      const Taps along = gaussian_taps(radius, deviation);
      const Plane in_x = filtered(achromatic, across, along);
      const Plane in_y = filtered(achromatic, along, across);
      return plane([&](size_t pixel) { return sqrt(square(in_x[pixel]) + square(in_y[pixel])); });
    };
    return {.opponents = {csf_filtered(achromatic, 0.0047), csf_filtered(opponent(1), 0.0053),
                          plane([&](size_t pixel) { return std::lerp(wide[pixel], narrow[pixel], narrow_share); })},
            .edges = strength([](double x) { return x; }),
            .points = strength([](double x) { return x * x - 1; })};
  }

 private:
  /// Applies a contrast sensitivity function (CSF): the paper's filter exp(-(pi x)^2 / b), for x in degrees. All of
  /// these filters have the radius of the widest.
  Plane csf_filtered(const Plane& plane, double b) const {
    const auto deviation_for = [&](double spread) { return sqrt(spread / 2) / pi * pixels_per_degree_; };
    const Taps taps = gaussian_taps(static_cast<int>(std::ceil(3 * deviation_for(0.04))), deviation_for(b));
    return filtered(plane, taps, taps);
  }

  double pixels_per_degree_;
};

Plane flip(const Image& reference, const Image& test, float pixels_per_degree, auto to_display) {
  const FeatureExtractor extractor(pixels_per_degree);
  const PerceptualFeatures a = extractor.extract(reference, to_display);
  const PerceptualFeatures b = extractor.extract(test, to_display);
  return Plane::of(reference.width(), reference.height(), [&](size_t pixel) {
    const float features = max(abs(a.edges[pixel] - b.edges[pixel]), abs(a.points[pixel] - b.points[pixel]));
    return std::pow(color_error(a.color(pixel), b.color(pixel)), 1 - sqrt(features / std::numbers::sqrt2_v<float>));
  });
}

/// Returns the exposures for HDR-FLIP, in stops. They run from the one that tone-maps the brightest pixel to 0.85, to
/// the one that tone-maps the median to 0.85.
std::vector<float> exposures_for(const Image& reference) {
  constexpr float bright = 2.1188723f;  // filmic_curve(bright) is 0.85.
  constexpr float dimmest = std::numeric_limits<float>::epsilon();
  constexpr float max_exposures = 32;
  std::vector<float> levels(reference.pixels().size());
  std::ranges::transform(reference.pixels(), levels.begin(), [](Rgb color) { return luminance(max(color, Rgb(0))); });
  const auto median = levels.begin() + std::ssize(levels) / 2;
  std::ranges::nth_element(levels, median);

  const float first = std::log2(bright / max(std::ranges::max(levels), dimmest));
  const float span = std::log2(bright / max(*median, dimmest)) - first;
  std::vector<float> exposures(static_cast<size_t>(clamp(std::ceil(span), 2.0f, max_exposures)));
  for (size_t step = 0; step < exposures.size(); ++step) {
    exposures[step] = first + span * static_cast<float>(step) / static_cast<float>(exposures.size() - 1);
  }
  return exposures;
}

}  // namespace

Plane ldr_flip(const Image& reference, const Image& test, float pixels_per_degree) {
  return flip(reference, test, pixels_per_degree, [](Rgb color) { return clamp_to_unit(color); });
}

Plane hdr_flip(const Image& reference, const Image& test, float pixels_per_degree) {
  Plane worst = Plane::of(reference.width(), reference.height(), [](size_t /*pixel*/) { return 0.0f; });
  for (const float exposure : exposures_for(reference)) {
    const Plane errors = flip(reference, test, pixels_per_degree, [gain = std::exp2(exposure)](Rgb color) {
      return each_channel(color * gain, [](float value) { return filmic_curve(value); });
    });
    std::ranges::transform(worst.values, errors.values, worst.values.begin(),
                           [](float a, float b) { return max(a, b); });
  }
  return worst;
}

}  // namespace twinray
