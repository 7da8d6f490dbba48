#include "app/session/comparison/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <kainjow/mustache.hpp>

#include "app/session/output/outputs.h"
#include "base/base64.h"
#include "base/error.h"
#include "base/image/codecs.h"
#include "base/image/compare/heat_map.h"
#include "base/lowercase.h"
#include "base/write_file.h"
#include "embedded/report_page.h"
#include "scene/io/common/utf8.h"

namespace twinray {
namespace {

namespace mustache = kainjow::mustache;

std::string embedded_png(const Image& image, const Display& display = {}) {
  return encode_base64(codecs::encode_png(image, display));
}

std::string embedded_png(const StoredImage& stored, const Display& display) {
  if (!stored.is_encoded) return embedded_png(stored.image, display);
  Image image = linear_image(stored);
  for (size_t pixel = 0; pixel < stored.image.alpha().size(); ++pixel)
    image.pixels()[pixel] *= stored.image.alpha()[pixel];
  if (!stored.image.alpha().empty()) std::ranges::copy(stored.image.alpha(), image.add_alpha().begin());
  return embedded_png(image);
}

std::string css_ramp() {
  std::array<std::string, heat_ramp.size()> stops;
  std::ranges::transform(heat_ramp, stops.begin(), [](Rgb color) {
    return fmt::format("rgb({:.0f} {:.0f} {:.0f})", 255 * color.x, 255 * color.y, 255 * color.z);
  });
  return fmt::to_string(fmt::join(stops, ", "));
}

/// Fills in the HTML page. The template escapes all that comes from the user.
std::string make_report(std::string_view title, const std::array<NamedImage, 2>& images, const Display& display,
                        const Comparison& comparison, const ComparisonSummary& summary) {
  mustache::list rows;
  rows.reserve(summary.rows.size());
  for (const auto& [label, text, is_bad] : summary.rows) {
    rows.emplace_back(mustache::object{{"label", label}, {"text", io::to_valid_utf8(text)}, {"is_bad", is_bad}});
  }
  const mustache::object data{{"title", io::to_valid_utf8(title)},
                              {"verdict", summary.verdict()},
                              {"is_good", summary.is_good()},
                              {"is_identical", comparison.is_identical()},
                              {"rows", rows},
                              {"width", std::to_string(comparison.abs_errors.width)},
                              {"height", std::to_string(comparison.abs_errors.height)},
                              {"worst_x", std::to_string(comparison.max_x)},
                              {"worst_y", std::to_string(comparison.max_y)},
                              {"name_a", io::to_valid_utf8(images[0].name)},
                              {"name_b", io::to_valid_utf8(images[1].name)},
                              {"image_a", embedded_png(images[0].stored, display)},
                              {"image_b", embedded_png(images[1].stored, display)},
                              {"heat_map", embedded_png(heat_map_of_errors(comparison.abs_errors))},
                              {"flip_map", embedded_png(heat_map_of_fractions(comparison.flip))},
                              {"ramp", css_ramp()},
                              {"least_gap", fmt::format("{:g}", std::pow(10.0, -heat_decades))}};
  return mustache::mustache(std::string(embedded::report_page)).render(data);
}

}  // namespace

void check_comparison_files(const DiffOptions& options, std::span<const std::filesystem::path> inputs) {
  std::vector<std::filesystem::path> paths;
  for (const auto& map : {options.heat_map, options.flip_map}) {
    if (map) check_image_format(paths.emplace_back(*map));
  }
  if (options.report) {
    const std::string extension = lowercase_extension(paths.emplace_back(*options.report));
    if (extension != ".html" && extension != ".htm")
      throw InputError(options.report->string() + ": a report's name must end in .html");
  }
  check_destinations(paths);
  for (const std::filesystem::path& path : paths) check_is_not_an_input(path, inputs);
}

void write_comparison_files(const DiffOptions& options, std::string_view title, const std::array<NamedImage, 2>& images,
                            const Comparison& comparison, const ComparisonSummary& summary) {
  if (options.heat_map) write_image(*options.heat_map, heat_map_of_errors(comparison.abs_errors));
  if (options.flip_map) write_image(*options.flip_map, heat_map_of_fractions(comparison.flip));
  if (options.report)
    write_file(*options.report, make_report(title, images, options.comparison.display, comparison, summary));
}

}  // namespace twinray
