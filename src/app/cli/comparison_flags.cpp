#include "app/cli/comparison_flags.h"

#include "app/flags/value_flags.h"

namespace twinray::cli {

std::vector<Flag> add_comparison_flags(Command& command, DiffOptions& options) {
  const size_t before = command.flags().size();
  const std::string group = command.group();
  command.set_group("Comparison");
  command.add_switch("--json", options.as_json, "Answer in JSON");
  add_value_flag(command, "--report", "FILE", options.report, parse_path, "Write a self-contained HTML page");
  add_value_flag(command, "--heat-map", "FILE", options.heat_map, parse_path, "Write a picture of the errors");
  add_value_flag(command, "--flip-map", "FILE", options.flip_map, parse_path, "Write a picture of FLIP");
  command.set_group(group);
  return command.flags(before);
}

void add_diff_flags(Command& command, DiffOptions& options) {
  ComparisonOptions& comparison = options.comparison;
  command.set_group("Comparison");
  command.add_switch("--ldr", comparison.is_for_display, "Compare linear images as 8-bit pictures");
  add_value_flag(
      command, "--exposure", "X", comparison.display.exposure,
      [](std::string_view text) { return parse_field(text, &Display::exposure); },
      "In stops, for turning linear images into pictures");
  add_value_flag(
      command, "--tone-curve", "NAME", comparison.display.tone_curve,
      [](std::string_view text) { return parse_field(text, &Display::tone_curve); }, "For the same");
  add_value_flag(
      command, "--pixels-per-degree", "X", comparison.pixels_per_degree,
      [](std::string_view text) { return parse_real_number(text, viewing_conditions); }, "For FLIP; by default 67");

  command.set_group("Tolerances (without any, the images must be identical)");
  command.add_switch("--noise", comparison.tests_noise, "Allow what the noise of two renders explains");
  for (size_t index = 0; index < metrics.size(); ++index) {
    const Metric& metric = metrics[index];
    const auto parse = [is_count = index == 0](std::string_view text) {
      return is_count ? parse_whole_number(text, non_negative) : parse_limit(text);
    };
    add_value_flag(command, metric.flag, index == 0 ? "N" : "X", options.limits[index], parse,
                   fmt::format("{}, at {}", metric.label, metric.is_higher_better() ? "least" : "most"));
  }
}

}  // namespace twinray::cli
