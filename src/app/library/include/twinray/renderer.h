#pragma once

#include <twinray/scene.h>

#include <functional>

namespace twinray::v1 {

/// Such as "1.0.0".
TWINRAY_PUBLIC std::string_view version();

/// `automatic` is the GPU if it is usable, and else the CPU.
enum class Device : uint8_t { automatic, cpu, gpu };

/// The picture in linear RGB, the same through the denoiser, and the passes of `render --passes`.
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
};

/// Rows from the top, with a pixel's channels together. It owns its numbers, which copies share.
struct Image {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 0;
  bool holds_integers = false;  ///< Of 32 bits, as ids and counts are. Otherwise floats.
  std::optional<uint32_t> gpu;  ///< The CUDA device whose memory holds it, if it is not in the host's.
  std::shared_ptr<void> data;

  size_t size() const { return size_t{width} * height * channels; }

  /// Each is empty if the image holds the other kind.
  std::span<float> floats() const& { return {static_cast<float*>(data.get()), holds_integers ? 0 : size()}; }
  std::span<int32_t> integers() const& { return {static_cast<int32_t*>(data.get()), holds_integers ? size() : 0}; }

  /// The numbers of a temporary would be gone before they were read.
  void floats() const&& = delete;
  void integers() const&& = delete;
};

/// As a .png file holds it: in 8 bits, through the scene's "display". Rows are from the top.
struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 0;  ///< R, G and B; and A, which is not multiplied in, if the scene is "transparent".
  std::vector<uint8_t> bytes;
};

/// As the flag of `render` that has this name.
struct UpdateOptions {
  float noise_threshold = 0;  ///< Above 0, pixels stop before the scene's spp as they become clean.
};

/// None of them changes a bit of any image.
struct RendererOptions {
  uint32_t threads = 0;     ///< 0 is one for each core.
  uint32_t gpu = 0;         ///< Among the devices that CUDA shows.
  uint64_t gpu_memory = 0;  ///< The most bytes to allocate there, besides images that are read; 0 is no limit.
};

/// A device, with a scene uploaded to it and the samples so far.
class TWINRAY_PUBLIC Renderer {
 public:
  explicit Renderer(Device device = Device::automatic, const RendererOptions& options = {});

  /// One that has been moved from may only be assigned to or destroyed.
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// Never `automatic`.
  Device device() const;
  std::string device_name() const;

  /// Uploads what has changed since the last call, and returns how many bytes that sent to a GPU. It keeps the samples
  /// if they are still right, as after a rise in spp.
  uint64_t update(const Scene& scene, const UpdateOptions& options = {});

  /// Takes the samples that the scene still lacks, and returns whether it has them all. A few times a second it calls
  /// `keep_going` with the fraction that is done. If that returns false or throws, a later call goes on from there.
  bool render(const std::function<bool(double)>& keep_going = {});

  /// A copy in the host's memory.
  Image read(Pass pass = Pass::color) const;

  /// A copy in the memory of the device that renders. It is complete on return, for any CUDA stream.
  Image read_on_device(Pass pass = Pass::color) const;

  /// Of Pass::color or Pass::denoised, in the host's memory.
  Picture picture(Pass pass = Pass::color) const;

  /// In the format that the extension names, as `render -o` would. An .exr can hold further passes as layers.
  void save(const std::filesystem::path& path, Pass pass = Pass::color, const std::vector<Pass>& layers = {}) const;

  /// Of those among the samples so far that were NaN, or too bright for the film.
  std::vector<std::string> warnings() const;

  /// Of Pass::color: the `image_hash` of `render --stats`.
  std::string image_hash() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace twinray::v1
