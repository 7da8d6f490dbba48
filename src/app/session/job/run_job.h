#pragma once

#include <functional>

#include "app/session/job/options.h"
#include "app/session/output/checkpoint.h"
#include "app/session/setup/exit_status.h"

namespace twinray {

/// A function that adds workers in other processes to a renderer that has no scene yet.
using AddWorkers = std::function<void(Renderer&, const Fingerprint&)>;

/// Runs `render` for one image.
ExitStatus run_job(RenderOptions options, JobOptions job, const AddWorkers& add_workers = {});

/// Shares the images of a sequence, or the models of a batch, among processes.
class FrameScheduler {
 public:
  FrameScheduler() = default;
  FrameScheduler(const FrameScheduler&) = delete;
  FrameScheduler& operator=(const FrameScheduler&) = delete;
  virtual ~FrameScheduler() = default;

  /// Joins the other processes. Throws InputError if they do not all have the same fingerprint and hash of their input.
  virtual void join(const Fingerprint& fingerprint, const std::string& input_hash, uint64_t image_count) = 0;

  struct Assignment {
    uint64_t index;  ///< The image to render. It is past the end if none is left.

    /// The image was assigned before, to a process that has stopped answering and may have finished it.
    bool is_taken_over = false;
  };

  /// Returns an image that no live process has had. Once all are assigned, it may wait for the others to finish theirs.
  virtual Assignment next() = 0;

  /// Has the others take over all that this process was assigned, finished or not.
  virtual void give_back() = 0;

  /// Whether next() would wait for the others.
  virtual bool would_wait() { return false; }

  /// Runs a step of tracing. If that hangs, this process's images may be assigned to the others.
  virtual void watch(const std::function<void()>& step) { step(); }
};

/// Runs `render` for flags that make a sequence.
ExitStatus run_sequence(RenderOptions options, JobOptions job, FrameScheduler* frame_scheduler = nullptr);

/// Runs `render` in one process: one of the two above, for each material variant if they are all asked for.
ExitStatus run_render(const RenderOptions& options, const JobOptions& job);

/// Runs `render merge`, which adds up checkpoints and saves the images.
ExitStatus run_merge(std::span<const std::filesystem::path> parts, RenderOptions options, JobOptions job);

}  // namespace twinray
