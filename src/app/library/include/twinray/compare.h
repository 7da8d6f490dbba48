#pragma once

#include <twinray/image.h>

#include <array>
#include <filesystem>
#include <string>
#include <variant>

namespace twinray::v1 {

/// An image file, linear floats in the host's memory, or an 8-bit picture. One in memory has 1, 3 or 4 channels.
using ImageSource = std::variant<std::filesystem::path, Image, Picture>;

/// Each option means what the flag of `render diff` with the same name does.
struct CompareOptions {
  // Tolerances. Without any, the images must be identical.
  std::optional<double> max_pixels{};
  std::optional<double> max_abs{};
  std::optional<double> max_rmse{};
  std::optional<double> max_relative_mse{};
  std::optional<double> min_psnr{};
  std::optional<double> min_ssim{};
  std::optional<double> max_flip{};
  bool noise = false;  ///< Allows what the noise of two independent renders explains.

  bool ldr = false;    ///< Compares linear images as 8-bit pictures, which is always done if either image is one.
  float exposure = 0;  ///< In stops, for turning a linear image into a picture.
  std::string tone_curve = "srgb";           ///< The curve for turning a linear image into a picture.
  std::optional<float> pixels_per_degree{};  ///< The viewing condition for FLIP; by default 67.

  std::optional<std::filesystem::path> report{};    ///< A self-contained HTML page to write.
  std::optional<std::filesystem::path> heat_map{};  ///< A picture of the errors to write.
  std::optional<std::filesystem::path> flip_map{};  ///< A picture of FLIP to write.
};

/// How a test image differs from a reference. The members have the names of the keys of `render diff --json`.
struct Comparison {
  bool identical = false;
  bool within_tolerance = false;  ///< The images are identical, or there are tolerances and they meet them all.
  bool ldr = false;               ///< The values were those of pictures, from 0 to 1, and not radiance.

  uint64_t differing_pixels = 0;
  uint64_t unmeasurable_pixels = 0;                 ///< Those with a NaN, or with an infinity in one image alone.
  std::optional<std::array<uint32_t, 2>> first_at;  ///< The X and Y of the first pixel that differs.
  std::optional<std::array<uint32_t, 2>> max_at;    ///< The X and Y of the largest error.

  double max_abs = 0;
  double rmse = 0;
  double relative_mse = 0;  ///< Each squared error is divided by 0.01 plus the reference's square.
  double psnr = 0;          ///< In decibels, for a peak of 1.
  double ssim = 0;
  double flip = 0;
  std::optional<bool> within_noise;  ///< The verdict of the test that CompareOptions::noise asks for.

  Image abs_errors;   ///< The largest error among each pixel's channels.
  Image flip_errors;  ///< FLIP at each pixel.
  std::string text;   ///< What `render diff` prints.
};

/// Compares two images of the same size, as `render diff` does, and writes any files that the options name.
TWINRAY_PUBLIC Comparison compare(const ImageSource& reference, const ImageSource& test,
                                  const CompareOptions& options = {});

}  // namespace twinray::v1
