#pragma once

#include <array>
#include <filesystem>

#include "base/image/compare/comparison.h"

namespace twinray {

/// A figure that a user may set a limit on.
struct Figure {
  const char* key;    ///< In JSON.
  const char* label;  ///< For people.
  const char* flag;   ///< It starts with --min if more is better.
  double (*of)(const Comparison&);

  bool is_more_better() const { return std::string_view(flag).starts_with("--min"); }
};

inline constexpr std::array figures{
    Figure{"differing_pixels", "Differing pixels", "--max-pixels",
           [](const Comparison& it) { return static_cast<double>(it.differing_pixels); }},
    Figure{"max_abs", "Largest error", "--max-abs", [](const Comparison& it) { return double{it.max_abs}; }},
    Figure{"rmse", "RMSE", "--max-rmse", [](const Comparison& it) { return it.rmse; }},
    Figure{"relative_mse", "Relative MSE", "--max-relative-mse", [](const Comparison& it) { return it.relative_mse; }},
    Figure{"psnr", "PSNR", "--min-psnr", [](const Comparison& it) { return it.psnr(); }},
    Figure{"ssim", "SSIM", "--min-ssim", [](const Comparison& it) { return it.ssim; }},
    Figure{"flip", "FLIP", "--max-flip", [](const Comparison& it) { return it.flip.mean(); }}};

/// What `render diff` and `render --compare` both take.
struct DiffOptions {
  ComparisonOptions comparison;
  std::array<std::optional<double>, figures.size()> limits;
  bool as_json = false;
  std::optional<std::filesystem::path> report, heat_map, flip_map;
};

}  // namespace twinray
