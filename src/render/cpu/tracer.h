#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <functional>
#include <span>

#include "render/cpu/wavefront/path_batch.h"
#include "render/device/work_tile.h"

namespace twinray {

/// The path tracer as one of the host's threads runs it: a wavefront that takes a batch of paths through one bounce at
/// a time. Their rays are traversed as a stream, and their vertices are shaded in the order of their materials.
class Tracer {
 public:
  /// Is called with the index of a finished training path in its run, and with its log.
  using TakeLog = std::function<void(uint32_t, const kernel::TrainingLog&)>;

  /// With `checks_indices`, the checked tracer does the work, one path at a time.
  explicit Tracer(bool checks_indices);

  /// Returns the size of the batches in which the threads of the caller's arena should share this many samples.
  static uint32_t batch_size_for(uint64_t samples);

  /// Traces a tile as one batch, and adds it to the film and the statistics. The tile must lie within one view.
  void trace(kernel::SceneView scene, const WorkTile& tile, kernel::FilmView film, kernel::TraceStats& stats);

  /// Traces `count` of a run's paths as one batch.
  void trace_training(const kernel::SceneView& scene, const kernel::TrainingRun& run, uint32_t first, uint32_t count,
                      const TakeLog& take);

 private:
  void trace_samples(const kernel::SceneView& scene);
  void follow_paths(const kernel::SceneView& scene);
  /// Traces the reference pass of the samples that have reached a shadow catcher.
  void trace_references(const kernel::SceneView& scene);
  /// Follows the paths from the batch's vertices, which are their first, to their ends.
  void shade_to_end(const kernel::SceneView& scene);
  void run_and_cast(const kernel::SceneView& scene, void (*stage)(const kernel::SceneView&, PathBatch&),
                    kernel::HitFilterKind filter);
  void list_vertices(const kernel::SceneView& scene);

  bool checks_indices_;
  PathBatch batch_;
  std::vector<uint8_t> sort_keys_;
  std::vector<kernel::TrainingVertex> logged_vertices_;
};

using Tracers = tbb::enumerable_thread_specific<Tracer>;

/// Traces the paths of a run on all threads of the caller's arena. The scene must be one for_training().
void trace_training_paths(const kernel::SceneView& scene, const kernel::TrainingRun& run, Tracers& tracers,
                          const Tracer::TakeLog& take);

/// Traces training paths, and adds them to the sums of the guide's cells.
void train_on_cpu(const kernel::SceneView& scene, const kernel::TrainingRun& run, std::span<kernel::CellSums> sums,
                  Tracers& tracers);

}  // namespace twinray
