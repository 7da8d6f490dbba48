#pragma once

#include "app/session/batch/outcome.h"
#include "app/session/batch/plan.h"

namespace twinray {

/// A hidden file beside a model's images, by which a later run can tell that they are finished without loading the
/// model. While they are being made it only names the model. Its contents depend on neither the time nor the device.
class Receipt {
 public:
  Receipt(const BatchModel& model, const BatchPlan& plan);

  /// `prefix` is that of the model's files.
  static std::filesystem::path path_for(const std::string& prefix);

  /// Finds the outputs whose names end like this, of all the models in the plan's output folder that have been finished
  /// with its options. They are sorted.
  static std::vector<std::filesystem::path> find_outputs(const BatchPlan& plan, std::string_view ending);

  /// Returns the earlier outcome, if the outputs are all there and neither the options nor any input has changed since.
  std::optional<Outcome> find_finished() const;

  /// Throws InputError if the files here are those of another model that still exists.
  void check_same_model() const;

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
  std::string options_hash_;  ///< It is the same for all models of a batch.
  std::string own_options_;   ///< The model's name and its environment.
  std::filesystem::file_time_type started_at_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace twinray
