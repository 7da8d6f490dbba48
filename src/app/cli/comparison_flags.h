#pragma once

#include "app/flags/render_flags.h"
#include "app/session/comparison/options.h"

namespace twinray::cli {

/// Returns the flags that it has added.
inline std::vector<CLI::Option*> add_comparison_flags(CLI::App& app, DiffOptions& options) {
  const size_t before = app.get_options().size();
  const std::string group = app.option_defaults()->get_group();
  app.option_defaults()->group("Comparison");
  app.add_flag("--json", options.as_json, "Answer in JSON");
  add_value_flag(app, "--report", "FILE", options.report, parse_path, "Write a self-contained HTML page");
  add_value_flag(app, "--heat-map", "FILE", options.heat_map, parse_path, "Write a picture of the errors");
  add_value_flag(app, "--flip-map", "FILE", options.flip_map, parse_path, "Write a picture of FLIP");
  app.option_defaults()->group(group);
  const std::vector<CLI::Option*> all = app.get_options();
  return {all.begin() + static_cast<ptrdiff_t>(before), all.end()};
}

/// Those that only images from files have a use for.
inline void add_diff_flags(CLI::App& app, DiffOptions& options) {
  ComparisonOptions& comparison = options.comparison;
  app.option_defaults()->group("Comparison");
  app.add_flag("--ldr", comparison.is_for_display, "Compare linear images as 8-bit pictures");
  add_value_flag(
      app, "--exposure", "X", comparison.display.exposure,
      [](std::string_view text) { return parse_field(text, &Display::exposure); },
      "In stops, for turning linear images into pictures");
  add_value_flag(
      app, "--tone-curve", "NAME", comparison.display.tone_curve,
      [](std::string_view text) { return parse_field(text, &Display::tone_curve); }, "For the same");
  add_value_flag(
      app, "--pixels-per-degree", "X", comparison.pixels_per_degree,
      [](std::string_view text) { return parse_real_number(text, Range{10, 1000}); }, "For FLIP; by default 67");

  app.option_defaults()->group("Tolerances (without any, the images must be identical)");
  app.add_flag("--noise", comparison.tests_noise, "Allow what the noise of two renders explains");
  for (size_t index = 0; index < metrics.size(); ++index) {
    const Metric& figure = metrics[index];
    const auto parse = [is_count = index == 0](std::string_view text) {
      return is_count ? parse_whole_number(text, non_negative) : parse_limit(text);
    };
    add_value_flag(app, figure.flag, index == 0 ? "N" : "X", options.limits[index], parse,
                   fmt::format("{}, at {}", figure.label, figure.is_higher_better() ? "least" : "most"));
  }
}

}  // namespace twinray::cli
