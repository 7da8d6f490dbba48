#pragma once

#include <array>
#include <filesystem>

#include "base/field.h"
#include "base/image/compare/comparison.h"

namespace twinray {

/// A measure of the difference between two images, on which a user may set a tolerance.
struct Metric {
  const char* key;    ///< The name in JSON.
  const char* label;  ///< The name in text and in reports.
  const char* flag;   ///< The flag that sets the tolerance. It starts with --min if higher is better.
  double (*of)(const Comparison&);

  bool is_higher_better() const { return std::string_view(flag).starts_with("--min"); }
};

inline constexpr std::array metrics{
    Metric{"differing_pixels", "Differing pixels", "--max-pixels",
           [](const Comparison& it) { return static_cast<double>(it.differing_pixels); }},
    Metric{"max_abs", "Largest error", "--max-abs", [](const Comparison& it) { return double{it.max_abs}; }},
    Metric{"rmse", "RMSE", "--max-rmse", [](const Comparison& it) { return it.rmse; }},
    Metric{"relative_mse", "Relative MSE", "--max-relative-mse", [](const Comparison& it) { return it.relative_mse; }},
    Metric{"psnr", "PSNR", "--min-psnr", [](const Comparison& it) { return it.psnr(); }},
    Metric{"ssim", "SSIM", "--min-ssim", [](const Comparison& it) { return it.ssim; }},
    Metric{"flip", "FLIP", "--max-flip", [](const Comparison& it) { return it.flip.mean(); }}};

/// The values that ComparisonOptions::pixels_per_degree may have.
inline constexpr Range viewing_conditions{10, 1000};

/// What `render diff` and `render --compare` both take.
struct DiffOptions {
  ComparisonOptions comparison;
  std::array<std::optional<double>, metrics.size()> limits;
  bool as_json = false;
  std::optional<std::filesystem::path> report, heat_map, flip_map;
};

}  // namespace twinray
