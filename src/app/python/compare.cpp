#include <algorithm>

#include "app/python/arrays.h"

namespace twinray::python {
namespace {

using ImageArgument = std::variant<Path, ArrayLike>;
using Tolerance = std::optional<double>;

/// Takes an array of uint8 for a picture, and one of floats for linear values.
ImageSource to_image_source(const ImageArgument& argument, const std::string& name) {
  if (const auto* path = std::get_if<Path>(&argument)) return *path;
  const nb::object array = call_numpy("asarray", std::get<ArrayLike>(argument));
  const auto shape = nb::cast<std::vector<size_t>>(array.attr("shape"));
  constexpr size_t longest_side = 1 << 16;
  if (shape.size() < 2 || shape.size() > 3 || std::ranges::max(shape) > longest_side) {
    throw InputError(name + " must be a path, or have the shape (height, width) or (height, width, channels) with " +
                     "sides of at most 65536, not " + nb::repr(array.attr("shape")).c_str());
  }
  const auto height = static_cast<uint32_t>(shape[0]);
  const auto width = static_cast<uint32_t>(shape[1]);
  const auto channels = static_cast<uint32_t>(shape.size() == 3 ? shape[2] : 1);
  const auto type = park_on_shutdown([&] { return nb::cast<std::string>(array.attr("dtype").attr("name")); });
  if (type == "uint8") {
    const auto bytes = nb::cast<Contiguous<uint8_t>>(call_numpy("require", array, "uint8", "CA"));
    const std::span values(bytes.data(), bytes.size());
    return Picture{width, height, channels, {values.begin(), values.end()}};
  }
  if (!type.starts_with("float")) throw InputError(name + " must hold floats, or uint8 for a picture, not " + type);
  const auto floats = nb::cast<Contiguous<float>>(call_numpy("require", array, "float32", "CA"));
  Image image{.width = width, .height = height, .channels = channels};
  image.data = std::make_shared_for_overwrite<float[]>(image.size());
  std::ranges::copy(std::span(floats.data(), floats.size()), image.floats().begin());
  return image;
}

Comparison compare_arguments(const ImageArgument& reference, const ImageArgument& test, Tolerance max_pixels,
                             Tolerance max_abs, Tolerance max_rmse, Tolerance max_relative_mse, Tolerance min_psnr,
                             Tolerance min_ssim, Tolerance max_flip, bool noise, bool ldr, float exposure,
                             const std::string& tone_curve, std::optional<float> pixels_per_degree,
                             const std::optional<Path>& report, const std::optional<Path>& heat_map,
                             const std::optional<Path>& flip_map) {
  const ImageSource a = to_image_source(reference, "reference");
  const ImageSource b = to_image_source(test, "test");
  return without_gil([&] {
    return compare(a, b,
                   {max_pixels, max_abs, max_rmse, max_relative_mse, min_psnr, min_ssim, max_flip, noise, ldr, exposure,
                    tone_curve, pixels_per_degree, report, heat_map, flip_map});
  });
}

auto pixel_member(std::optional<std::array<uint32_t, 2>> Comparison::* member) {
  return [member](const Comparison& comparison) {
    const auto& pixel = comparison.*member;
    return pixel ? std::optional(std::pair((*pixel)[0], (*pixel)[1])) : std::nullopt;
  };
}

auto image_member(Image Comparison::* member) {
  return [member](const Comparison& comparison) { return to_array<nb::numpy>(comparison.*member); };
}

}  // namespace

void bind_compare(nb::module_& module) {
  nb::class_<Comparison>(module, "Comparison",
                         "How a test image differs from a reference. str() gives what `render diff` prints.")
      .def_ro("identical", &Comparison::identical, "Whether every bit is the same.")
      .def_ro("within_tolerance", &Comparison::within_tolerance,
              "Whether they are identical, or there are tolerances and they meet them all. bool() gives this too.")
      .def_ro("ldr", &Comparison::ldr, "Whether they were compared as pictures, from 0 to 1, and not as radiance.")
      .def_ro("differing_pixels", &Comparison::differing_pixels)
      .def_ro("unmeasurable_pixels", &Comparison::unmeasurable_pixels,
              "Those with a NaN, or with an infinity in one image alone.")
      .def_prop_ro("first_at", pixel_member(&Comparison::first_at), "The (x, y) of the first pixel that differs.")
      .def_prop_ro("max_at", pixel_member(&Comparison::max_at), "The (x, y) of the largest error.")
      .def_ro("max_abs", &Comparison::max_abs)
      .def_ro("rmse", &Comparison::rmse)
      .def_ro("relative_mse", &Comparison::relative_mse)
      .def_ro("psnr", &Comparison::psnr, "In decibels, for a peak of 1.")
      .def_ro("ssim", &Comparison::ssim)
      .def_ro("flip", &Comparison::flip)
      .def_ro("within_noise", &Comparison::within_noise, "The verdict of the test that noise=True asks for.")
      .def_prop_ro("abs_errors", image_member(&Comparison::abs_errors), nb::rv_policy::reference,
                   nb::sig("def abs_errors(self) -> numpy.typing.NDArray[numpy.float32]"),
                   "The largest error among each pixel's channels.")
      .def_prop_ro("flip_errors", image_member(&Comparison::flip_errors), nb::rv_policy::reference,
                   nb::sig("def flip_errors(self) -> numpy.typing.NDArray[numpy.float32]"), "FLIP at each pixel.")
      .def("__bool__", [](const Comparison& comparison) { return comparison.within_tolerance; })
      .def("__str__", text_member(&Comparison::text))
      .def("__repr__", repr_with({"within_tolerance", "differing_pixels", "rmse", "flip"}));

  module.def("compare", &compare_arguments, "reference"_a, "test"_a, nb::kw_only(), "max_pixels"_a = nb::none(),
             "max_abs"_a = nb::none(), "max_rmse"_a = nb::none(), "max_relative_mse"_a = nb::none(),
             "min_psnr"_a = nb::none(), "min_ssim"_a = nb::none(), "max_flip"_a = nb::none(), "noise"_a = false,
             "ldr"_a = false, "exposure"_a = 0.0, "tone_curve"_a = "srgb", "pixels_per_degree"_a = nb::none(),
             "report"_a = nb::none(), "heat_map"_a = nb::none(), "flip_map"_a = nb::none(),
             "Compares two images, as `render diff` does with the flags of these names.\n\n"
             "Each is a path, an array of linear floats, or a uint8 picture, with 1, 3 or 4 channels.\n"
             "Without a tolerance or noise=True, only identical images are within tolerance.");
}

}  // namespace twinray::python
