#include "app/session/comparison/summary.h"

#include <fmt/format.h>

#include <algorithm>

namespace twinray {
namespace {

std::string text_of(const Metric& metric, const Comparison& comparison) {
  const std::string_view key = metric.key;
  const double value = metric.of(comparison);
  if (key == "differing_pixels") {
    if (comparison.is_identical()) return "0";
    return fmt::format("{} ({:.3g}%), the first at {},{}", comparison.differing_pixels,
                       100 * value / static_cast<double>(comparison.abs_errors.values.size()), comparison.first_x,
                       comparison.first_y);
  }
  if (key == "max_abs" && value > 0) return fmt::format("{:.6g} at {},{}", value, comparison.max_x, comparison.max_y);
  if (key == "flip") return fmt::format("{:.6g} ({})", value, comparison.is_for_display ? "LDR" : "HDR");
  return fmt::format("{:.6g}{}", value, key == "psnr" ? " dB" : "");
}

std::string text_of(const NoiseVerdict& noise) {
  const std::string sigmas = fmt::format("{:.1f} sigma, where noise reaches {:.1f}", noise.sigmas, noise.threshold);
  if (noise.is_within_noise()) return "explains the difference: at most " + sigmas;
  return fmt::format("does not explain the {}x{} pixels from {},{}, whose mean {} is {:.4g} against {:.4g}: {}",
                     noise.width, noise.height, noise.left, noise.top,
                     std::array{"red", "green", "blue"}.at(noise.channel), noise.mean_b, noise.mean_a, sigmas);
}

}  // namespace

ComparisonSummary::ComparisonSummary(const Comparison& comparison, const DiffOptions& options)
    : comparison_(comparison) {
  for (size_t index = 0; index < metrics.size(); ++index) {
    const Metric& metric = metrics[index];
    Row& row = rows.emplace_back(Row{metric.label, text_of(metric, comparison)});
    if (const std::optional<double> limit = options.limits[index]) {
      row.is_bad = !(metric.is_higher_better() ? metric.of(comparison) >= *limit : metric.of(comparison) <= *limit);
      row.text += fmt::format("; {} {} {}", row.is_bad ? "fails" : "meets", metric.flag, *limit);
    }
  }
  if (const auto& noise = comparison.noise) rows.push_back({"Noise", text_of(*noise), !noise->is_within_noise()});
  if (const uint64_t count = comparison.unmeasurable_pixels; count > 0) {
    rows.push_back(
        {"NaN or infinite", fmt::format("{}, which no tolerance allows and the means take for black", count), true});
  }

  const bool has_tolerance =
      comparison.noise || std::ranges::any_of(options.limits, [](auto limit) { return limit.has_value(); });
  is_good_ = comparison.is_identical() || (has_tolerance && std::ranges::none_of(rows, &Row::is_bad));
}

std::string ComparisonSummary::verdict() const {
  const char* word = comparison_.is_identical() ? "identical" : is_good_ ? "within tolerance" : "different";
  return fmt::format("{}: {} of {} pixels differ", word, comparison_.differing_pixels,
                     comparison_.abs_errors.values.size());
}

std::string ComparisonSummary::as_text() const {
  std::string text = verdict() + "\n";
  for (const Row& row : rows) text += fmt::format("{:<18}{}\n", row.label, row.text);
  return text;
}

void ComparisonSummary::add_to(JsonWriter& json) const {
  const auto place = [&](uint32_t x, uint32_t y) {
    return comparison_.is_identical() ? std::nullopt : std::optional(std::vector{x, y});
  };
  json.member("identical", comparison_.is_identical());
  json.member("within_tolerance", is_good_);
  json.member("width", comparison_.abs_errors.width);
  json.member("height", comparison_.abs_errors.height);
  json.member("range", comparison_.is_for_display ? "ldr" : "hdr");
  json.member("differing_pixels", comparison_.differing_pixels);
  json.member("unmeasurable_pixels", comparison_.unmeasurable_pixels);
  json.member("first_at", place(comparison_.first_x, comparison_.first_y));
  json.member("max_at", place(comparison_.max_x, comparison_.max_y));
  for (const Metric& metric : std::span(metrics).subspan(1)) json.member(metric.key, metric.of(comparison_));
  if (const auto& noise = comparison_.noise) {
    json.object("noise", [&] {
      json.member("within_noise", noise->is_within_noise());
      json.member("sigmas", noise->sigmas);
      json.member("threshold", noise->threshold);
      json.member("region", std::vector{noise->left, noise->top, noise->width, noise->height});
      json.member("channel", noise->channel);
      json.member("means", std::vector{noise->mean_a, noise->mean_b});
    });
  }
}

}  // namespace twinray
