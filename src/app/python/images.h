#pragma once

#include <algorithm>

#include "app/python/arrays.h"

namespace twinray::python {

inline Denoiser denoiser_named(std::string_view name) {
  if (name == "builtin") return Denoiser::builtin;
  if (name == "oidn") return Denoiser::oidn;
  throw InputError("unknown denoiser \"" + std::string(name) + "\"; there are builtin, oidn");
}

/// Binds the methods that give images, which Renderer and Checkpoint both have.
template <typename Source>
void bind_image_methods(nb::class_<Source>& type) {
  const auto read = [](const Source& source, std::string_view name, std::string_view denoiser) {
    return to_array<nb::numpy>(without_gil([&] { return source.read(pass_named(name), denoiser_named(denoiser)); }));
  };
  const auto picture = [](const Source& source, std::string_view name, std::string_view denoiser) {
    return to_array(without_gil([&] { return source.picture(pass_named(name), denoiser_named(denoiser)); }));
  };
  const auto save = [](const Source& source, const Path& path, std::string_view name,
                       const std::vector<std::string>& layer_names, std::string_view denoiser) {
    std::vector<Pass> layers(layer_names.size());
    std::ranges::transform(layer_names, layers.begin(), pass_named);
    source.save(path, pass_named(name), layers, denoiser_named(denoiser));
  };
  type.def("read", read, "name"_a = "color", nb::kw_only(), "denoiser"_a = "builtin",
           nb::sig("def read(self, name: str = 'color', *, denoiser: str = 'builtin') -> "
                   "numpy.typing.NDArray[typing.Any]"),
           "A copy of color, denoised or a pass, as (height, width) or (height, width, channels).\n\n"
           "twinray.pass_names() lists the names. Ids and sample counts are int32, and the rest float32.\n"
           "The denoiser of the pass denoised is builtin, or oidn for Intel's Open Image Denoise.")
      .def("picture", picture, "name"_a = "color", nb::kw_only(), "denoiser"_a = "builtin",
           nb::sig("def picture(self, name: str = 'color', *, denoiser: str = 'builtin') -> "
                   "numpy.typing.NDArray[numpy.uint8]"),
           "color or denoised as a .png holds it: RGB through the scene's display, or RGBA if it is transparent.")
      .def("save", save, "path"_a, "name"_a = "color", nb::kw_only(), "layers"_a = nb::tuple(),
           "denoiser"_a = "builtin", WithoutGil(),
           "Writes a .png, .jpg, .tif, .exr, .pfm or .hdr file. An .exr can hold further passes as layers.")
      .def("image_hash", &Source::image_hash, WithoutGil(),
           "The hash of the colour that `render --stats` gives as image_hash.");
}

}  // namespace twinray::python
