#pragma once

#include <nanobind/nanobind.h>

#include <filesystem>

#include "app/python/gil.h"

/// Converts a str, bytes or os.PathLike argument. It takes the place of nanobind's own caster because __fspath__() is
/// Python code, and so must run under park_on_shutdown().
template <>
struct nanobind::detail::type_caster<std::filesystem::path> {
  NB_TYPE_CASTER(std::filesystem::path, const_name("str | os.PathLike[str]"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    PyObject* encoded = nullptr;
    if (twinray::python::park_on_shutdown(
            [&] { return PyUnicode_FSConverter(source.ptr(), static_cast<void*>(&encoded)); }) == 0) {
      PyErr_Clear();
      return false;
    }
    value = steal<bytes>(encoded).c_str();
    return true;
  }
};
