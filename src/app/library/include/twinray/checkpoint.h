#pragma once

#include <twinray/image.h>

#include <filesystem>
#include <string>

namespace twinray::v1 {

struct CheckpointOptions {
  /// Stores the AOVs too, so that a merged image can have passes and be denoised. A file that has them keeps them.
  bool passes = true;

  /// Replaces whatever is at the path. Otherwise a file is replaced only if it is a checkpoint of the same render, all
  /// of whose samples the new one has; any other throws InputError and stays as it is.
  bool overwrite = false;
};

struct MergeOptions {
  bool allow_partial = false;  ///< Accepts files that leave some of the render's samples missing.

  // These take the place of the display settings that the files hold, as the flags of the same names do.
  std::optional<float> exposure{};
  std::optional<std::string> tone_curve{};
  std::optional<float> gamma{};
};

/// The samples of a checkpoint file, or the sum of several, from which images can be made with no scene. The files may
/// come from Renderer, `render --checkpoint` or `render --samples`. It never changes, and copies share it.
class TWINRAY_PUBLIC Checkpoint {
 public:
  /// Reads one file, whether or not its render was finished.
  static Checkpoint load(const std::filesystem::path& path);

  /// Adds up the parts of a render, in any order, as `render merge` does. The sum has the bits of an unbroken render.
  /// Throws InputError if the files overlap, are of different renders, or leave samples missing.
  static Checkpoint merge(const std::vector<std::filesystem::path>& paths, const MergeOptions& options = {});

  Checkpoint(const Checkpoint& other) = default;  // It is never moved, and so never empty.
  Checkpoint& operator=(const Checkpoint& other) = default;
  ~Checkpoint() = default;

  /// Returns the pixels that it covers, which are the whole image unless the render was cropped.
  Crop crop() const;

  /// Returns how many samples every pixel has, unless adaptive sampling stopped it.
  uint32_t spp() const;

  /// Returns how many samples the finished render has.
  uint32_t wanted_spp() const;

  /// Returns the first samples that some pixel lacks, or nothing if the render is complete.
  std::optional<SampleRange> first_missing() const;

  /// Says which files are from another release, and whether the passes differ from an unbroken render's.
  std::vector<std::string> warnings() const;

  // These four are as in Renderer. Every pass but the colour needs a file that was saved with passes.
  Image read(Pass pass = Pass::color, Denoiser denoiser = Denoiser::builtin) const;
  Picture picture(Pass pass = Pass::color, Denoiser denoiser = Denoiser::builtin) const;
  void save(const std::filesystem::path& path, Pass pass = Pass::color, const std::vector<Pass>& layers = {},
            Denoiser denoiser = Denoiser::builtin) const;
  std::string image_hash() const;

  /// Writes the sum as a checkpoint, from which a render can fill the gaps. `overwrite` is as in CheckpointOptions.
  void save_checkpoint(const std::filesystem::path& path, bool overwrite = false) const;

 private:
  struct State;
  explicit Checkpoint(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

}  // namespace twinray::v1
