#include <algorithm>
#include "app/python/arrays.h"

namespace twinray::python {
namespace {

constexpr std::array<std::string_view, 4> projection_names{"perspective", "orthographic", "fisheye", "equirectangular"};

Calibration calibration_from(const ArrayLike& intrinsics, const ArrayLike& camera_to_world, bool is_orthographic,
                             std::string_view projection, const std::optional<ArrayLike>& distortion) {
  const Rows<double> rows = rows_from<double>(intrinsics, "intrinsics", 3, 3);
  const double* k = rows.data();
  if (k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
    throw InputError("intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]");
  const auto index = std::ranges::find(projection_names, projection) - projection_names.begin();
  if (index == std::ssize(projection_names) || (is_orthographic && index > 1))
    throw InputError("projection must be perspective, orthographic, fisheye or equirectangular");
  const Projection kind = is_orthographic ? Projection::orthographic : static_cast<Projection>(index);
  Calibration calibration{
      k[0], k[4], k[2], k[5], matrix_from(camera_to_world, "camera_to_world"), kind == Projection::orthographic, kind};
  if (!distortion) return calibration;

  // OpenCV gives its coefficients as a row or a column, and pads them with zeros.
  const Rows<double> column = rows_from<double>(as_column(*distortion), "distortion", 1);
  const std::span given(column.data(), column.size());
  const size_t count = std::min(given.size(), calibration.distortion.size());
  if (count < 4 || std::ranges::any_of(given.subspan(count), [](double value) { return value != 0; }))
    throw InputError("distortion must be OpenCV's k1, k2, p1, p2 and optionally k3, or a fisheye's k1 to k4");
  std::ranges::copy(given.first(count), calibration.distortion.begin());
  return calibration;
}

auto distortion_of(const Calibration& calibration) {
  std::array values = calibration.distortion;
  const size_t count = values.size() - (calibration.projection == Projection::fisheye && values.back() == 0 ? 1 : 0);
  return nb::ndarray<nb::numpy, double, nb::ndim<1>>(values.data(), {count}).cast();
}

/// Marks a copy as read-only, so that an assignment to it fails and is not silently lost.
auto read_only(auto array) {
  array.attr("setflags")("write"_a = false);
  return array;
}

nb::tuple arguments_of(const nb::handle& calibration) {
  return nb::make_tuple(calibration.attr("intrinsics").attr("tolist")(),
                        calibration.attr("camera_to_world").attr("tolist")(), calibration.attr("is_orthographic"),
                        calibration.attr("projection"), calibration.attr("distortion").attr("tolist")());
}

}  // namespace

void bind_calibration(nb::module_& module) {
  nb::class_<Calibration>(
      module, "Calibration",
      "A camera in OpenCV's terms: X right, Y down and Z ahead, with 0, 0 at the centre of the first pixel.")
      .def(nb::new_(&calibration_from), "intrinsics"_a, "camera_to_world"_a, "is_orthographic"_a = false,
           "projection"_a = "perspective", "distortion"_a = nb::none(),
           "From the 3x3 matrix K and a 4x4 pose. An orthographic camera's fx and fy are pixels per metre.\n\n"
           "The projection may also be fisheye or equirectangular, whose fx and fy are pixels per radian.\n"
           "distortion is OpenCV's k1, k2, p1, p2 and k3, or for a fisheye its k1 to k4.")
      .def_prop_ro("projection",
                   [](const Calibration& it) { return projection_names.at(static_cast<size_t>(it.projection)); })
      .def_prop_ro("distortion", [](const Calibration& it) { return read_only(distortion_of(it)); })
      .def_prop_ro("intrinsics",
                   [](const Calibration& it) {
                     return read_only(to_numpy<3, 3>({{{it.fx, 0, it.cx}, {0, it.fy, it.cy}, {0, 0, 1}}}));
                   })
      .def_prop_ro("camera_to_world", [](const Calibration& it) { return read_only(to_numpy(it.camera_to_world)); })
      .def_ro("is_orthographic", &Calibration::is_orthographic)
      .def("__reduce__", [](const nb::handle& self) { return nb::make_tuple(self.type(), arguments_of(self)); })
      .def("__repr__",
           [](const nb::handle& self) { return nb::str("twinray.Calibration{}").format(arguments_of(self)); });
}

}  // namespace twinray::python
