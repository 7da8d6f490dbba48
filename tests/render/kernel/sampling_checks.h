#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/sampling/sampler.h"
#include "render/kernel/sampling/warp.h"
#include "support/scenes.h"

// The checks that every BSDF, light and phase function must pass.

namespace twinray::test {

/// A function of direction, and a way to sample it.
struct SampledFunction {
  std::function<kernel::BsdfEval(Vec3)> evaluate;
  std::function<kernel::BsdfSample(kernel::Draw)> sample;
  /// Its value is a random estimate and its pdf a stand-in, so the samples' weights are set against the value instead.
  bool is_random_walk = false;
};

/// A chi-square test of a sampling routine. It bins many samples, and independently integrates the function, over a
/// grid of cells of equal solid angle.
class SamplingCheck {
 public:
  explicit SamplingCheck(const SampledFunction& function) : samples_(function.is_random_walk ? 1 << 19 : 1 << 15) {
    draw_samples(function);
    for (uint32_t cell = 0; cell < cells_.size(); ++cell) integrate(function, cell);
  }

  /// By how many standard deviations Pearson's statistic is above its mean, for the samples against the pdf.
  double chi_square_excess() const {
    double statistic = 0;
    int count = 0;
    Cell rest;
    for (const Cell& cell : cells_) {
      if (cell.expected < 10) {
        rest = {rest.observed + cell.observed, rest.expected + cell.expected, rest.variance + cell.variance};
      } else {
        statistic += cell.chi_square_term();
        ++count;
      }
    }
    return (statistic + rest.chi_square_term() - (count + 1)) / sqrt(2.0 * (count + 1));
  }

  /// The mean weight of all samples, with the gain of radiance on refraction taken out.
  DVec3 albedo() const { return albedo_; }

  /// Makes every check but that of the albedo, which the caller knows.
  void expect_consistency() const {
    EXPECT_LT(chi_square_excess(), 4) << "the samples do not follow the pdf";
    EXPECT_LE(mismatches_, samples_ / 500) << "samples and evaluate() disagree";
    EXPECT_EQ(invalid_, 0) << "samples are negative, not finite, or not unit vectors";
    EXPECT_NEAR(sampled_, integrated_, 0.01 * integrated_ + 4 * sqrt(integral_variance_))
        << "some of it is never sampled";
  }

 private:
  static constexpr uint32_t rows = 16;
  static constexpr uint32_t columns = 24;

  struct Cell {
    double observed = 0, expected = 0;
    double variance = 0;  ///< The variance of `expected`, which is itself an estimate.

    double chi_square_term() const { return square(observed - expected) / (expected + variance + 1); }
  };

  void draw_samples(const SampledFunction& function) {
    for (uint32_t index = 0; index < samples_; ++index) {
      const kernel::BsdfSample sample = function.sample(kernel::Sampler(1, 0, index).draw(0));
      if (sample.pdf == 0) continue;
      const Vec3 direction = sample.direction;
      if (!(sample.pdf > 0 && is_finite(sample.weight) && min_component(sample.weight) >= 0 &&
            abs(length(direction) - 1) < 1e-3f)) {
        ++invalid_;
        continue;
      }
      albedo_ += DVec3(sample.weight) * (square(double{sample.eta}) / samples_);
      if (sample.pdf == infinity) continue;

      sampled_ += mean(sample.weight) / static_cast<double>(samples_);
      const auto [value, pdf] = function.evaluate(direction);
      const bool has_value = length(value - sample.weight * pdf) <= 0.01f * length(value) + 1e-6f;
      mismatches_ += abs(pdf - sample.pdf) <= 0.01f * pdf && (has_value || function.is_random_walk) ? 0 : 1;
      const auto row = static_cast<uint32_t>(clamp((direction.z + 1) / 2 * rows, 0.0f, rows - 1.0f));
      const auto column =
          static_cast<uint32_t>((std::atan2(-direction.y, -direction.x) / (2 * pi) + 0.5f) * columns) % columns;
      cells_[row * columns + column].observed += function.is_random_walk ? mean(sample.weight) : 1;
    }
  }

  void integrate(const SampledFunction& function, uint32_t cell) {
    // A cell with few samples may hold a sliver of a light, which a few points would miss altogether.
    const bool needs_more = cells_[cell].observed > 0 && (cells_[cell].observed < 40 || function.is_random_walk);
    const uint32_t points_per_cell = needs_more ? 1024 : 128;
    const double solid_angle = 4 * std::numbers::pi / (rows * columns);
    glm::dvec2 total(0);
    glm::dvec2 squares(0);
    for (uint32_t index = 0; index < points_per_cell; ++index) {
      const Vec2 grid_point = kernel::Sampler(2, cell, index).draw(0).point + Vec2(cell % columns, cell / columns);
      const float z = 2 * grid_point.y / rows - 1;
      const auto [value, pdf] = function.evaluate({kernel::on_circle(safe_sqrt(1 - z * z), grid_point.x / columns), z});
      const float density = function.is_random_walk ? mean(value) : pdf;
      const glm::dvec2 term = glm::dvec2(density * static_cast<float>(samples_), mean(value)) * solid_angle;
      total += term;
      squares += term * term;
    }
    const glm::dvec2 estimate = total / static_cast<double>(points_per_cell);
    const glm::dvec2 variance =
        (squares / static_cast<double>(points_per_cell) - estimate * estimate) / static_cast<double>(points_per_cell);
    cells_[cell].expected = estimate.x;
    cells_[cell].variance = max(variance.x, 0.0);
    integrated_ += estimate.y;
    integral_variance_ += max(variance.y, 0.0);
  }

  uint32_t samples_;  ///< A random walk is not stratified, so it needs more.
  std::vector<Cell> cells_ = std::vector<Cell>(size_t{rows} * columns);
  DVec3 albedo_{0};
  double sampled_ = 0, integrated_ = 0, integral_variance_ = 0;
  uint32_t mismatches_ = 0, invalid_ = 0;
};

template <typename Bsdf>
SampledFunction sampled_function_of(const Bsdf& bsdf) {
  return {[=](Vec3 direction) { return bsdf.evaluate(direction); },
          [=](kernel::Draw draw) { return kernel::sample(bsdf, draw.point, draw.unit_choice()); }};
}

}  // namespace twinray::test
