#pragma once

#include <twinray/error.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace twinray::v1 {

/// An image that a render can give: the colour in linear RGB, the denoised colour, or one of the AOVs that `render
/// --passes` takes.
///
/// Those from `background` to `ambient_occlusion` are gathered while paths are traced. If the scene's "output" does not
/// list one, the first request for it traces the samples so far again.
enum class Pass : uint8_t {
  color,
  denoised,
  alpha,
  albedo,
  normal,
  depth,
  position,
  uv,
  object_id,
  material_id,
  variance,
  samples,
  denoising_albedo,
  denoising_normal,
  flow,
  backward_flow,
  object_position,
  camera_normal,
  roughness,
  metallic,
  instance_id,
  class_id,
  shadow_catcher,
  background,
  emission,
  diffuse_direct,
  diffuse_indirect,
  glossy_direct,
  glossy_indirect,
  transmission_direct,
  transmission_indirect,
  volume,
  light_groups,
  ambient_occlusion,
  crypto_object,
  crypto_material,
};

/// Returns the names of all passes, in the order of their values.
TWINRAY_PUBLIC std::vector<std::string_view> pass_names();

/// Throws InputError, listing the names, if there is no such pass.
TWINRAY_PUBLIC Pass pass_named(std::string_view name);

/// The filter behind Pass::denoised. `builtin` gives the same bits on every device. `oidn` is Intel's Open Image
/// Denoise, whose results differ between devices; asking a build that lacks it throws InputError.
enum class Denoiser : uint8_t { builtin, oidn };

/// A rectangle of an image, in pixels from the top left.
struct Crop {
  uint32_t x = 0, y = 0, width = 0, height = 0;

  bool operator==(const Crop&) const = default;
};

/// The samples of every pixel from `begin` to before `end`.
struct SampleRange {
  uint32_t begin = 0, end = 0;

  bool operator==(const SampleRange&) const = default;
};

/// The values of a pass, in rows from the top, with a pixel's channels together. Copies share the values.
struct Image {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 0;
  bool holds_integers = false;  ///< The values are 32-bit integers, as ids and counts are, and not floats.
  std::optional<uint32_t> gpu;  ///< The CUDA device whose memory holds the values, if the host's does not.
  std::shared_ptr<void> data;
  uint32_t views = 1;  ///< From Renderer::render_views(), this many images follow each other.

  size_t size() const { return size_t{views} * height * width * channels; }

  /// Returns the values, or an empty span if they are integers.
  std::span<float> floats() const& { return {static_cast<float*>(data.get()), holds_integers ? 0 : size()}; }

  /// Returns the values, or an empty span if they are floats.
  std::span<int32_t> integers() const& { return {static_cast<int32_t*>(data.get()), holds_integers ? size() : 0}; }

  /// The values of a temporary would be gone before they were read.
  void floats() const&& = delete;
  void integers() const&& = delete;
};

/// An image as a .png file holds it: in 8 bits, through the scene's "display", in rows from the top.
struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 0;  ///< R, G and B; and A, which is not multiplied in, if the scene is "transparent".
  std::vector<uint8_t> bytes;
};

}  // namespace twinray::v1
