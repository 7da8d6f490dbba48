#define TWINRAY_CHECKED

#include "render/debug/checked_tracer.h"

#include <tbb/parallel_for.h>

#include "render/debug/fault.h"
#include "render/kernel/integrator/debug_views.h"
#include "render/kernel/integrator/schedule.h"

namespace twinray {
namespace kernel {
namespace {

constexpr KernelFeatures features = KernelFeatures::all;

/// Shades one bounce, and is the place for a breakpoint. A path trace calls it once for each bounce as it records the
/// path, and once more for each as it replays it.
[[gnu::noinline]] ShadeResult shade_bounce(const SceneView& scene, SampleId sample, const Hit& closest, Path& path,
                                           BounceRecord& record, uint32_t& rays, SampleLayers layers = {}) {
  const Hit hit = follow_through_media<features>(scene, sample, path, closest, rays, layers);
  Bounce<features> bounce(scene, sample, path, layers);
  const ShadeResult shaded = bounce.shade(hit);
  record = bounce.record();
  return shaded;
}

/// Traces a path as finish_path() does, but passes each finished step to `keep`, and keeps the current stage and bounce
/// in `location`. Returns the number of rays.
uint32_t follow_path(const SceneView& scene, SampleResult& result, SampleLayers layers, Fault& location, auto keep) {
  const SampleId sample = location.sample;
  Path path = scene.is_reference_pass ? path_to_catcher(scene, *layers.state) : start_path<MotionTime>(scene, sample);
  for (uint32_t rays = 0;; ++location.bounce) {
    Step step{.path = path};
    location.stage = Stage::intersect;
    step.hit = scene.is_reference_pass && path.bounce == 0 ? layers.state->hit
                                                           : trace_path_ray<features>(scene, sample, path, rays);

    location.stage = Stage::shade;
    BounceRecord record;
    if (layers) layers.take_direct_light(scene.film.layers, result);
    const ShadeResult shaded = shade_bounce(scene, sample, step.hit, path, record, rays, layers);
    result.radiance += step.emitted = shaded.emitted;
    if (shaded.is_background) result.is_background = 1;

    if (shaded.has_shadow_ray()) {
      location.stage = Stage::shadow;
      step.shadow_ray = shaded.shadow.ray();
      step.direct = shaded.shadow.radiance;
      result.radiance += step.arrived = trace_shadow_ray<features>(scene, sample, location.bounce, shaded.shadow, rays);
    }
    keep(step, record);
    if (!shaded.continues) return rays;
  }
}

/// Runs work(location), and returns the fault if it meets an index out of range.
std::optional<Fault> catch_fault(SampleId sample, auto work) {
  Fault location{.stage = Stage::generate, .sample = sample};
  try {
    work(location);
    return std::nullopt;
  } catch (const Overrun& overrun) {
    location.overrun = overrun;
    return location;
  }
}

}  // namespace
}  // namespace kernel

uint32_t trace_checked(const kernel::SceneView& scene, kernel::SampleId sample, kernel::SampleResult& result,
                       kernel::SampleLayers layers, kernel::TrainingLog* log) {
  uint32_t rays = 1;
  const auto fault = kernel::catch_fault(sample, [&](kernel::Fault& location) {
    if (scene.follows_paths()) {
      rays = kernel::follow_path(scene, result, layers, location,
                                 [&](const kernel::Step& step, const kernel::BounceRecord& record) {
                                   if (log == nullptr) return;
                                   log->add(record.training, step.emitted);
                                   log->add_direct(step.arrived);
                                 });
    } else {
      location.stage = kernel::Stage::debug_sample;
      result = debug_sample(scene, sample);
    }
  });
  if (fault) throw error_for(*fault, scene);
  return rays;
}

std::vector<kernel::PathRecord> record_on_cpu(const kernel::SceneView& scene, const WorkTile& tile) {
  std::vector<kernel::PathRecord> records(tile.size());
  tbb::parallel_for(size_t{0}, records.size(), [&](size_t slot) {
    kernel::PathRecord& record = records[slot];
    record.sample = scene.sample_at(tile.first_pixel + static_cast<uint32_t>(slot / tile.sample_count),
                                    tile.first_sample + static_cast<uint32_t>(slot % tile.sample_count));
    record.fault = kernel::catch_fault(record.sample, [&](kernel::Fault& location) {
      kernel::SampleResult result;
      kernel::follow_path(
          scene, result, {}, location,
          [&](const kernel::Step& step, const kernel::BounceRecord& /*bounce*/) { record.steps.push_back(step); });
    });
  });
  return records;
}

bool replay_step(const kernel::SceneView& scene, kernel::SampleId sample, const kernel::Step& step,
                 kernel::BounceRecord& record) {
  return !kernel::catch_fault(sample, [&](kernel::Fault& /*location*/) {
    kernel::Path path = step.path;
    uint32_t rays = 0;
    kernel::shade_bounce(scene, sample, step.hit, path, record, rays);
  });
}

}  // namespace twinray
