#include "app/session/output/outputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/image/color/ocio.h"
#include "base/image/image_file.h"
#include "base/lowercase.h"
#include "base/write_file.h"
#include "scene/io/common/parse_number.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pass_placeholder = "{pass}";

fs::path partial_path(const fs::path& path) {
  return fs::path(path).replace_extension(".partial" + path.extension().string());
}

/// Reads an image's attributes. There are none for a file that is missing or damaged.
ImageMetadata metadata_in(const fs::path& image) try { return read_metadata(image); } catch (const InputError&) {
  return {};
}

}  // namespace

bool is_multichannel_exr(const fs::path& output) {
  return lowercase_extension(output) == ".exr" && !has_placeholder(output, pass_placeholder);
}

bool takes_aovs(const fs::path& output) {
  return is_multichannel_exr(output) || has_placeholder(output, pass_placeholder);
}

fs::path default_image(const RenderOptions& options) {
  return options.scene.path.value_or("default").stem() += options.aovs.empty() ? ".png" : ".exr";
}

std::vector<ImageFile> image_files_of(const fs::path& output, std::span<const Aov> aovs) {
  if (!has_placeholder(output, pass_placeholder)) return {{.path = output, .holds_aovs = is_multichannel_exr(output)}};
  std::vector<ImageFile> images{{filled_in(output, pass_placeholder, "color")}};
  for (const Aov aov : aovs) {
    check_aov_format(output, aov);
    images.push_back({filled_in(output, pass_placeholder, name_of(aov)), aov});
  }
  return images;
}

void check_aovs_have_a_file(std::span<const ImageFile> images, std::span<const Aov> aovs) {
  const auto has_aovs = [](const ImageFile& image) { return image.aov || image.holds_aovs; };
  if (!aovs.empty() && std::ranges::none_of(images, has_aovs))
    throw InputError("--passes needs an output that is an .exr, or that has {pass} in its name");
}

Outputs::Outputs(const RenderOptions& options, std::optional<fs::path> checkpoint, bool has_default_image)
    : aovs_(options.aovs),
      depth_scale_(options.depth_scale),
      stats_(options.stats),
      checkpoint_(std::move(checkpoint)) {
  const auto add_images = [&](const fs::path& output) {
    for (const ImageFile& image : image_files_of(output, aovs_)) {
      if (image.path != output) make_folder(image.path);
      images_.push_back(image);
    }
  };
  std::ranges::for_each(options.images, add_images);
  if (images_.empty() && has_default_image) add_images(default_image(options));
  const ImageSize size = options.scene.size.value_or(ImageSize{1, 1});
  for (const ImageFile& image : images_) check_image_format(image.path, size.width, size.height);
  if (checkpoint_) check_checkpoint_name(*checkpoint_);
  if (!checkpoint_) check_aovs_have_a_file(images_, aovs_);
  check_destinations(all_paths());
}

void Outputs::check_against(const LoadedScene& loaded) const {
  check_encoding(loaded.scene.output, aovs_);
  const auto is_for_display = [](const ImageFile& image) {
    const std::string extension = lowercase_extension(image.path);
    return !image.aov && extension != ".exr" && extension != ".pfm" && extension != ".hdr";
  };
  if (loaded.scene.display.uses_ocio() && std::ranges::any_of(images_, is_for_display))
    make_ocio_view(loaded.scene.display);
  check_against(loaded.files, loaded.scene.settings.width, loaded.scene.settings.height);
}

void Outputs::check_against(std::span<const fs::path> inputs, uint32_t width, uint32_t height) const {
  std::vector<fs::path> paths = all_paths();
  for (const ImageFile& image : images_) {
    check_image_format(image.path, width, height);
    paths.push_back(partial_path(image.path));
    if (checkpoint_) check_is_not_an_input(paths.back(), {&*checkpoint_, 1});
  }
  for (const fs::path& output : paths) check_is_not_an_input(output, inputs);
}

bool Outputs::are_finished(const std::string& render_hash, std::span<const fs::path> inputs) const {
  const auto is_there = [](const fs::path& path) { return is_regular_file(path) && file_size(path) > 0; };
  const auto is_finished = [&](const fs::path& path) {
    if (!is_there(path)) return false;
    ImageMetadata metadata = metadata_in(path);
    if (holds_metadata(path) || !metadata.empty())
      return metadata["twinray:render"] == render_hash && metadata["twinray:partial"] == "false";

    std::error_code ignored;
    return std::ranges::none_of(
        inputs, [&](const fs::path& input) { return last_write_time(input, ignored) > last_write_time(path); });
  };
  return !images_.empty() && std::ranges::all_of(images_, is_finished, &ImageFile::path) &&
         (!stats_ || is_stream(*stats_) || is_there(*stats_));
}

bool Outputs::have_more_than(uint32_t spp, const std::string& render_hash) const {
  return std::ranges::any_of(images_, [&](const ImageFile& image) {
    ImageMetadata metadata = metadata_in(image.path);
    return metadata["twinray:render"] == render_hash && io::parse_number<uint32_t>(metadata["twinray:spp"]) > spp;
  });
}

void Outputs::remove_partial_images() const {
  std::error_code ignored;
  for (const ImageFile& image : images_) remove(partial_path(image.path), ignored);
}

std::vector<fs::path> Outputs::save_images(const RenderResult& result, const Scene& scene) const {
  return save_images(
      result, WriteOptions{scene.display, encoding_of(scene), metadata_of(result.progress, result.setup, scene.display),
                           !result.progress.is_complete()});
}

std::vector<fs::path> Outputs::save_images(const RenderResult& result, const WriteOptions& write_options) const {
  std::vector<fs::path> paths;
  std::vector<std::string> failures;
  for (const auto& [whole_path, aov, holds_aovs] : images_) {
    const fs::path& path = paths.emplace_back(write_options.is_partial ? partial_path(whole_path) : whole_path);
    try {
      if (aov) {
        AovFileOptions options{
            write_options.metadata, {.crop = write_options.crop, .encoding = write_options.encoding}, depth_scale_};
        erase_unused_manifests(options.metadata, {&*aov, 1});
        if (const auto warning = write_aov(path, *aov, result.aovs, result.image, options))
          write_options.warn(*warning);
      } else if (holds_aovs && write_options.write_exr) {
        write_options.write_exr(path);
      } else {
        const std::span<const Aov> aovs = holds_aovs ? aovs_ : std::span<const Aov>();
        ImageMetadata metadata = write_options.metadata;
        erase_unused_manifests(metadata, aovs);
        write_image(path, result.image, write_options.display, metadata,
                    layout_of(write_options.encoding, aovs, result.aovs, result.noisy, write_options.crop));
      }
    } catch (const OutputError& error) {
      failures.emplace_back(error.what());
    }
  }
  if (!failures.empty()) throw OutputError(fmt::to_string(fmt::join(failures, "; ")));
  return paths;
}

void Outputs::save_stats(const RenderResult& result, double load_seconds, double total_seconds) const {
  if (stats_) write_file(*stats_, stats_json(result, load_seconds, total_seconds));
}

std::vector<fs::path> Outputs::all_paths() const {
  std::vector<fs::path> paths(images_.size());
  std::ranges::transform(images_, paths.begin(), &ImageFile::path);
  if (checkpoint_) paths.push_back(*checkpoint_);
  if (stats_) paths.push_back(*stats_);
  return paths;
}

}  // namespace twinray
