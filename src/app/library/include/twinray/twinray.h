#pragma once

// Twinray's C++ API. Include this header, and link twinray::twinray.
//
// Functions throw the errors of error.h. Any thread may call any of them; calls on one object take turns.

#include <twinray/error.h>
#include <twinray/renderer.h>
#include <twinray/scene.h>

namespace twinray {

// Not an inline namespace, since the library has types of the same names inside it.
using namespace v1;  // NOLINT(google-build-using-namespace)

}  // namespace twinray
