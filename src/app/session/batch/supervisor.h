#pragma once

#include "app/session/batch/options.h"
#include "app/session/batch/outcome.h"

namespace twinray {

/// The models of a batch, and who hears what becomes of them.
class BatchClient {
 public:
  BatchClient() = default;
  BatchClient(const BatchClient&) = delete;
  BatchClient& operator=(const BatchClient&) = delete;
  virtual ~BatchClient() = default;

  /// Returns the index of the next model, or nothing if there is none for now. Unless `is_idle`, it must not wait.
  virtual std::optional<uint64_t> next(bool is_idle) = 0;
  virtual const BatchModel& model(uint64_t index) const = 0;

  /// Returns whether to go on.
  virtual bool finished(uint64_t index, const Outcome& outcome, double seconds) = 0;

  /// `models_under_way` adds up the fractions that are done of the models which are not finished.
  virtual void show_progress(double models_under_way) = 0;
  virtual void say(const std::string& line) = 0;
  virtual void warn(const std::string& line) = 0;
};

/// Has a worker process for each device render the client's models, several at a time. When a worker crashes or hangs,
/// a new one tries each of its models alone, which tells whose fault it was. Throws DeviceError once no device is left.
void supervise(const BatchOptions& options, BatchClient& client);

}  // namespace twinray
