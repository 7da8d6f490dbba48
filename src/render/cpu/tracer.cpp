#include "render/cpu/tracer.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "render/cpu/for_each_batch.h"
#include "render/cpu/stream/choice.h"
#include "render/cpu/wavefront/stages.h"
#include "render/debug/checked_tracer.h"
#include "render/kernel/integrator/postprocess.h"

namespace twinray {
namespace {

kernel::SampleId training_sample(const kernel::TrainingRun& run, uint32_t path) {
  return {run.pixel(path / run.sample_count), run.first_sample + path % run.sample_count};
}

}  // namespace

Tracer::Tracer(bool checks_indices)
    : checks_indices_(checks_indices), batch_{.rays = RayBatch(stream::chosen_traversal())} {}

uint32_t Tracer::batch_size_for(uint64_t samples) {
  // Larger batches keep the SIMD lanes full for more bounces, but do not fit in a core's cache.
  constexpr uint64_t largest = 2048;
  constexpr uint64_t batches_per_thread = 4;
  return static_cast<uint32_t>(
      clamp<uint64_t>(samples / (batches_per_thread * tbb::this_task_arena::max_concurrency()), 1, largest));
}

void Tracer::trace(kernel::SceneView scene, const WorkTile& tile, kernel::FilmView film, kernel::TraceStats& stats) {
  batch_.logs.clear();
  batch_.samples.resize(tile.size());
  for (uint32_t row = 0; row < tile.pixel_count; ++row) {
    const uint32_t pixel = scene.sample_at(film.active_pixel(tile.first_pixel + row), 0).pixel;
    for (uint32_t index = 0; index < tile.sample_count; ++index)
      batch_.samples[row * tile.sample_count + index] = {pixel, tile.first_sample + index};
  }
  scene.choose_view(scene.sample_at(tile.first_pixel, 0).view);
  const kernel::FilmLayers& layers = film.layers;
  batch_.states.assign(layers.count() > 0 ? tile.size() : 0, {});
  batch_.layer_values.assign(tile.size() * layers.count(), Rgb(0));
  trace_samples(scene);
  if (layers.has_catcher) trace_references(scene.for_reference_pass());

  for (uint32_t row = 0; row < tile.pixel_count; ++row) {
    const uint32_t pixel = film.active_pixel(tile.first_pixel + row);
    const uint32_t end = tile.first_sample + tile.sample_count;
    const auto slot_of = [&](uint32_t index) { return row * tile.sample_count + index - tile.first_sample; };
    film.add_samples(pixel, tile.first_sample, end, stats, [&](uint32_t index) {
      const uint32_t slot = slot_of(index);
      return kernel::postprocessed(scene, batch_.samples[slot], batch_.results[slot], batch_.layers_of(slot, layers));
    });
    for (uint32_t layer = 0; layer < layers.count(); ++layer) {
      film.add_to_layer(layer, pixel, tile.first_sample, end, [&](uint32_t index) {
        return layer == layers.occlusion() ? Rgb(kernel::sample_occlusion(scene, batch_.samples[slot_of(index)]))
                                           : batch_.layers_of(slot_of(index), layers).values[layer];
      });
    }
  }
  atomic_add(stats.rays, batch_.ray_count);
}

void Tracer::trace_training(const kernel::SceneView& scene, const kernel::TrainingRun& run, uint32_t first,
                            uint32_t count, const TakeLog& take) {
  constexpr uint32_t capacity = kernel::TrainingLog::capacity;
  logged_vertices_.resize(max(logged_vertices_.size(), size_t{count} * capacity));
  batch_.samples.clear();
  batch_.states.clear();
  batch_.logs.clear();
  for (uint32_t slot = 0; slot < count; ++slot) {
    batch_.samples.push_back(training_sample(run, first + slot));
    batch_.logs.emplace_back(Span(&logged_vertices_[size_t{slot} * capacity], capacity));
  }
  trace_samples(scene);
  for (uint32_t slot = 0; slot < count; ++slot) take(first + slot, batch_.logs[slot]);
}

void Tracer::trace_samples(const kernel::SceneView& scene) {
  const size_t count = batch_.samples.size();
  batch_.results.assign(count, {});
  batch_.ray_count = 0;
  if (checks_indices_) {
    for (uint32_t slot = 0; slot < count; ++slot) {
      batch_.ray_count +=
          trace_checked(scene, batch_.samples[slot], batch_.results[slot], batch_.layers_of(slot, scene.film.layers),
                        batch_.logs.empty() ? nullptr : &batch_.logs[slot]);
    }
  } else if (scene.follows_paths()) {
    follow_paths(scene);
  } else {
    for (size_t slot = 0; slot < count; ++slot)
      batch_.results[slot] = kernel::debug_sample(scene, batch_.samples[slot]);
    batch_.ray_count = count;
  }
}

void Tracer::follow_paths(const kernel::SceneView& scene) {
  const size_t room = max(batch_.samples.size(), batch_.paths.size());
  batch_.paths.resize(room);
  batch_.shadows.resize(room);
  sort_keys_.resize(room);

  const BatchStages stages = batch_stages_for(scene.features);
  run_and_cast(scene, stages.generate, scene.camera_ray_filter);
  list_vertices(scene);
  shade_to_end(scene);
}

void Tracer::trace_references(const kernel::SceneView& scene) {
  batch_.vertices.clear();
  for (uint32_t slot = 0; slot < batch_.states.size(); ++slot) {
    const kernel::SampleState& state = batch_.states[slot];
    if (state.has_reached_catcher == 0) continue;
    if (checks_indices_) {
      batch_.ray_count += trace_checked(scene, batch_.samples[slot], batch_.results[slot],
                                        batch_.layers_of(slot, scene.film.layers), nullptr);
    } else {
      batch_.paths[slot] = kernel::path_to_catcher(scene, state);
      batch_.vertices.push_back({state.hit, slot});
    }
  }
  shade_to_end(scene);
}

void Tracer::shade_to_end(const kernel::SceneView& scene) {
  const BatchStages stages = batch_stages_for(scene.features);
  for (batch_.bounce = 0; !batch_.vertices.empty(); ++batch_.bounce) {
    run_and_cast(scene, stages.shade, scene.other_ray_filter);
    stages.add_direct_light(scene, batch_);
    list_vertices(scene);
  }
}

/// A bounce's shadow rays and its paths' next rays make one stream.
void Tracer::run_and_cast(const kernel::SceneView& scene, void (*stage)(const kernel::SceneView&, PathBatch&),
                          kernel::HitFilterKind filter) {
  batch_.rays.reset(2 * batch_.paths.size());
  batch_.path_rays.clear();
  batch_.shadow_rays.clear();
  stage(scene, batch_);
  batch_.rays.cast(scene, filter);
  batch_.ray_count += batch_.path_rays.size() + batch_.shadow_rays.size();
}

/// Lists the ends of the paths' rays, by a counting sort on a hash of their materials.
void Tracer::list_vertices(const kernel::SceneView& scene) {
  constexpr uint32_t keys = 128;
  const size_t count = batch_.path_rays.size();
  std::array<uint32_t, keys + 1> starts{};
  for (size_t index = 0; index < count; ++index) {
    const kernel::Hit& hit = batch_.rays.hit(batch_.path_rays[index].ray);
    const uint32_t key = hit ? 1 + scene.objects[scene.object_of(hit)].material % (keys - 1) : 0;
    sort_keys_[index] = static_cast<uint8_t>(key);
    ++starts[key + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  batch_.vertices.resize(count);
  for (size_t index = 0; index < count; ++index) {
    PathBatch::Vertex& vertex = batch_.vertices[starts[sort_keys_[index]]++];
    vertex.hit = batch_.rays.hit(batch_.path_rays[index].ray);
    vertex.slot = batch_.path_rays[index].slot;
  }
}

void trace_training_paths(const kernel::SceneView& scene, const kernel::TrainingRun& run, Tracers& tracers,
                          const Tracer::TakeLog& take) {
  const uint32_t size = min(Tracer::batch_size_for(run.paths()), 512U);  // A path's log takes a kilobyte.
  for_each_batch(divide_rounding_up(run.paths(), size), [&](size_t index) {
    const uint32_t first = static_cast<uint32_t>(index) * size;
    tracers.local().trace_training(scene, run, first, min(size, run.paths() - first), take);
  });
}

void train_on_cpu(const kernel::SceneView& scene, const kernel::TrainingRun& run, std::span<kernel::CellSums> sums,
                  Tracers& tracers) {
  const kernel::SceneView training = for_training(scene);
  if (run.first == 0) std::ranges::fill(sums, kernel::CellSums{});
  trace_training_paths(training, run, tracers, [&](uint32_t path, const kernel::TrainingLog& path_log) {
    const kernel::SampleId sample = training_sample(run, path);
    path_log.add_to({sums.data(), static_cast<uint32_t>(sums.size())}, scene.guide,
                    {training.seed, sample.pixel, sample.index});
  });
}

}  // namespace twinray
