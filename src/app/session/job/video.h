#pragma once

#include "app/session/job/options.h"
#include "app/session/setup/open_scene.h"

namespace twinray {

/// Whether an output is an .mp4 or a .gif.
bool is_video(const std::filesystem::path& output);

/// The videos among a sequence's outputs. Their frames go to a hidden folder beside the first, where --skip-finished
/// finds them after a stop, and ffmpeg encodes them at the end.
class Videos {
 public:
  /// Replaces the videos in the options by the pattern of their frames. `is_shared` says that other processes render
  /// some of those. Throws InputError if no video can be made, as when ffmpeg is missing, and OutputError.
  Videos(RenderOptions& options, const JobOptions& job, bool is_shared);

  bool empty() const { return paths_.empty(); }

  /// If all of the videos are there from this render, takes their frames out of the options again.
  void skip_if_finished(const std::string& render_hash, RenderOptions& options);

  /// Writes the videos and removes the frames. Throws OutputError, and then keeps them.
  void encode(Interval frames, const std::string& render_hash, const OpenedScene& opened,
              const Reporter& reporter) const;

 private:
  std::vector<std::filesystem::path> paths_;
  std::filesystem::path folder_;
  std::filesystem::path frames_;  ///< That folder, or the variant's within it.
};

}  // namespace twinray
