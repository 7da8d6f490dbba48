#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <twinray/twinray.h>
#include <algorithm>

#include "app/python/gil.h"
#include "app/python/path_caster.h"

namespace twinray::python {

namespace nb = nanobind;
using nb::literals::operator""_a;

using Path = std::filesystem::path;

/// Decodes a name from a file, which may be any bytes, as Python decodes file names.
inline nb::str text_from(std::string_view bytes) {
  return nb::borrow<nb::str>(nb::bytes(bytes.data(), bytes.size()).attr("decode")("utf-8", "surrogateescape"));
}

inline nb::typed<nb::list, nb::str> texts_from(const std::vector<std::string>& all_bytes) {
  nb::list texts;
  for (const std::string& bytes : all_bytes) texts.append(text_from(bytes));
  return texts;
}

inline std::string bytes_from(const nb::str& text) {
  const auto bytes = nb::borrow<nb::bytes>(text.attr("encode")("utf-8", "surrogateescape"));
  return {bytes.c_str(), bytes.size()};
}

inline void warn(const nb::handle& text) {
  park_on_shutdown([&] { nb::module_::import_("warnings").attr("warn")(text); });
}

inline void warn_of_each(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) warn(text_from(warning));
}

/// Does the work without the GIL, and gives Python the warnings that it has added to the renderer's.
void warn_of_new(const Renderer& renderer, const auto& work) {
  warn_of_each(without_gil([&] {
    const std::vector<std::string> before = renderer.warnings();
    work();
    std::vector<std::string> added = renderer.warnings();
    std::erase_if(added, [&](const std::string& warning) { return std::ranges::count(before, warning) > 0; });
    return added;
  }));
}

inline nb::bytes to_python_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

/// Returns a getter for a member that holds text from a file.
template <typename Owner>
auto text_member(std::string Owner::* member) {
  return [member](const Owner& owner) { return text_from(owner.*member); };
}

/// Returns a __repr__ that shows the attributes that have these names.
inline auto repr_with(std::vector<const char*> names) {
  return [names = std::move(names)](const nb::handle& self) {
    nb::list parts;
    for (const char* name : names) {
      const nb::object value = self.attr(name);
      parts.append(nb::str("{}={}").format(name, park_on_shutdown([&] { return nb::repr(value); })));
    }
    return nb::str("<twinray.{} {}>").format(self.type().attr("__name__"), nb::str(" ").attr("join")(parts));
  };
}

void bind_calibration(nb::module_& module);
void bind_assets(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_traces(nb::module_& module);
void bind_renderer(nb::module_& module);
void bind_views(nb::class_<Renderer>& type);
void bind_checkpoint(nb::module_& module);
void bind_compare(nb::module_& module);

}  // namespace twinray::python
