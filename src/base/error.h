#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "base/printable.h"

namespace twinray {

/// A failure that the user can act on. The message is one line that names the place and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad argument, scene or file.
class InputError : public Error {
 public:
  explicit InputError(std::string_view message) : Error(printable(message)) {}
};

/// The device is missing, out of memory or has failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A kernel has failed on one sample, which can be traced again on its own.
class SampleError : public DeviceError {
 public:
  struct Sample {
    std::uint32_t x, y, index;
  };

  SampleError(const std::string& message, Sample failed) : DeviceError(message), sample(failed) {}

  Sample sample;
};

/// A file could not be written.
class OutputError : public Error {
 public:
  explicit OutputError(std::string_view message) : Error(printable(message)) {}
};

/// Runs `action` and returns its result. If it throws an InputError, the error is rethrown with "where: " in front of
/// its message, so that the message names the file or entry at fault.
template <typename Action>
auto with_error_context(const std::string& where, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(where + ": " + error.what());
  }
}

}  // namespace twinray
