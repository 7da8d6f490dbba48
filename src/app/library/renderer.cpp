#include "app/session/renderer/renderer.h"

#include <twinray/renderer.h>

#include "app/library/state.h"
#include "app/session/output/metadata.h"
#include "app/session/renderer/aovs.h"
#include "app/session/renderer/faults.h"
#include "base/image/identity.h"
#include "base/image/picture.h"
#include "base/lowercase.h"
#include "cuda/gpu_backend.h"

namespace twinray::v1 {
namespace {

/// Nothing for the two pictures.
std::optional<Aov> layer_of(Pass pass) {
  static_assert(static_cast<int>(Pass::samples) - static_cast<int>(Pass::alpha) == static_cast<int>(Aov::samples));
  if (pass > Pass::samples) throw InputError("there is no such pass");
  if (pass < Pass::alpha) return std::nullopt;
  return static_cast<Aov>(static_cast<int>(pass) - static_cast<int>(Pass::alpha));
}

twinray::Device settled(Device device, uint32_t gpu) {
  const bool is_gpu = device == Device::gpu || (device == Device::automatic && !find_gpu_problem(gpu));
  return is_gpu ? twinray::Device::gpu : twinray::Device::cpu;
}

void allocate(Image& image) {
  const size_t bytes = image.size() * sizeof(float);
  image.data = image.gpu ? cuda::allocate(*image.gpu, bytes) : std::make_shared_for_overwrite<float[]>(image.size());
}

bool holds_ids(Pass pass) { return pass == Pass::object_id || pass == Pass::material_id; }

}  // namespace

/// The names at the ids, which a file may need after the scene has changed or gone.
struct IdNames {
  void update(const twinray::Scene& scene) {
    if (graph != scene.graph_revision()) objects = names_by_object_id(scene);
    if (palette != scene.materials_revision()) materials = names_by_material_id(scene);
    graph = scene.graph_revision();
    palette = scene.materials_revision();
  }

  std::vector<std::string> objects, materials;
  Revision graph = 0, palette = 0;
};

struct Renderer::State {
  State(Device device, const RendererOptions& options)
      : renderer(settled(device, options.gpu),
                 {.threads = options.threads, .gpu_memory = options.gpu_memory, .gpu_index = options.gpu}),
        gpu(renderer.device() == twinray::Device::gpu ? std::optional(options.gpu) : std::nullopt) {}

  const RenderSettings& require_scene() const {
    if (!settings) throw InputError("the renderer has no scene: update() gives it one");
    return *settings;
  }

  twinray::Image image(Pass pass) const { return pass == Pass::denoised ? renderer.denoised() : renderer.image(); }

  twinray::Renderer renderer;
  std::optional<uint32_t> gpu;
  std::optional<RenderSettings> settings;
  Display display;
  IdNames names;
  std::recursive_mutex mutex;
};

std::string_view version() { return TWINRAY_VERSION; }

Renderer::Renderer(Device device, const RendererOptions& options) {
  if (options.threads > 1024) throw InputError("there may be at most 1024 threads");
  state_ = publicly([&] { return std::make_unique<State>(device, options); });
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Device Renderer::device() const { return state_->gpu ? Device::gpu : Device::cpu; }

std::string Renderer::device_name() const {
  return in_turn(state_, [](const State& state) { return state.renderer.device_name(); });
}

uint64_t Renderer::update(const Scene& scene, const UpdateOptions& options) {
  return in_turn(state_, [&](State& state) {
    const std::scoped_lock lock(scene.state_->mutex);
    const twinray::Scene& inner = scene.state_->scene;
    const RenderRegion region{.noise_threshold = options.noise_threshold, .keeps_variance = true};
    check_region(region, inner.settings);  // While a refusal still leaves the earlier scene in place.
    state.settings.reset();
    const UpdateReport report = state.renderer.update(inner, region);
    state.names.update(inner);
    state.settings = inner.settings;
    state.display = inner.display;
    return report.uploaded_bytes;
  });
}

bool Renderer::render(const std::function<bool(double)>& keep_going) {
  return in_turn(state_, [&](State& state) {
    state.require_scene();
    state.renderer.render([&](const Progress& progress) {
      return !keep_going ||
             keep_going(static_cast<double>(progress.samples) / static_cast<double>(progress.total_samples));
    });
    return state.renderer.progress().is_complete();
  });
}

Image Renderer::read_on_device(Pass pass) const {
  return in_turn(state_, [&](const State& state) {
    const RenderSettings& settings = state.require_scene();
    const std::optional<Aov> aov = layer_of(pass);
    Image image{.width = settings.width,
                .height = settings.height,
                .channels = aov ? slice_of(*aov).channels : 3,
                .holds_integers = aov && holds_whole_numbers(*aov),
                .gpu = state.gpu};
    allocate(image);
    if (aov) {
      state.renderer.copy_aov_to(slice_of(*aov), {static_cast<uint32_t*>(image.data.get()), image.size()});
    } else {
      const std::span pixels(static_cast<Rgb*>(image.data.get()), image.size() / 3);
      pass == Pass::denoised ? state.renderer.copy_denoised_to(pixels) : state.renderer.copy_image_to(pixels);
    }
    return image;
  });
}

Image Renderer::read(Pass pass) const {
  Image image = read_on_device(pass);
  const std::optional<uint32_t> gpu = std::exchange(image.gpu, std::nullopt);
  if (!gpu) return image;
  const std::shared_ptr<void> on_gpu = image.data;
  allocate(image);
  publicly([&] {
    cuda::download(*gpu, {static_cast<std::byte*>(image.data.get()), image.size() * sizeof(float)}, on_gpu.get());
  });
  return image;
}

Picture Renderer::picture(Pass pass) const {
  if (layer_of(pass)) throw InputError("only color and denoised are pictures; read() gives the values of a pass");
  return in_turn(state_, [&](const State& state) {
    state.require_scene();
    const twinray::Image image = state.image(pass);
    return Picture{image.width(), image.height(), channels_in_picture_of(image), picture_of(image, state.display)};
  });
}

void Renderer::save(const std::filesystem::path& path, Pass pass, const std::vector<Pass>& aovs) const {
  const std::string extension = lowercase_extension(path);
  std::vector<Aov> inner_layers;
  for (const Pass further : aovs) {
    const std::optional<Aov> aov = layer_of(further);
    if (!aov) throw InputError("color and denoised are pictures, and cannot be layers");
    if (std::ranges::count(inner_layers, *aov) == 0) inner_layers.push_back(*aov);
  }
  const std::optional<Aov> shown = layer_of(pass);
  if (!aovs.empty() && extension != ".exr") throw InputError(path.string() + ": only an .exr can hold layers");
  if (shown && extension != ".exr" && extension != ".pfm")
    throw InputError(path.string() + ": only .exr and .pfm files can hold the values of passes");

  in_turn(state_, [&](const State& state) {
    state.require_scene();
    const twinray::Renderer& renderer = state.renderer;
    const auto aov_pixels = shown || !aovs.empty() ? renderer.aov_pixels() : std::vector<kernel::AovPixel>();
    twinray::Image image = state.image(pass);
    if (shown) image = image_of(*shown, aov_pixels, image);
    ImageMetadata metadata = metadata_of(renderer.progress(), renderer.setup(), state.display);
    if (holds_ids(pass) || std::ranges::any_of(aovs, holds_ids))
      metadata.merge(metadata_of_ids(state.names.objects, state.names.materials));
    write_image(path, image, state.display, metadata, {channels_of(inner_layers, aov_pixels)});
  });
}

std::vector<std::string> Renderer::warnings() const {
  return in_turn(state_, [](const State& state) {
    std::vector<std::string> texts;
    std::ranges::transform(warnings_of(state.renderer.progress()), std::back_inserter(texts), &FaultWarning::text);
    return texts;
  });
}

std::string Renderer::image_hash() const {
  return in_turn(state_, [](const State& state) {
    state.require_scene();
    return twinray::image_hash(state.renderer.image());
  });
}

}  // namespace twinray::v1
