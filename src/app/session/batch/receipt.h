#pragma once

#include "app/session/batch/outcome.h"

namespace twinray {

/// A hidden file beside a model's images, by which a later run can tell that they are finished without loading the
/// model. It is empty while they are being made. Its contents depend on neither the time nor the machine.
class Receipt {
 public:
  /// `prefix` is that of the model's files, and `hash` covers the options.
  Receipt(std::filesystem::path model, const std::string& prefix, std::string hash);

  static std::filesystem::path path_for(const std::string& prefix);

  /// Returns the earlier outcome, if the outputs are all there and neither the options nor any input has changed since.
  std::optional<Outcome> find_finished() const;

  /// Whether an earlier run has begun on the model.
  bool exists() const;

  /// Marks the model as unfinished. Throws OutputError.
  void begin() const;

  /// Throws OutputError.
  void finish(std::span<const std::filesystem::path> inputs, std::span<const std::filesystem::path> outputs,
              const Outcome& outcome) const;

 private:
  /// The names are relative to the model's folder, and to the receipt's.
  std::string hash_with_sizes(std::span<const std::string> inputs, std::span<const std::string> outputs) const;

  std::filesystem::path model_, path_;
  std::string hash_;
  std::filesystem::file_time_type started_at_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace twinray
