#define TWINRAY_CHECKED

// Every later `namespace twinray::kernel` extends this one, so the linker cannot put unchecked code in its place.
namespace twinray::inline checked::kernel {}

#include "render/debug/checked_tracer.h"

#include "render/kernel/integrator/debug_views.h"

namespace twinray::kernel {
namespace {

/// A trace calls it once for each bounce of a path, and then once more for each. It is the place for a breakpoint.
[[gnu::noinline]] Shading shade_bounce(const SceneView& scene, SampleId sample, const Hit& hit, Path& path,
                                       BounceRecord& bounce_record) {
  Bounce<Detail::motion> bounce(scene, sample, path);
  const Shading shading = bounce.shade(hit);
  bounce_record = bounce.bounce_record();
  return shading;
}

/// As finish_path(), but that it hands each finished step to `keep`, and notes in `place` where it is.
uint32_t follow_path(const SceneView& scene, SampleResult& result, Fault& place, auto keep) {
  const SampleId sample = place.sample;
  Path path = start_path<MotionTime>(scene, sample);
  for (uint32_t rays = 1;; ++rays, ++place.bounce) {
    Step step{.path = path};
    place.stage = Stage::intersect;
    step.hit =
        cast<Query::closest_hit>(scene, path.ray, alpha_test_for<MotionTime>(scene, sample, place.bounce, false));

    place.stage = Stage::shade;
    BounceRecord bounce_record;
    const Shading shading = shade_bounce(scene, sample, step.hit, path, bounce_record);
    rays += shading.casts;
    result.radiance += step.emitted = shading.emitted;
    if (shading.is_background) result.is_background = 1;

    if (shading.has_shadow_ray()) {
      place.stage = Stage::shadow;
      ++rays;
      step.shadow_ray = shading.shadow_ray;
      step.direct = shading.direct;
      const AlphaTest<MotionTime> filter = alpha_test_for<MotionTime>(scene, sample, place.bounce, true);
      step.is_blocked = static_cast<bool>(cast<Query::any_hit>(scene, step.shadow_ray, filter));
      if (!step.is_blocked) result.radiance += step.direct;
    }
    keep(step);
    if (!shading.continues) return rays;
  }
}

/// Returns work(place), or 0 after a fault.
uint32_t watched(SampleId sample, std::optional<Fault>& fault, auto work) {
  Fault place{.stage = Stage::generate, .sample = sample};
  try {
    return work(place);
  } catch (const Overrun& overrun) {
    place.overrun = overrun;
    fault = place;
    return 0;
  }
}

}  // namespace
}  // namespace twinray::kernel

namespace kernel = twinray::kernel;

uint32_t twinray_trace_checked(const kernel::SceneView& scene, kernel::SampleId sample, kernel::SampleResult& result,
                               std::optional<kernel::Fault>& fault) {
  return kernel::watched(sample, fault, [&](kernel::Fault& place) {
    if (scene.follows_paths()) return kernel::follow_path(scene, result, place, [](const kernel::Step& /*step*/) {});
    place.stage = kernel::Stage::debug_sample;
    result = debug_sample(scene, sample);
    return 1U;
  });
}

void twinray_record_checked(const kernel::SceneView& scene, kernel::SampleId sample, kernel::PathRecord& record) {
  record = {.sample = sample};
  kernel::watched(sample, record.fault, [&](kernel::Fault& place) {
    kernel::SampleResult result;
    return kernel::follow_path(scene, result, place, [&](const kernel::Step& step) { record.steps.push_back(step); });
  });
}

bool twinray_recall_checked(const kernel::SceneView& scene, kernel::SampleId sample, const kernel::Step& step,
                            kernel::BounceRecord& bounce_record) {
  std::optional<kernel::Fault> fault;
  kernel::watched(sample, fault, [&](kernel::Fault& /*place*/) {
    kernel::Path path = step.path;
    return kernel::shade_bounce(scene, sample, step.hit, path, bounce_record).casts;
  });
  return !fault;
}
