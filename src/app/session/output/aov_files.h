// Files that hold one AOV each. docs/passes.md says how a PNG encodes them.

#pragma once

#include "app/session/renderer/aovs.h"

namespace twinray {

/// The steps of a 16-bit depth image to a metre: it counts millimetres.
inline constexpr float default_depth_scale = 1000;

/// Throws InputError unless the file's format can hold the AOV.
void check_aov_format(const std::filesystem::path& path, Aov aov);

inline const ImageEncoding& encoding_of(const Scene& scene) { return scene.output; }

/// Throws InputError if the encoding would change the values of a data pass.
void check_encoding(const ImageEncoding& encoding, std::span<const Aov> aovs);

/// Returns the layout of a file that holds some AOVs and any image from before denoising. It points into those.
FileLayout layout_of(const ImageEncoding& encoding, std::span<const Aov> aovs, const AovImages& images,
                     const std::optional<Image>& noisy, std::optional<CropWindow> crop);

struct AovFileOptions {
  ImageMetadata metadata;
  FileLayout layout;
  /// If the user has chosen a scale, depths beyond its range are written as 0, as a sensor's are. Otherwise they are an
  /// error.
  std::optional<float> depth_scale;
};

/// Writes an AOV of the picture, or beside it if the AOV has more than three channels. Returns a warning if depths were
/// beyond the range of the chosen scale. Throws OutputError.
std::optional<std::string> write_aov(const std::filesystem::path& path, Aov aov, const AovImages& images,
                                     const Image& picture, AovFileOptions options);

/// Writes an 8-bit PNG that is 255 where the mask, which runs row by row, is not 0.
void write_mask(const std::filesystem::path& path, uint32_t width, uint32_t height, std::vector<uint8_t> mask);

}  // namespace twinray
