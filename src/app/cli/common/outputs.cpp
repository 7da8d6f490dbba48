#include "app/cli/common/outputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/image/image_file.h"
#include "base/write_file.h"

namespace twinray::cli {
namespace {

namespace fs = std::filesystem;

fs::path partial_path(const fs::path& path) {
  return fs::path(path).replace_extension(".partial" + path.extension().string());
}

/// By any spelling or link, and whether or not the file exists yet.
bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (equivalent(a, b, ignored)) return true;
  return a.filename() == b.filename() && equivalent("." / a.parent_path(), "." / b.parent_path(), ignored);
}

}  // namespace

ImageMetadata metadata_of(const Progress& progress, const RenderSettings& settings) {
  return {{"software", "Twinray " TWINRAY_VERSION},
          {"twinray:partial", progress.is_complete() ? "false" : "true"},
          {"twinray:spp", std::to_string(progress.complete_spp)},
          {"twinray:max_bounces", std::to_string(settings.max_bounces)},
          {"twinray:firefly_clamp", settings.firefly_clamp > 0 ? fmt::to_string(settings.firefly_clamp) : "none"},
          {"twinray:seed", std::to_string(settings.seed)}};
}

void check_is_not_an_input(const fs::path& output, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (!is_same_file(output, input)) continue;
    throw InputError(fmt::format("{}: this output would overwrite the input {}", output.string(), input.string()));
  }
}

void check_destinations(std::span<const fs::path> paths) {
  for (size_t i = 0; i < paths.size(); ++i) {
    for (size_t earlier = 0; earlier < i; ++earlier) {
      if (is_same_file(paths[earlier], paths[i])) throw InputError(paths[i].string() + ": two outputs go to this file");
    }
    check_writable(paths[i]);
  }
}

Outputs::Outputs(const RenderOptions& options) : images_(options.images), stats_(options.stats) {
  const ImageSize size = options.scene.size.value_or(ImageSize{1, 1});
  for (const fs::path& image : images_) check_image_format(image, size.width, size.height);
  if (images_.empty()) images_.push_back(options.scene.path.value_or("default").stem() += ".png");
  check_destinations(all_paths());
}

void Outputs::check_against(const LoadedScene& loaded) const {
  std::vector<fs::path> paths = all_paths();
  for (const fs::path& image : images_) {
    check_image_format(image, loaded.scene.settings.width, loaded.scene.settings.height);
    paths.push_back(partial_path(image));
  }
  for (const fs::path& output : paths) check_is_not_an_input(output, loaded.files);
}

std::vector<fs::path> Outputs::save_images(const Outcome& outcome, const Scene& scene) const {
  std::vector<fs::path> paths;
  std::vector<std::string> failures;
  for (const fs::path& image : images_) {
    paths.push_back(outcome.progress.is_complete() ? image : partial_path(image));
    try {
      write_image(paths.back(), outcome.image, scene.display, metadata_of(outcome.progress, scene.settings));
    } catch (const OutputError& error) {
      failures.emplace_back(error.what());
    }
  }
  if (!failures.empty()) throw OutputError(fmt::to_string(fmt::join(failures, "; ")));
  return paths;
}

void Outputs::save_stats(const Outcome& outcome, double load_seconds, double total_seconds) const {
  if (stats_) write_file(*stats_, stats_json(outcome, load_seconds, total_seconds));
}

std::vector<fs::path> Outputs::all_paths() const {
  std::vector<fs::path> paths = images_;
  if (stats_) paths.push_back(*stats_);
  return paths;
}

}  // namespace twinray::cli
