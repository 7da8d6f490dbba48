#pragma once

#include <stdexcept>

#define TWINRAY_PUBLIC __attribute__((visibility("default")))

namespace twinray::v1 {

/// The message is one line that names the place and the cause.
class TWINRAY_PUBLIC Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad argument, scene or file.
class TWINRAY_PUBLIC InputError : public Error {
 public:
  using Error::Error;
};

/// The device is missing, out of memory or has failed.
class TWINRAY_PUBLIC DeviceError : public Error {
 public:
  using Error::Error;
};

/// A file could not be written.
class TWINRAY_PUBLIC OutputError : public Error {
 public:
  using Error::Error;
};

}  // namespace twinray::v1
