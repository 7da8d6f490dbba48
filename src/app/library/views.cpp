// The Renderer's functions for many views and many rays.

#include "app/session/renderer/views.h"

#include <fmt/format.h>

#include "app/library/calibration.h"
#include "app/library/passes.h"
#include "app/library/renderer_state.h"
#include "app/session/renderer/faults.h"

namespace twinray::v1 {
namespace {

std::vector<CameraView> views_from(std::span<const Calibration> calibrations, std::span<const uint32_t> seeds,
                                   const twinray::Scene& scene) {
  if (calibrations.empty()) throw InputError("there must be at least one calibration");
  if (!seeds.empty() && seeds.size() != calibrations.size())
    throw InputError(fmt::format("there are {} seeds for {} calibrations", seeds.size(), calibrations.size()));
  std::vector<CameraView> views;
  views.reserve(calibrations.size());
  for (const Calibration& calibration : calibrations) {
    const Camera camera = with_error_context(fmt::format("calibration {}", views.size()),
                                             [&] { return to_camera(calibration, scene.settings); });
    views.push_back({camera, seeds.empty() ? scene.settings.seed : seeds[views.size()]});
  }
  return views;
}

ViewRequest request_for(std::span<const PassChoice> passes, float noise_threshold) {
  ViewRequest request{.has_color = false, .region = {.noise_threshold = noise_threshold}};
  for (const PassChoice& pass : passes) {
    if (pass.aov) request.aovs.push_back(*pass.aov);
    if (pass.denoiser) request.denoiser = pass.denoiser;
    request.has_color = request.has_color || !pass.aov;
  }
  return request;
}

kernel::Ray ray_from(std::span<const float> origins, std::span<const float> directions, size_t index) {
  const auto vector_in = [&](std::span<const float> numbers) {
    return Vec3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
  };
  const DVec3 direction = vector_in(directions);
  if (!is_in_range(vector_in(origins), limits::positions))
    throw InputError(fmt::format("origin {} must be finite, and within {:g} of 0", index, limits::coordinate));
  if (!is_finite(Vec3(direction)) || is_zero(Vec3(direction)))
    throw InputError(fmt::format("direction {} must be finite, and not zero", index));
  return {vector_in(origins), glm::normalize(direction)};
}

}  // namespace

std::vector<Image> Renderer::render_views(const Scene& scene, std::span<const Calibration> calibrations,
                                          const ViewOptions& options, const std::function<void()>& on_step) {
  return with_lock(state_, [&](State& state) {
    std::vector<PassChoice> passes;
    passes.reserve(options.passes.size());
    for (const Pass pass : options.passes) passes.emplace_back(pass, Denoiser::builtin);
    const ViewRequest request = request_for(passes, options.noise_threshold);
    std::vector<CameraView> views = with_lock(scene.state_, [&](const Scene::State& source) {
      std::vector<CameraView> checked = views_from(calibrations, options.seeds, source.scene);
      check_region(request.region, source.scene.settings);
      state.has_scene = false;
      ++state.film_generation;
      state.scene = source.scene;
      return checked;
    });
    if (std::ranges::count(request.aovs, Aov::flow) + std::ranges::count(request.aovs, Aov::backward_flow) > 0)
      link_neighbours(views, state.scene);

    const RenderSettings& settings = state.scene.settings;
    std::vector<Image> images;
    const auto take = [&](size_t first, size_t count) {
      const std::optional<uint32_t> gpu = options.on_device ? state.renderer.output_gpu() : std::nullopt;
      for (size_t index = 0; index < passes.size(); ++index) {
        if (first == 0)
          images.push_back(passes[index].allocate(settings.width, settings.height, state.renderer.setup().layers, gpu,
                                                  views.size()));
        if (images[index].gpu != gpu) throw DeviceError("the GPU that held the images has failed");
        const size_t words = images[index].size() / views.size();
        passes[index].copy(state.renderer, state.scene,
                           {static_cast<uint32_t*>(images[index].data.get()) + first * words, count * words});
      }
      for (const FaultWarning& warning : warnings_of(state.renderer.progress())) state.warn_once(warning.text);
    };
    twinray::render_views(state.renderer, state.scene, views, request, take, on_step ? on_step : [] {});
    return images;
  });
}

Hits Renderer::intersect(const Scene& scene, std::span<const float> origins, std::span<const float> directions) {
  if (origins.size() != directions.size() || origins.size() % 3 != 0)
    throw InputError("there must be as many origins as directions, with three numbers for each");
  std::vector<kernel::Ray> rays(origins.size() / 3);
  for (size_t index = 0; index < rays.size(); ++index) rays[index] = ray_from(origins, directions, index);

  std::vector<kernel::ProbeHit> found(rays.size());
  with_lock(state_, [&](State& state) {
    with_lock(scene.state_, [&](const Scene::State& source) {
      // A render of this scene keeps its region, and with that its samples.
      const bool keeps_region = state.has_scene && state.scene.settings == source.scene.settings;
      state.update(source, keeps_region ? RenderRegion(state.region) : RenderRegion{.keeps_variance = true});
    });
    state.renderer.probe(rays, found);
  });

  Hits hits;
  hits.distances.reserve(found.size());
  hits.normals.reserve(3 * found.size());
  hits.object_ids.reserve(found.size());
  for (const auto& [distance, normal, object] : found) {
    hits.distances.push_back(distance);
    hits.normals.insert(hits.normals.end(), {normal.x, normal.y, normal.z});
    hits.object_ids.push_back(static_cast<int32_t>(object));
  }
  return hits;
}

}  // namespace twinray::v1
