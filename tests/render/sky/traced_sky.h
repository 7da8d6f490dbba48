#pragma once

#include <glm/geometric.hpp>

#include <cmath>
#include <random>

#include "base/math/vector.h"

namespace twinray::test {

/// A reference for the baked sky: the same atmosphere at 560 nm, solved by volumetric path tracing with no table or
/// approximation.
class TracedSky {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must trace the same paths.
  TracedSky(double haze_depth, double ground_albedo, DVec3 to_sun)
      : haze_(haze_depth / 1.2 * 550 / 560), ground_albedo_(ground_albedo), to_sun_(to_sun) {}

  /// Estimates the radiance under a sun of unit irradiance, for an eye `height` kilometres up the Y axis.
  double radiance(double height, DVec3 direction, int path_count) {
    double total = 0;
    for (int path = 0; path < path_count; ++path) total += trace({0, ground + height, 0}, direction);
    return total / path_count;
  }

 private:
  static constexpr double ground = 6360;
  static constexpr double top = 6460;
  static constexpr double full_turn = 2 * std::numbers::pi;

  struct Medium {
    double air, peak, isotropic, extinction;
  };

  Medium medium_at(DVec3 point) const {
    const double height = glm::length(point) - ground;
    const double air = 0.012615 * std::exp(-height / 8);
    const double haze = haze_ * std::exp(-height / 1.2);
    const double ozone = 0.002085 * max(1 - abs(height - 25) / 15, 0.0);
    return {air, 0.765 * haze, 0.135 * haze, air + haze + ozone};
  }

  struct End {
    double distance;
    bool is_ground;
  };

  static End end_of(DVec3 point, DVec3 direction) {
    const double closest = -glm::dot(point, direction);
    const double miss_squared = glm::dot(point, point) - square(closest);
    if (closest > 0 && miss_squared < square(ground)) return {closest - sqrt(square(ground) - miss_squared), true};
    return {closest + sqrt(square(top) - miss_squared), false};
  }

  double sunlight_at(DVec3 point) const {
    const End end = end_of(point, to_sun_);
    if (end.is_ground) return 0;
    constexpr int steps = 24;
    double depth = 0;
    for (int step = 0; step < steps; ++step) {
      const double root = (step + 0.5) / steps;
      depth += medium_at(point + to_sun_ * (end.distance * square(root))).extinction * end.distance * 2 * root / steps;
    }
    return std::exp(-depth);
  }

  static double scattering(const Medium& medium, double cosine) {
    const double peak = (1 - 0.64) / std::pow(1 + 0.64 - 1.6 * cosine, 1.5);
    return (medium.air * 0.75 * (1 + square(cosine)) + medium.peak * peak + medium.isotropic) / (2 * full_turn);
  }

  double random() { return std::ldexp(static_cast<double>(engine_()), -32); }

  DVec3 sample_around(DVec3 axis, double cosine) {
    const DVec3 side = glm::normalize(glm::cross(axis, DVec3(0.36, 0.48, 0.8)));
    const double angle = full_turn * random();
    return axis * cosine +
           (side * std::cos(angle) + glm::cross(axis, side) * std::sin(angle)) * sqrt(max(1 - square(cosine), 0.0));
  }

  /// Samples a free-flight distance by delta tracking. It is at least `end` if the ray gets there without a collision.
  double sample_free_flight(DVec3 point, DVec3 direction, double end) {
    const double majorant = 0.015 + haze_;
    for (double distance = 0;;) {
      distance -= std::log(1 - random()) / majorant;
      if (distance >= end || random() * majorant < medium_at(point + direction * distance).extinction) return distance;
    }
  }

  double trace(DVec3 point, DVec3 direction) {
    double radiance = 0;
    for (double weight = 1; weight > 1e-3;) {
      const End end = end_of(point, direction);
      const double distance = sample_free_flight(point, direction, end.distance);
      if (distance >= end.distance) {
        if (!end.is_ground) break;
        const DVec3 up = glm::normalize(point + direction * end.distance);
        point = up * (ground + 1e-6);
        weight *= ground_albedo_;
        radiance += weight * sunlight_at(point) * max(glm::dot(up, to_sun_), 0.0) / std::numbers::pi;
        direction = sample_around(up, sqrt(random()));
        continue;
      }
      point += direction * distance;
      const Medium medium = medium_at(point);
      radiance += weight * sunlight_at(point) * scattering(medium, glm::dot(direction, to_sun_)) / medium.extinction;

      const double total = medium.air + medium.peak + medium.isotropic;
      const double choice = random() * total;
      double cosine = 2 * random() - 1;
      if (choice < medium.peak) cosine = (1 + 0.64 - square((1 - 0.64) / (1 + 0.8 * cosine))) / 1.6;
      if (choice > total - medium.air) weight *= 0.75 * (1 + square(cosine));
      weight *= total / medium.extinction;
      direction = sample_around(direction, cosine);
    }
    return radiance;
  }

  double haze_;
  double ground_albedo_;
  DVec3 to_sun_;
  std::mt19937 engine_;
};

}  // namespace twinray::test
