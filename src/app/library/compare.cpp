#include <fmt/format.h>
#include <twinray/compare.h>

#include <algorithm>

#include "app/library/passes.h"
#include "app/library/state.h"
#include "app/session/comparison/files.h"
#include "app/session/comparison/summary.h"

namespace twinray::v1 {
namespace {

/// Builds an image from interleaved grey, RGB or RGBA values, of which `unit` stands for 1.
template <typename Value>
twinray::Image interleaved_image(std::span<const Value> values, uint32_t width, uint32_t height, uint32_t channels,
                                 float unit) {
  if (channels != 1 && channels != 3 && channels != 4)
    throw twinray::InputError(fmt::format("it has {} channels, and not 1, 3 or 4", channels));
  if (values.empty() || values.data() == nullptr) throw twinray::InputError("it is empty");
  if (values.size() != size_t{width} * height * channels)
    throw twinray::InputError("the number of its values does not match its size");
  twinray::Image image(width, height);
  const std::span<float> alpha = channels == 4 ? image.add_alpha() : std::span<float>();
  const size_t step = channels == 1 ? 0 : 1;
  for (size_t pixel = 0; pixel < image.pixels().size(); ++pixel) {
    const std::span<const Value> value = values.subspan(pixel * channels, channels);
    image.pixels()[pixel] = Rgb(value[0], value[step], value[2 * step]) / unit;
    if (channels == 4) alpha[pixel] = static_cast<float>(value[3]) / unit;
  }
  return image;
}

StoredImage stored_image_from(const ImageSource& source, const char* role) {
  if (const auto* path = std::get_if<std::filesystem::path>(&source)) return read_stored_image(*path);
  return with_error_context(fmt::format("the {} image", role), [&]() -> StoredImage {
    if (const auto* it = std::get_if<Picture>(&source))
      return {interleaved_image<uint8_t>(it->bytes, it->width, it->height, it->channels, 255), true};
    const auto& image = std::get<Image>(source);
    if (image.gpu) throw twinray::InputError("it is in a GPU's memory; read() gives a copy in the host's");
    if (image.holds_integers) throw twinray::InputError("it holds integers, and only floats can be compared");
    return {interleaved_image<float>(image.floats(), image.width, image.height, image.channels, 1)};
  });
}

DiffOptions to_diff_options(const CompareOptions& options) {
  const DiffOptions diff{
      .comparison = {.is_for_display = options.ldr,
                     .display = with_overrides({}, options.exposure, options.tone_curve, std::nullopt),
                     .pixels_per_degree = options.pixels_per_degree.value_or(ComparisonOptions().pixels_per_degree),
                     .tests_noise = options.noise},
      .limits = {options.max_pixels, options.max_abs, options.max_rmse, options.max_relative_mse, options.min_psnr,
                 options.min_ssim, options.max_flip},  // In the order of `metrics`.
      .report = options.report,
      .heat_map = options.heat_map,
      .flip_map = options.flip_map};
  if (!viewing_conditions.contains(diff.comparison.pixels_per_degree))
    throw InputError("pixels_per_degree must be " + viewing_conditions.describe());
  for (size_t index = 0; index < metrics.size(); ++index) {
    if (!non_negative.contains(diff.limits[index].value_or(0)))
      throw InputError(fmt::format("the tolerance for {} must be {}", metrics[index].key, non_negative.describe()));
  }
  return diff;
}

Image image_of_plane(const Plane& plane) {
  const Image image{.width = plane.width,
                    .height = plane.height,
                    .channels = 1,
                    .data = std::make_shared_for_overwrite<float[]>(plane.values.size())};
  std::ranges::copy(plane.values, image.floats().begin());
  return image;
}

Comparison to_public(const twinray::Comparison& found, const ComparisonSummary& summary) {
  const auto place = [&](uint32_t x, uint32_t y) {
    return found.is_identical() ? std::nullopt : std::optional(std::array{x, y});
  };
  return {.identical = found.is_identical(),
          .within_tolerance = summary.is_good(),
          .ldr = found.is_for_display,
          .differing_pixels = found.differing_pixels,
          .unmeasurable_pixels = found.unmeasurable_pixels,
          .first_at = place(found.first_x, found.first_y),
          .max_at = place(found.max_x, found.max_y),
          .max_abs = found.max_abs,
          .rmse = found.rmse,
          .relative_mse = found.relative_mse,
          .psnr = found.psnr(),
          .ssim = found.ssim,
          .flip = found.flip.mean(),
          .within_noise = found.noise ? std::optional(found.noise->is_within_noise()) : std::nullopt,
          .abs_errors = image_of_plane(found.abs_errors),
          .flip_errors = image_of_plane(found.flip),
          .text = summary.as_text()};
}

}  // namespace

Comparison compare(const ImageSource& reference, const ImageSource& test, const CompareOptions& options) {
  check_processor();
  return with_public_errors([&] {
    std::vector<std::filesystem::path> inputs;
    const auto name_of = [&](const ImageSource& source, const char* role) {
      const auto* path = std::get_if<std::filesystem::path>(&source);
      return path != nullptr ? inputs.emplace_back(*path).string() : role;
    };
    const std::string reference_name = name_of(reference, "reference");
    const std::string test_name = name_of(test, "test");
    const DiffOptions diff = to_diff_options(options);
    check_comparison_files(diff, inputs);

    const StoredImage a = stored_image_from(reference, "reference");
    const StoredImage b = stored_image_from(test, "test");
    const twinray::Comparison found = compare_images(a, b, diff.comparison);
    const ComparisonSummary summary(found, diff);
    write_comparison_files(diff, test_name + " against " + reference_name, {{{reference_name, a}, {test_name, b}}},
                           found, summary);
    return to_public(found, summary);
  });
}

}  // namespace twinray::v1
