#pragma once

#include "app/session/batch/models.h"
#include "app/session/batch/record.h"
#include "scene/io/importer/loaded_scene.h"

namespace twinray {

enum class ModelStatus : uint8_t { done, skipped, failed };

constexpr std::array<std::string_view, 3> names_of(ModelStatus /*tag*/) { return {"done", "skipped", "failed"}; }

/// What became of one model.
struct Outcome {
  ModelStatus status = ModelStatus::failed;
  std::string cause;
  std::vector<std::string> warnings;
  AppliedFit fit;
  std::string environment;
  uint64_t images = 0;

  /// Cuts texts short that would not fit into a message between processes.
  void add_to(Record& record) const;
  static Outcome take_from(Record& record);
};

/// Returns a model's line in the log: a JSON object and a line break.
std::string log_line(const BatchModel& model, const Outcome& outcome, double seconds);

}  // namespace twinray
