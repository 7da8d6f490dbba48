#pragma once

#include <twinray/checkpoint.h>
#include <twinray/image.h>
#include <twinray/scene.h>
#include <twinray/trace.h>

#include <functional>

namespace twinray::v1 {

/// Returns the release, such as "2.0.0".
TWINRAY_PUBLIC std::string_view version();

/// `automatic` is the GPU if it is usable, and otherwise the CPU.
enum class Device : uint8_t { automatic, cpu, gpu };

/// None of these options changes a bit of any image.
struct RendererOptions {
  uint32_t threads = 0;     ///< The number of CPU threads; 0 is one for each core.
  uint32_t gpu = 0;         ///< Which GPU Device::gpu means, among those that CUDA shows.
  uint64_t gpu_memory = 0;  ///< The most bytes to allocate on each GPU, besides images that are read; 0 is no limit.
};

/// Chooses the part of the scene's render to compute, as the flags of `render` with the same names do.
struct UpdateOptions {
  float noise_threshold = 0;   ///< A value above 0 stops each pixel before the scene's spp once it has converged.
  std::optional<Crop> crop{};  ///< The pixels to render. They have the bits that they have in the whole image.

  /// The samples to take, among the scene's spp. Checkpoint::merge() adds up the checkpoints of several ranges.
  std::optional<SampleRange> samples{};
};

struct RenderOptions {
  /// An .exr file to continue from if it exists, and to save the samples to: at intervals, and however render() ends.
  /// It is locked meanwhile. A file that is not of this render throws InputError and stays as it is.
  std::optional<std::filesystem::path> checkpoint{};

  /// The seconds between saves. Without a checkpoint the samples are copied to the host, to outlast a failed device.
  double checkpoint_interval = 120;

  /// The seconds after which to stop. The training of a path guide is finished first, and without a checkpoint every
  /// pixel gets at least one sample.
  std::optional<double> time_limit{};
};

/// How far a render has come. The last five members count only what this renderer traced, and not a checkpoint's part.
struct Progress {
  uint32_t spp = 0;            ///< Every pixel has this many samples, unless adaptive sampling has stopped it.
  uint64_t samples = 0;        ///< The samples so far, over all pixels.
  uint64_t total_samples = 0;  ///< The samples of the finished image. Adaptive sampling lowers this as it goes.
  uint64_t rays = 0;
  double seconds = 0;              ///< The time spent tracing.
  uint64_t nan_samples = 0;        ///< Samples that came out as NaN, and counted as black.
  uint64_t saturated_samples = 0;  ///< Samples that were too bright for the film.
  uint64_t peak_gpu_memory = 0;    ///< The most bytes that were allocated on the first device, if that is a GPU.

  double fraction() const {
    return total_samples == 0 ? 0 : static_cast<double>(samples) / static_cast<double>(total_samples);
  }
  bool is_complete() const { return total_samples > 0 && samples >= total_samples; }
};

struct ViewOptions {
  std::vector<Pass> passes{Pass::color};
  /// One for each view. Without them all views have the scene's seed, and so the same pattern of noise.
  std::vector<uint32_t> seeds{};
  bool on_device = false;  ///< The images are in the memory of the first device, as from read_on_device().
  float noise_threshold = 0;
};

/// What some rays have hit, with an entry for each ray.
struct Hits {
  std::vector<float> distances;     ///< In metres, or infinity for a miss.
  std::vector<float> normals;       ///< X, Y, Z, as in Pass::normal.
  std::vector<int32_t> object_ids;  ///< As in Pass::object_id, so 0 for a miss.
};

/// One or more devices, with a scene uploaded to them and the samples so far.
///
/// render() works in steps of about a quarter of a second. Between two steps its callback and other threads may call
/// any function of the renderer, except to move or destroy it.
class TWINRAY_PUBLIC Renderer {
 public:
  explicit Renderer(Device device = Device::automatic, const RendererOptions& options = {});

  /// Shares the work among a list of devices as `render --devices` takes it, such as "gpu0,gpu1,cpu", "gpus" or "all".
  /// If one of them fails later, the others go on and warnings() says so.
  explicit Renderer(std::string_view devices, const RendererOptions& options = {});

  /// A renderer that has been moved from may only be assigned to or destroyed.
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// Returns the kind of the first device, which is a GPU if any is. It is never `automatic`.
  Device device() const;

  /// Returns a name such as "NVIDIA H100 80GB HBM3" or "16 threads". Those of several devices are joined by " + ".
  std::string device_name() const;

  /// Moves the scene and the samples so far to another device. If that fails, the present devices stay in use.
  void switch_device(Device device);

  /// Moves the scene and the samples so far to a list of devices, as the constructor takes it.
  void switch_device(std::string_view devices);

  /// Uploads what has changed since the last call, and returns how many bytes that sent to a GPU. It keeps the samples
  /// if they are still right, as after a rise in spp. Later edits of the scene have no effect until the next call.
  uint64_t update(const Scene& scene, const UpdateOptions& options = {});

  /// Takes the samples that are still missing, and returns whether it has them all. After each step it calls
  /// `keep_going` with the fraction that is done. If that returns false or throws, a later call goes on from there.
  bool render(const std::function<bool(double)>& keep_going = {});

  /// Renders with a checkpoint or a time limit.
  bool render(const RenderOptions& options, const std::function<bool(double)>& keep_going = {});

  /// Renders the scene through many cameras, and returns an image for each pass, which holds all of the views. That is
  /// much faster than one at a time, and gives the same bits. Afterwards the renderer has no scene until an update().
  ///
  /// It calls `on_step` a few times a second. That may throw to stop it, but must not use the renderer.
  std::vector<Image> render_views(const Scene& scene, std::span<const Calibration> calibrations,
                                  const ViewOptions& options = {}, const std::function<void()>& on_step = {});

  /// Does update(), and finds the nearest surface along each ray. Both arrays have X, Y and Z for each ray. The
  /// directions need not be unit vectors.
  Hits intersect(const Scene& scene, std::span<const float> origins, std::span<const float> directions);

  /// Discards the samples so far.
  void restart();

  Progress progress() const;

  /// Returns a copy of a pass in the host's memory, in the size of the crop if there is one.
  Image read(Pass pass = Pass::color, Denoiser denoiser = Denoiser::builtin) const;

  /// Returns a copy in the memory of the first device. It is complete on return, for any CUDA stream.
  Image read_on_device(Pass pass = Pass::color, Denoiser denoiser = Denoiser::builtin) const;

  /// Returns Pass::color or Pass::denoised as a .png file would hold it.
  Picture picture(Pass pass = Pass::color, Denoiser denoiser = Denoiser::builtin) const;

  /// Writes a pass in the format that the extension names, as `render -o` would. An .exr can hold further passes as
  /// layers.
  void save(const std::filesystem::path& path, Pass pass = Pass::color, const std::vector<Pass>& layers = {},
            Denoiser denoiser = Denoiser::builtin) const;

  /// Writes the exact sums of the samples so far to an .exr file, which is replaced whole or not at all.
  void save_checkpoint(const std::filesystem::path& path, const CheckpointOptions& options = {});

  /// Takes the samples of a checkpoint in place of its own. Call update() first. Throws InputError, having changed
  /// nothing, unless the checkpoint is of the same scene, settings, crop and noise threshold. The spp may be higher.
  void load_checkpoint(const std::filesystem::path& path);

  /// Returns the surface that the camera sees at the centre of a pixel, if there is one. Pixels count from the top left
  /// of the whole image, whatever the crop. It casts one ray, and needs no samples.
  std::optional<Pick> pick(uint32_t x, uint32_t y) const;

  /// Traces some samples of a pixel again and records every bounce, as `render trace` does. The image stays as it is.
  /// The pixel must lie within the crop. By default it traces all samples, up to the limit of 4096 at once.
  std::vector<PathTrace> trace(uint32_t x, uint32_t y, std::optional<SampleRange> samples = {}) const;

  /// Traces all samples of a pixel on the CPU and on the first device, and returns the first value that differs, as
  /// `render --compare` does. There should never be one.
  std::optional<Divergence> find_divergence(uint32_t x, uint32_t y) const;

  /// Lists the samples so far that were NaN or too bright for the film, and what the renderer has gone on in spite of:
  /// devices that failed, and checkpoints that could not be saved or were from another release.
  std::vector<std::string> warnings() const;

  /// Returns the hash of Pass::color that `render --stats` gives as `image_hash`.
  std::string image_hash() const;

  struct State;  ///< Opaque.

 private:
  std::unique_ptr<State> state_;
};

}  // namespace twinray::v1
