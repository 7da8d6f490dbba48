#pragma once

#include "app/session/job/file_patterns.h"
#include "app/session/job/options.h"

namespace twinray {

/// One image of a job, with the options of a command that would render it alone.
struct FrameSpec {
  RenderOptions options;
  JobOptions job;
  std::optional<size_t> camera;  ///< The index of one of the scene's cameras, if the job renders them all.
  bool is_numbered = false;      ///< The image is one of a sequence.
  bool is_taken_over = false;    ///< A process that has stopped answering had it, and may still lock its checkpoint.
  bool has_streams = false;      ///< Some of its files are pipes or the like, which all frames write to in turn.

  /// Returns the only image of a job that is no sequence.
  static FrameSpec single(const RenderOptions& options, const JobOptions& job);
};

/// Returns the labels that all of a job's files share.
FileLabels labels_of(const RenderOptions& options, const JobOptions& job);

bool has_frames(const RenderOptions& options, const JobOptions& job);

/// Whether the flags ask for numbered images, though there may turn out to be just one.
bool is_sequence(const RenderOptions& options, const JobOptions& job);

/// The images of a job, frame by frame, with all of a frame's cameras together.
class Sequence {
 public:
  /// Throws InputError. The options must outlive it.
  Sequence(const RenderOptions& options, const JobOptions& job, const Scene& scene);

  Interval frames() const { return frames_; }
  uint64_t size() const { return uint64_t{frames_.size()} * max<size_t>(cameras_.size(), 1); }

  /// Returns an image of the sequence, and creates any numbered folders for its files. Throws OutputError.
  FrameSpec at(uint64_t index) const;

 private:
  struct CameraNames {
    std::string name;
    std::string in_files;
  };

  const RenderOptions& options_;
  const JobOptions& job_;
  Interval frames_{0, 1};
  std::vector<CameraNames> cameras_;
};

}  // namespace twinray
