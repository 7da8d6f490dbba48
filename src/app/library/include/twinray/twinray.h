#pragma once

// Twinray's C++ API. Include this header, and link twinray::twinray.
//
// Functions throw the errors of error.h. Any thread may call any of them, and calls on one object take turns. The
// library never prints, installs no signal handlers and never ends the process.

#include <twinray/checkpoint.h>
#include <twinray/compare.h>
#include <twinray/error.h>
#include <twinray/image.h>
#include <twinray/renderer.h>
#include <twinray/scene.h>
#include <twinray/trace.h>

namespace twinray {

// v1 is not an inline namespace, since the library has types of the same names inside it.
using namespace v1;  // NOLINT(google-build-using-namespace)

}  // namespace twinray
