#pragma once

#include "app/session/renderer/renderer.h"
#include "base/stopwatch.h"

namespace twinray {

/// Shows on standard error how far a render has come: on a terminal as a bar, which is erased at the end, and in a
/// log as plain lines that grow rarer.
class ProgressDisplay {
 public:
  /// `samples_at_start` came from a checkpoint, and are left out of the estimate of the time left.
  explicit ProgressDisplay(uint64_t samples_at_start = 0);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  void show(const Progress& progress);

  /// Shows any other work. `done` says how much is done, and the time left follows from the fractions of the whole that
  /// are done and that were skipped.
  void show(const std::string& done, double fraction, double skipped_fraction);

  /// Takes the bar off the terminal, so that a message can be printed.
  void erase() const;

 private:
  uint64_t samples_at_start_;
  bool is_terminal_;
  Stopwatch stopwatch_;
  double next_line_at_ = 1;  ///< In seconds.
};

}  // namespace twinray
