#pragma once

#include <stdexcept>

namespace twinray {

/// A failure that the user can act on. The message is one line that names the place and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad argument, scene or file.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The device is missing, out of memory or has failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A file could not be written.
class OutputError : public Error {
 public:
  using Error::Error;
};

}  // namespace twinray
