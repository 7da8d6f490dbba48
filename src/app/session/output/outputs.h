#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "app/session/output/aov_files.h"
#include "app/session/output/metadata.h"
#include "app/session/output/paths.h"
#include "app/session/output/render_result.h"
#include "app/session/setup/console.h"
#include "app/session/setup/options.h"
#include "base/image/image_file.h"
#include "scene/io/load.h"

namespace twinray {

/// Whether the output is an .exr with no {pass} in its name, and so holds all AOVs as further channels.
bool is_multichannel_exr(const std::filesystem::path& output);

/// Whether the output would hold AOVs, in channels or in files of their own.
bool takes_aovs(const std::filesystem::path& output);

/// Returns the output to use if none is named: the scene's name with .png, or with .exr if there are passes, in the
/// current folder.
std::filesystem::path default_image(const RenderOptions& options);

struct ImageFile {
  std::filesystem::path path;
  std::optional<Aov> aov;  ///< The one AOV that the file shows. If it is absent, the file shows the colour.
  bool holds_aovs = false;
};

/// Returns the files that an output stands for: itself, or one for the colour and each AOV if it has a {pass}. Throws
/// InputError if the format cannot hold one of them.
std::vector<ImageFile> image_files_of(const std::filesystem::path& output, std::span<const Aov> aovs);

/// Throws InputError if there are AOVs, and none of the files takes them.
void check_aovs_have_a_file(std::span<const ImageFile> images, std::span<const Aov> aovs);

/// The files that a render is to write. Whatever can be known to go wrong with them is found before it starts.
class Outputs {
 public:
  /// If the options name no image, it writes default_image(). Throws InputError for an unknown format
  /// or a file named twice, and OutputError for one that cannot be written.
  explicit Outputs(const RenderOptions& options, std::optional<std::filesystem::path> checkpoint = {},
                   bool has_default_image = true);

  /// Takes files that the caller has checked. Those that hold AOVs get these.
  Outputs(std::vector<ImageFile> images, std::vector<Aov> aovs, std::optional<float> depth_scale)
      : images_(std::move(images)), aovs_(std::move(aovs)), depth_scale_(depth_scale) {}

  /// Throws InputError if an output is one of the scene's own files, or if its format cannot hold the image.
  void check_against(const LoadedScene& loaded) const;
  void check_against(std::span<const std::filesystem::path> inputs, uint32_t width, uint32_t height) const;

  /// Whether there are images to write, and they and the stats are all there, from the whole of the render that has
  /// this hash. An image with no render hash in its metadata must be newer than the inputs.
  bool are_finished(const std::string& render_hash, std::span<const std::filesystem::path> inputs) const;

  /// Whether one of the images is there with more samples of this render.
  bool have_more_than(uint32_t spp, const std::string& render_hash) const;

  /// Deletes the partial images of an earlier run.
  void remove_partial_images() const;

  struct WriteOptions {
    Display display;
    ImageEncoding encoding;
    ImageMetadata metadata;
    bool is_partial = false;
    std::optional<CropWindow> crop;
    /// If set, this writes each multichannel EXR in place of the usual code. A render of a `--samples` range saves its
    /// sums that way.
    std::function<void(const std::filesystem::path&)> write_exr;
    std::function<void(std::string_view)> warn = print_warning;
  };

  /// Writes the images and returns their paths. An unfinished image goes to NAME.partial.EXT, so that it never passes
  /// for, or replaces, a finished one. One failure does not keep the other images from being saved; it is thrown
  /// afterwards.
  std::vector<std::filesystem::path> save_images(const RenderResult& result, const Scene& scene) const;
  std::vector<std::filesystem::path> save_images(const RenderResult& result, const WriteOptions& write_options) const;

  void save_stats(const RenderResult& result, double load_seconds, double total_seconds) const;

 private:
  std::vector<std::filesystem::path> all_paths() const;

  std::vector<ImageFile> images_;
  std::vector<Aov> aovs_;
  std::optional<float> depth_scale_;
  std::optional<std::filesystem::path> stats_;
  std::optional<std::filesystem::path> checkpoint_;
};

}  // namespace twinray
