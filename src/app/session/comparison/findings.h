#pragma once

#include "app/session/comparison/options.h"
#include "app/session/output/json_writer.h"
#include "app/session/setup/exit_status.h"

namespace twinray {

/// What a comparison comes to, in words and as JSON.
class Findings {
 public:
  struct Row {
    std::string label, text;
    bool is_bad = false;
  };

  Findings(const Comparison& comparison, const DiffOptions& options);

  /// Whether the images are identical, or within all of some tolerances.
  bool is_good() const { return is_good_; }
  ExitStatus status() const { return is_good_ ? ExitStatus::done : ExitStatus::different; }

  /// Such as "identical: 0 of 64 pixels differ".
  std::string verdict() const;

  std::string as_text() const;
  void add_to(JsonWriter& json) const;

  std::vector<Row> rows;

 private:
  const Comparison& comparison_;
  bool is_good_;
};

}  // namespace twinray
