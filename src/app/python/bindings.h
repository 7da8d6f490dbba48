#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <twinray/twinray.h>

namespace twinray::python {

namespace nb = nanobind;
using namespace nb::literals;

/// Every call into the library lets go of the GIL. Even a quick one may wait for its turn behind a thread that needs
/// it.
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

auto unlocked(auto work) {
  const nb::gil_scoped_release release;
  return work();
}

void bind_scene(nb::module_& module);
void bind_renderer(nb::module_& module);

}  // namespace twinray::python
