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

#include "app/python/daemons.h"

namespace twinray::python {

namespace nb = nanobind;
using nb::literals::operator""_a;

/// Every call into the library lets go of the GIL. Even a quick one may wait for its turn behind a thread that needs
/// it.
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

auto unlocked(const auto& work) {
  const nb::gil_scoped_release release;
  return work();
}

/// A name from a file may be any bytes, which Python holds as it holds such paths.
inline nb::str text_from(std::string_view bytes) {
  return nb::borrow<nb::str>(nb::bytes(bytes.data(), bytes.size()).attr("decode")("utf-8", "surrogateescape"));
}

inline std::string bytes_from(const nb::str& text) {
  const auto bytes = nb::borrow<nb::bytes>(text.attr("encode")("utf-8", "surrogateescape"));
  return {bytes.c_str(), bytes.size()};
}

inline void warn(const nb::handle& text) {
  outliving_python([&] { nb::module_::import_("warnings").attr("warn")(text); });
}

void bind_values(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_renderer(nb::module_& module);

}  // namespace twinray::python
