#pragma once

#include "app/session/comparison/options.h"
#include "app/session/output/json_writer.h"
#include "app/session/setup/exit_status.h"

namespace twinray {

/// Judges a comparison against the tolerances, and presents it as text and as JSON. The comparison must outlive it.
class ComparisonSummary {
 public:
  struct Row {
    std::string label, text;
    bool is_bad = false;
  };

  ComparisonSummary(const Comparison& comparison, const DiffOptions& options);

  /// Whether the images are identical, or there are tolerances and they meet them all.
  bool is_good() const { return is_good_; }
  ExitStatus status() const { return is_good_ ? ExitStatus::done : ExitStatus::different; }

  /// Returns text such as "identical: 0 of 64 pixels differ".
  std::string verdict() const;

  std::string as_text() const;
  void add_to(JsonWriter& json) const;

  std::vector<Row> rows;

 private:
  const Comparison& comparison_;
  bool is_good_;
};

}  // namespace twinray
