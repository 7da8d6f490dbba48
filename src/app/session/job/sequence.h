#pragma once

#include "app/session/job/options.h"

namespace twinray {

/// One image of a job, with the options of a command that would render it alone.
struct Shot {
  RenderOptions options;
  JobOptions job;
  std::optional<size_t> camera;  ///< Among the scene's, if the job goes through them.
  bool is_numbered = false;
  bool is_taken_over = false;  ///< From a process that has stopped answering, and may still hold its checkpoint's lock.
  bool has_streams = false;    ///< Some of its files are pipes or the like, which all shots write to in turn.

  /// Of a job that is no sequence.
  static Shot only(const RenderOptions& options, const JobOptions& job);
};

bool has_frames(const RenderOptions& options, const JobOptions& job);

/// Whether the flags ask for numbered images, though there may turn out to be just one.
bool is_sequence(const RenderOptions& options, const JobOptions& job);

/// The images of a job, frame by frame, with all of a frame's cameras together.
class Sequence {
 public:
  /// Throws InputError. The options must outlive it.
  Sequence(const RenderOptions& options, const JobOptions& job, const Scene& scene);

  uint64_t size() const { return uint64_t{frames_.size()} * max<size_t>(cameras_.size(), 1); }

  /// It makes the folders whose names are numbered. Throws OutputError.
  Shot shot(uint64_t index) const;

 private:
  struct Viewpoint {
    std::string name;
    std::string in_files;
  };

  const RenderOptions& options_;
  const JobOptions& job_;
  Interval frames_{0, 1};
  std::vector<Viewpoint> cameras_;
};

}  // namespace twinray
