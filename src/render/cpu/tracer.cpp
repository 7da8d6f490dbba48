#include "render/cpu/tracer.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

#include "render/debug/checked_tracer.h"
#include "render/kernel/integrator/debug_views.h"
#include "render/kernel/integrator/schedule.h"

namespace twinray {
namespace {

template <kernel::KernelFeatures features>
[[gnu::flatten]] uint32_t follow_path(const kernel::SceneView& scene, kernel::SampleId sample,
                                      kernel::SampleResult& result, kernel::TrainingLog* log) {
  return kernel::finish_path<features>(scene, sample,
                                       kernel::start_path<kernel::TimePolicyFor<features>>(scene, sample), result, log);
}

uint32_t debug_sample(const kernel::SceneView& scene, kernel::SampleId sample, kernel::SampleResult& result,
                      kernel::TrainingLog* /*log*/) {
  result = kernel::debug_sample(scene, sample);
  return 1;
}

}  // namespace

Tracer tracer_for(const kernel::SceneView& scene, bool checks_indices) {
  if (checks_indices) return trace_checked;
  if (!scene.follows_paths()) return debug_sample;
  return kernel::with_compiled_set(scene.features, [](auto set) -> Tracer { return follow_path<set.value>; });
}

void train_on_cpu(const kernel::SceneView& scene, const kernel::TrainingRun& run, std::span<kernel::CellSums> sums,
                  bool checks_indices) {
  using kernel::TrainingLog;
  const kernel::SceneView training = for_training(scene);
  const Tracer tracer = tracer_for(training, checks_indices);
  if (run.first == 0) std::ranges::fill(sums, kernel::CellSums{});
  tbb::parallel_for(0U, run.paths(), [&](uint32_t path) {
    std::array<kernel::TrainingVertex, TrainingLog::capacity> room;
    TrainingLog path_log({room.data(), TrainingLog::capacity});
    const kernel::SampleId sample{run.pixel(path / run.sample_count), run.first_sample + path % run.sample_count};
    kernel::SampleResult result;
    tracer(training, sample, result, &path_log);
    path_log.add_to({sums.data(), static_cast<uint32_t>(sums.size())}, scene.guide,
                    {training.seed, sample.pixel, sample.index});
  });
}

}  // namespace twinray
