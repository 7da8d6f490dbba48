#pragma once

#include <stdexcept>

#define TWINRAY_PUBLIC __attribute__((visibility("default")))

namespace twinray::v1 {

/// The base of all of Twinray's errors. The message is one line that names the place and the cause.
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

/// Throws DeviceError on an x86-64 processor that lacks AVX2, FMA or BMI2. Making a Scene, a Mesh, a Renderer or a
/// Checkpoint checks this too, as does compare().
TWINRAY_PUBLIC void check_processor();

}  // namespace twinray::v1
