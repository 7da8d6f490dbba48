#include "app/python/images.h"

namespace twinray::python {
namespace {

Checkpoint with_warnings(const auto& read) {
  const Checkpoint checkpoint = without_gil(read);
  warn_of_each(checkpoint.warnings());
  return checkpoint;
}

Checkpoint load_checkpoint(const Path& path) {
  return with_warnings([&] { return Checkpoint::load(path); });
}

Checkpoint merge(const nb::typed<nb::iterable, Path>& paths, bool allow_partial, std::optional<float> exposure,
                 const std::optional<std::string>& tone_curve, std::optional<float> gamma) {
  std::vector<Path> files;
  const bool is_one_path = nb::isinstance<nb::str>(paths) || nb::isinstance<nb::bytes>(paths);
  if (is_one_path || !nb::try_cast(park_on_shutdown([&] { return nb::list(nb::handle(paths)); }), files))
    throw nb::type_error("merge() takes an iterable of paths");
  return with_warnings([&] { return Checkpoint::merge(files, {allow_partial, exposure, tone_curve, gamma}); });
}

}  // namespace

void bind_checkpoint(nb::module_& module) {
  const auto crop = [](const Checkpoint& checkpoint) {
    const auto [x, y, width, height] = checkpoint.crop();
    return std::tuple(x, y, width, height);
  };
  const auto first_missing = [](const Checkpoint& checkpoint) {
    const std::optional<SampleRange> missing = checkpoint.first_missing();
    return missing ? std::optional(std::pair(missing->begin, missing->end)) : std::nullopt;
  };
  nb::class_<Checkpoint> type(module, "Checkpoint",
                              "The samples of a checkpoint file, or the sum of several. It needs no scene.");
  type.def_static("load", &load_checkpoint, "path"_a, "Reads one file, whether or not its render was finished.")
      .def_static("merge", &merge, "paths"_a, nb::kw_only(), "allow_partial"_a = false, "exposure"_a = nb::none(),
                  "tone_curve"_a = nb::none(), "gamma"_a = nb::none(),
                  "Adds up the parts of a render, in any order, to the bits of an unbroken one.\n\n"
                  "Raises InputError if they overlap, are of different renders or, without allow_partial, leave\n"
                  "samples missing. exposure, tone_curve and gamma replace the display settings that they hold.")
      .def_prop_ro("crop", crop, "The pixels that it covers, as (x, y, width, height).")
      .def_prop_ro("spp", &Checkpoint::spp, "The samples that every pixel has, unless adaptive sampling stopped it.")
      .def_prop_ro("wanted_spp", &Checkpoint::wanted_spp, "The samples that the finished render has.")
      .def_prop_ro("first_missing", first_missing, "The first samples that are missing, as (begin, end), or None.")
      .def("save_checkpoint", &Checkpoint::save_checkpoint, "path"_a, nb::kw_only(), "overwrite"_a = false,
           WithoutGil(),
           "Writes the sum as a checkpoint, from which a render can fill the gaps.\n\n"
           "Without overwrite, it replaces only a checkpoint of the same render whose samples it has too.")
      .def("__repr__", repr_with({"crop", "spp", "wanted_spp"}));
  bind_image_methods(type);
}

}  // namespace twinray::python
