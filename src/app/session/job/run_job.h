#pragma once

#include <functional>

#include "app/session/job/options.h"
#include "app/session/output/checkpoint.h"
#include "app/session/setup/exit_status.h"

namespace twinray {

/// Gives a renderer that has no scene yet further workers.
using Recruiter = std::function<void(Renderer&, const Fingerprint&)>;

/// `render`, for one image.
ExitStatus run_job(RenderOptions options, JobOptions job, const Recruiter& recruit = {});

/// Shares the images of a sequence among processes.
class FrameScheduler {
 public:
  FrameScheduler() = default;
  FrameScheduler(const FrameScheduler&) = delete;
  FrameScheduler& operator=(const FrameScheduler&) = delete;
  virtual ~FrameScheduler() = default;

  /// With the first image set up in the renderer. Throws InputError if the processes do not all have the same job.
  virtual void join(const Renderer& renderer, const Fingerprint& fingerprint, uint64_t image_count) = 0;

  struct Deal {
    uint64_t index;              ///< Past the end if none is left.
    bool is_taken_over = false;  ///< From a process that has stopped answering, and may have finished it.
  };

  /// An image that no live process has had. Once all are dealt, it may wait to see that the others finish theirs.
  virtual Deal next() = 0;

  /// Runs a pass of tracing. If that hangs, this process's images may be dealt to the others.
  virtual void watch(const std::function<void()>& pass) { pass(); }
};

/// `render`, for flags that make a sequence.
ExitStatus run_sequence(RenderOptions options, JobOptions job, FrameScheduler* frame_scheduler = nullptr);

/// `render merge`: adds up checkpoints, and saves the images.
ExitStatus run_merge(std::span<const std::filesystem::path> parts, const RenderOptions& options, const JobOptions& job);

}  // namespace twinray
