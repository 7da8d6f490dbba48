#pragma once

#include "app/python/bindings.h"

// Conversions between the library's arrays and NumPy's.

namespace twinray::python {

/// Whatever NumPy can make an array of. The name is the one that the stubs show.
class ArrayLike : public nb::object {
  NB_OBJECT_DEFAULT(ArrayLike, object, "numpy.typing.ArrayLike", is_anything)

 private:
  static bool is_anything(PyObject* /*value*/) { return true; }
};

nb::object call_numpy(const char* function, const auto&... arguments) {
  return park_on_shutdown([&] { return nb::module_::import_("numpy").attr(function)(arguments...); });
}

inline nb::object as_column(const nb::handle& values) { return call_numpy("reshape", values, nb::make_tuple(-1, 1)); }

template <typename Number>
using Contiguous = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;

template <typename Number>
using Rows = nb::ndarray<const Number, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// Converts the values to a matrix. Throws InputError unless it has this many columns, and this many rows if those are
/// given.
template <typename Number>
Rows<Number> rows_from(const nb::handle& values, const char* name, size_t columns, std::optional<size_t> rows = {}) {
  const nb::object array = call_numpy("asarray", values);
  const auto shape = nb::cast<std::vector<size_t>>(array.attr("shape"));
  if (shape.size() != 2 || shape[1] != columns || shape[0] != rows.value_or(shape[0])) {
    throw InputError(std::string(name) + " must have the shape (" + (rows ? std::to_string(*rows) : "n") + ", " +
                     std::to_string(columns) + "), not " + nb::repr(array.attr("shape")).c_str());
  }
  const char* type = std::is_integral_v<Number> ? "uint32" : (sizeof(Number) == 4 ? "float32" : "float64");
  const nb::object converted = call_numpy("require", array, type, "CA");
  if (std::is_integral_v<Number> && !nb::cast<bool>(call_numpy("array_equal", array, converted)))
    throw InputError(std::string(name) + " must be whole numbers from 0 to 2^32 - 1");
  return nb::cast<Rows<Number>>(converted);
}

inline Matrix matrix_from(const nb::handle& values, const char* name) {
  const Rows<double> rows = rows_from<double>(values, name, 4, 4);
  Matrix matrix;
  for (size_t index = 0; index < 16; ++index) matrix[index / 4][index % 4] = rows.data()[index];
  return matrix;
}

template <size_t rows, size_t columns>
auto to_numpy(std::array<std::array<double, columns>, rows> values) {
  return nb::ndarray<nb::numpy, double, nb::shape<rows, columns>>(values.data()).cast();
}

template <size_t size>
auto to_numpy(std::array<float, size> values) {
  return nb::ndarray<nb::numpy, float, nb::shape<size>>(values.data()).cast();
}

/// Returns a capsule that keeps the value alive for as long as an array needs its memory.
template <typename Value>
nb::capsule owner_of(Value value) {
  return {new Value(std::move(value)), [](void* held) noexcept { delete static_cast<Value*>(held); }};
}

inline nb::ndarray<nb::numpy, uint8_t> to_array(Picture picture) {
  uint8_t* const bytes = picture.bytes.data();
  return {bytes, {picture.height, picture.width, picture.channels}, owner_of(std::move(picture.bytes))};
}

/// Returns an array that shares the image's memory. It has no dimension for a single channel, and one for the views
/// only if that is asked for.
template <typename Framework>
nb::ndarray<Framework> to_array(const Image& image, bool has_views = false) {
  const std::array<size_t, 4> shape{image.views, image.height, image.width, image.channels};
  const size_t first = has_views ? 0 : 1;
  return {image.data.get(),
          (image.channels == 1 ? 3U : 4U) - first,
          &shape.at(first),
          owner_of(image.data),
          nullptr,
          image.holds_integers ? nb::dtype<int32_t>() : nb::dtype<float>(),
          image.gpu ? nb::device::cuda::value : nb::device::cpu::value,
          static_cast<int>(image.gpu.value_or(0))};
}

}  // namespace twinray::python
