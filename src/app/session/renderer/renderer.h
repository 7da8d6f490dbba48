#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/image/image.h"
#include "render/debug/divergence.h"
#include "render/debug/path_trace.h"
#include "render/device/film.h"
#include "scene/graph/scene.h"

namespace twinray {

class Worker;

enum class Device : uint8_t { cpu, gpu };

constexpr std::string_view name_of(Device device) { return device == Device::gpu ? "GPU" : "CPU"; }

struct DeviceOptions {
  uint32_t threads = 0;     ///< For building and for CPU rendering; 0 uses every core.
  uint64_t gpu_memory = 0;  ///< A cap on our allocations on the GPU, in bytes; 0 leaves only the card's own limit.
  uint32_t gpu_index = 0;   ///< Among the devices that CUDA shows.

  /// Runs slow kernels that check every index, and throw SampleError for one that is out of range.
  bool checks_indices = false;
};

/// Why this GPU cannot be used and what to do about it, or nothing if it can be used. The first call starts CUDA on
/// it, and on no other.
std::optional<std::string> find_gpu_problem(uint32_t index = 0);

/// The UUID of each GPU that CUDA shows, usable or not. It starts none of them.
std::vector<std::string> visible_gpus();

/// Pixels from the top left.
struct Crop {
  uint32_t x = 0, y = 0, width = 0, height = 0;

  bool operator==(const Crop&) const = default;
};

/// Of each pixel's first, for those of its facts that are means.
inline uint32_t samples_for_aovs(uint32_t spp) { return min(spp, 32U); }

inline constexpr Range noise_thresholds{.lowest = 0, .highest = 10, .excludes_ends = true};

/// What to render of a scene. The samples that are taken are those of the whole image.
struct RenderRegion {
  std::optional<Crop> crop;
  std::optional<Interval> samples;  ///< By default all, up to the scene's spp.

  /// If above 0, pixels stop early as they become clean. Not for a part of the samples.
  float noise_threshold = 0;

  /// For the variance among the facts, and for denoising. It doubles the film.
  bool keeps_variance = false;
};

/// Throws InputError unless the scope suits the settings.
void check_region(const RenderRegion& region, const RenderSettings& settings);

/// What a renderer's image is of.
struct Setup {
  RenderSettings settings;
  Camera camera;  ///< It is never automatic.
  float time = 0;
  Crop crop;  ///< All 0 for the whole image.
};

/// The work of bringing a device up to date with the scene.
struct UpdateReport {
  double build_seconds = 0;   ///< Flattening, with the BVH.
  double upload_seconds = 0;  ///< Copying to the device, and allocating there.
  uint64_t uploaded_bytes = 0;
};

/// Samples that were not ordinary numbers. The first is the one with the lowest sample index, then the lowest pixel.
struct SampleFaults {
  uint64_t count = 0;
  uint32_t first_x = 0;
  uint32_t first_y = 0;
  uint32_t first_sample = 0;
};

/// About the samples in the film.
struct Progress {
  uint32_t complete_spp = 0;   ///< Every pixel has at least this many samples, unless it was stopped as clean.
  uint64_t samples = 0;        ///< Over all pixels.
  uint64_t total_samples = 0;  ///< It falls as pixels are stopped.
  uint64_t rays = 0;           ///< Closest-hit plus shadow.
  double seconds = 0;          ///< Spent tracing, until the device had finished.

  SampleFaults not_a_number;  ///< Entered the film as black.
  SampleFaults saturated;     ///< Entered the film as 2^47, the most that it takes.

  bool is_complete() const { return samples >= total_samples; }
};

/// What the camera sees at one point of the image.
struct PickResult {
  uint32_t shape = 0;  ///< Its index among the shapes that place() lists.
  float distance = 0;
};

/// Renders a scene, a pass at a time, on either device. The image depends on the scene alone: not on the device, the
/// options, the sizes of the passes or the edits that led to the scene.
///
/// One thread at a time may use a Renderer. Its functions throw InputError and DeviceError.
class Renderer {
 public:
  explicit Renderer(Device device, const DeviceOptions& options = {});
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// Has another device share the work, by its speed. For a renderer that has no scene yet. A device that fails later
  /// is dropped, and the others trace again what it has not handed in.
  void add_device(Device device, const DeviceOptions& options = {});

  /// The same for another process; and this renderer's device, for use by one.
  void add_worker(std::unique_ptr<Worker> worker);
  Worker& worker();

  /// Flattens what has changed since the last call and uploads that. The samples so far are kept if they are still
  /// right, as after a change of display settings or a rise in spp. No reference to the scene is kept. If it throws
  /// over anything but the settings, the renderer has no scene until a later call succeeds.
  UpdateReport update(const Scene& scene, const RenderRegion& region = {});

  /// Carries on with the same samples on another device. If that fails, the present device stays in use.
  UpdateReport switch_device(Device device);

  /// Discards the samples so far.
  void restart();

  /// Traces a pass that is sized to take about this long. The default is long enough for the GPU's queues to fill, and
  /// short enough for a progress bar and for Ctrl-C.
  void advance(double seconds = 0.25);

  /// Traces until the image is complete or `keep_going`, which is called a few times a second, returns false.
  void render(const std::function<bool(const Progress&)>& keep_going = {});

  /// The mean of the samples so far. Pixels that have none are black.
  Image image() const;

  /// The same, into memory of the device in use: from cudaMalloc() for the GPU. It must have room for every pixel.
  void copy_image_to(std::span<Rgb> pixels) const;

  /// What the passes say about each pixel.
  std::vector<kernel::AovPixel> aov_pixels() const;

  /// One of those, as copy_image_to().
  void copy_aov_to(kernel::AovSlice slice, std::span<uint32_t> pass) const;

  /// The image through our own filter. The scope must keep the variance.
  Image denoised() const;
  void copy_denoised_to(std::span<Rgb> pixels) const;  ///< As copy_image_to().

  /// Copies the samples to the host. If the last device fails later, this renderer still has these, on the CPU.
  /// The result lasts until the next call of anything that is not const.
  SavedFilmView save();

  /// Takes the samples of an earlier render of this scene and scope in place of its own.
  void resume(SavedFilm saved);

  /// Of the flattened scene's arrays, which agree between renderers that were given equal scenes and no edits.
  std::string scene_hash() const;

  /// The devices that have failed since the last call, each with the cause.
  std::vector<std::string> take_losses();

  /// Casts one ray, on the host. The point runs from (0, 0) at the image's top left to (1, 1).
  std::optional<PickResult> pick(Vec2 point) const;

  /// Traces some samples of a pixel on the device in use, and keeps every bounce. The image stays as it is.
  std::vector<PathTrace> trace_pixel(uint32_t x, uint32_t y, uint32_t first_sample, uint32_t sample_count) const;

  /// Where the CPU, which is its `first`, and the device in use first disagree among the samples of a pixel.
  std::optional<Divergence> find_divergence(uint32_t x, uint32_t y) const;

  /// As of the last update(), which must have succeeded.
  Setup setup() const;

  Progress progress() const;
  Device device() const;

  /// Such as "NVIDIA H100 80GB HBM3" or "16 threads". Several are joined by " + ".
  std::string device_name() const;

  /// The most bytes that we have had allocated on the GPU at once; 0 while the CPU renders.
  uint64_t peak_gpu_memory() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace twinray
