#pragma once

// What Renderer and Checkpoint share in turning a film into the passes, pictures and files that a caller asks for.

#include <twinray/image.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/session/renderer/aovs.h"
#include "app/session/renderer/denoiser.h"

namespace twinray::v1 {

/// A public pass in internal terms. With neither member it is the plain colour.
struct PassChoice {
  /// Throws InputError for a value that is no pass or denoiser, or a denoiser that does not apply or is not built in.
  PassChoice(Pass pass, Denoiser choice);

  /// Returns an image of this pass with room for its values, in the memory of a GPU or of the host.
  Image allocate(uint32_t width, uint32_t height, const kernel::FilmLayers& layers, std::optional<uint32_t> gpu = {},
                 size_t views = 1) const;

  /// Copies the pass from a renderer, whose scene this is. Any denoiser must be the built-in one.
  void copy(const twinray::Renderer& renderer, const twinray::Scene& scene, std::span<uint32_t> words) const;

  /// Throws InputError if this is an AOV, which has no 8-bit form.
  void require_color() const;

  std::optional<Aov> aov;
  std::optional<twinray::Denoiser> denoiser;
};

/// The arguments of a save(), once they have been checked.
struct ImageFileRequest {
  ImageFileRequest(std::filesystem::path file, Pass shown, const std::vector<Pass>& further, Denoiser denoiser);

  /// Returns every AOV that the file holds, as its main image or as a layer.
  std::vector<Aov> aovs() const;

  /// Writes the file. `color` has been denoised if the pass says so, and `images` has the aovs().
  void write(const twinray::Image& color, const std::optional<twinray::Image>& noisy, const AovImages& images,
             const Display& display, const ImageEncoding& encoding, ImageMetadata metadata,
             std::optional<CropWindow> crop) const;

  std::filesystem::path path;
  PassChoice pass;
  std::vector<Aov> layers;
};

/// Copies a pass that has been resolved on the host. `images` may be empty unless the pass is an AOV.
Image copy_of(const PassChoice& pass, const twinray::Image& color, const AovImages& images = AovImages(),
              const kernel::FilmLayers& layers = {});

Picture to_picture(const twinray::Image& color, const Display& display);

/// Returns the display with the settings that are given changed. Throws InputError if one is invalid.
Display with_overrides(Display display, std::optional<float> exposure, const std::optional<std::string>& tone_curve,
                       std::optional<float> gamma);

}  // namespace twinray::v1
