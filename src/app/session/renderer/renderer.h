#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/session/renderer/aov_table.h"
#include "app/session/renderer/render_region.h"
#include "base/image/image.h"
#include "render/cpu/picking.h"
#include "render/cpu/silhouette.h"
#include "render/debug/divergence.h"
#include "render/debug/path_trace.h"
#include "render/device/aov_images.h"
#include "render/device/film.h"
#include "render/kernel/data/probe_hit.h"
#include "scene/graph/scene.h"

namespace twinray {

class Worker;
struct FlatGuide;

enum class Device : uint8_t { cpu, gpu };

constexpr std::string_view name_of(Device device) { return device == Device::gpu ? "GPU" : "CPU"; }

/// Identifies the CPU or one GPU.
struct DeviceId {
  Device device = Device::cpu;
  uint32_t gpu_index = 0;  ///< The index among the devices that CUDA shows. It is 0 for the CPU.

  bool operator==(const DeviceId&) const = default;
};

struct DeviceOptions {
  uint32_t threads = 0;     ///< For building and for CPU rendering; 0 uses every core.
  uint64_t gpu_memory = 0;  ///< A cap on our allocations on the GPU, in bytes; 0 leaves only the card's own limit.
  uint32_t gpu_index = 0;   ///< Among the devices that CUDA shows.

  /// Runs slow kernels that check every index, and throw SampleError for one that is out of range.
  bool checks_indices = false;
};

/// Returns why this GPU cannot be used and what to do about it, or nothing if it can be used. The first call starts
/// CUDA on it, and on no other.
std::optional<std::string> find_gpu_problem(uint32_t index = 0);

/// Returns the UUID of each GPU that CUDA shows, usable or not. It starts none of them.
std::vector<std::string> visible_gpus();

/// The settings, camera and time that a renderer's image was made with.
struct RenderSetup {
  RenderSettings settings;
  Camera camera;  ///< An automatic camera has been placed by now.
  float time = 0;
  Crop crop;  ///< All 0 for the whole image.
  kernel::FilmLayers layers{};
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

/// Describes the samples that the film holds.
struct Progress {
  uint32_t complete_spp = 0;    ///< Every pixel has at least this many samples, unless it has converged.
  uint64_t samples = 0;         ///< Over all pixels.
  uint64_t total_samples = 0;   ///< The samples of the finished image. Adaptive sampling lowers this as it goes.
  uint64_t rays = 0;            ///< Closest-hit plus shadow.
  double seconds = 0;           ///< Spent training and tracing, until the device had finished.
  double training_seconds = 0;  ///< The part of that which went to the path guide.

  /// Whether the path guide is still to be trained, or to be found of no use. No sample is traced before that.
  bool is_training = false;

  SampleFaults not_a_number;  ///< These samples were added as black.
  SampleFaults saturated;     ///< These samples were added as 2^47, the most that the film takes.

  bool is_complete() const { return samples >= total_samples; }
};

/// Renders a scene, a step at a time, on one or more devices. The image depends on the scene alone: not on the devices,
/// the options, the sizes of the work tiles or the edits that led to the scene.
///
/// One thread at a time may use a Renderer. Its functions throw InputError and DeviceError.
class Renderer {
 public:
  explicit Renderer(Device device, const DeviceOptions& options = {});
  /// Shares the work among the devices by their speed. The first is the primary device, which also builds the BVH and
  /// resolves the image. If a device fails later it is dropped, and the others trace its unsaved samples again.
  Renderer(std::span<const DeviceId> devices, const DeviceOptions& options);

  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  /// Adds a worker that stands for a device in another process. The renderer must not have a scene yet.
  void add_worker(std::unique_ptr<Worker> worker);

  /// Returns the primary device, so that it can work for a renderer in another process.
  Worker& worker();

  /// Flattens what has changed since the last call and uploads that. The samples so far are kept if they are still
  /// right, as after a change of display settings or a rise in spp. No reference to the scene is kept. After any error
  /// other than invalid settings, the renderer has no scene until a later call succeeds.
  ///
  /// Any `views` take the place of the scene's camera and seed. Several are rendered as a stack: their images follow
  /// each other in all that the renderer returns. count_stackable() says how many there may be.
  UpdateReport update(const Scene& scene, const RenderRegion& region = {}, std::span<const CameraView> views = {});

  /// Returns how many of the first views are best rendered as a stack, which is at least 1. The last update() must have
  /// been for the first of them alone.
  size_t count_stackable(std::span<const CameraView> views) const;

  /// Carries on with the same samples on another device. If that fails, the present device stays in use.
  UpdateReport switch_device(Device device);

  /// Replaces all of the devices, and keeps the samples. If that fails, the present devices stay in use.
  UpdateReport switch_devices(std::span<const DeviceId> devices);

  /// Discards the samples so far.
  void restart();

  /// Takes one step: trains the path guide or traces samples, for about this long. The default is long enough for the
  /// GPU's queues to fill, and short enough for a progress bar and for Ctrl-C.
  void advance(double seconds = 0.25);

  /// Takes one step of training the path guide, if it needs any. The guide lasts until the scene or the camera changes.
  void train(double seconds);

  /// As advance(), but does not wait for the path guide. If the scene turns out to be guided, the end of its training
  /// discards these samples. If it is interrupted, the step may end at once, with no new samples.
  void advance_preview(double seconds, const Interrupt& is_interrupted = {});

  /// Takes the guide that a renderer in another process has trained for the same scene, for the use of worker().
  void set_guide(const FlatGuide& guide);

  /// Traces until the image is complete or `keep_going`, which is called a few times a second, returns false.
  void render(const std::function<bool(const Progress&)>& keep_going = {});

  /// Returns the mean of the samples so far. Pixels that have none are black.
  Image image(const DenoiseFilm& denoise = {}) const;

  /// Returns the GPU that resolves the film, or nothing if the CPU does. It is the primary device, unless that has
  /// failed and the CPU has taken over. The copy_*_to() functions write into its memory or the host's.
  std::optional<uint32_t> output_gpu() const;

  /// Copies the colours of image(). There must be room for every pixel.
  void copy_image_to(std::span<Rgb> pixels) const;

  /// Copies one value of every pixel of the film.
  void resolve(kernel::FilmValue value, std::span<uint32_t> words) const;

  // An AOV is computed when it is first asked for after a change of the scene, and only the rays that it needs are
  // cast. These three need the scene of the last update() again, for the labels and the motion that no path reads.

  /// Computes several AOVs now, so that they share their rays.
  void trace_aovs(const Scene& scene, std::span<const Aov> aovs) const;
  void copy_aov_to(const Scene& scene, Aov aov, std::span<uint32_t> values) const;
  AovImages aovs(const Scene& scene, std::span<const Aov> aovs, bool with_guides = false) const;

  /// Returns the names of the parts of the light_groups AOV.
  std::vector<std::string> light_groups() const;

  /// Returns the AOVs that a denoiser needs.
  AovImages guides() const;

  /// Casts rays with unit directions, on the primary device. Both arrays are in host memory.
  void probe(std::span<const kernel::Ray> rays, std::span<kernel::ProbeHit> hits) const;

  /// Calls find_silhouette() for one of the views.
  Silhouette silhouette(uint32_t view, const std::vector<bool>& is_wanted, const Bounds& bounds) const;

  /// Returns the image through the built-in denoiser. The region must keep the variance.
  Image denoised() const;

  /// Copies the colours of denoised().
  void copy_denoised_to(std::span<Rgb> pixels) const;

  /// Copies the samples to the host. If the last device fails later, this renderer still has these, on the CPU.
  /// The result lasts until the next call of anything that is not const.
  SavedFilmView save();

  /// Takes the samples of an earlier render of this scene and region in place of its own.
  void resume(SavedFilm saved);

  /// Hashes the flattened scene's arrays. They agree between renderers that were given equal scenes and no edits.
  std::string scene_hash() const;

  /// Returns the scene_hash() that a new renderer would have. `scene` must be that of the last update(). If edits have
  /// changed the arrays, this flattens the scene again, since their layout then depends on the order of the edits.
  std::string canonical_scene_hash(const Scene& scene) const;

  /// Names the devices that have failed since the last call, each with the cause.
  std::vector<std::string> take_device_failures();

  /// Casts one ray, on the host. The point runs from (0, 0) at the image's top left to (1, 1).
  std::optional<PickResult> pick(Vec2 point) const;

  /// Traces some samples of a pixel on the device in use, and keeps every bounce. The image stays as it is.
  std::vector<PathTrace> trace_pixel(uint32_t x, uint32_t y, uint32_t first_sample, uint32_t sample_count) const;

  /// Finds the first value among a pixel's samples on which the CPU (`first`) and the primary device disagree.
  std::optional<Divergence> find_divergence(uint32_t x, uint32_t y) const;

  /// Describes the last update(), which must have succeeded.
  RenderSetup setup() const;

  Progress progress() const;
  Device device() const;  ///< The kind of the primary device.

  /// Returns a name such as "NVIDIA H100 80GB HBM3" or "16 threads". Several are joined by " + ".
  std::string device_name() const;

  /// The most bytes that we have had allocated on the GPU at once; 0 while the CPU renders.
  uint64_t peak_gpu_memory() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace twinray
