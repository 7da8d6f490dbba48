#pragma once

#include "app/session/batch/options.h"
#include "app/session/job/file_patterns.h"
#include "app/session/output/outputs.h"

namespace twinray {

/// Where a batch puts the files of each model.
class OutputLayout {
 public:
  /// Throws InputError if the patterns cannot hold what the options ask for.
  explicit OutputLayout(const BatchOptions& options);

  /// Whether different models get different files.
  bool tells_models_apart() const;

  /// The folder that holds the files of all models.
  const std::filesystem::path& base() const { return base_; }

  /// Returns what the names of a model's own files start with, such as "out/chair/".
  std::string prefix_of(const std::string& model) const;

  std::vector<ImageFile> files_of(const std::string& model, const FileLabels& labels) const;

  /// Describes the patterns in a way that does not depend on where the output folder is.
  std::string describe() const;

 private:
  std::vector<ImageFile> patterns_;  ///< Their {pass} has been filled in.
  std::filesystem::path base_;
  std::string prefix_;
};

}  // namespace twinray
