#include <algorithm>

#include "app/python/arrays.h"

namespace twinray::python {
namespace {

// In the order of the enumerations.
constexpr std::array device_names{"auto", "cpu", "gpu"};
constexpr std::array pass_names{"color",    "denoised", "alpha",     "albedo",      "normal",   "depth",
                                "position", "uv",       "object_id", "material_id", "variance", "samples"};
static_assert(pass_names.size() == static_cast<size_t>(Pass::samples) + 1);

template <typename Enum>
Enum named(std::string_view name, const char* kind, const auto& names) {
  if (const auto found = std::ranges::find(names, name); found != names.end())
    return static_cast<Enum>(found - names.begin());
  std::string message = "unknown " + std::string(kind) + " \"" + std::string(name) + "\"; there are";
  for (const char* known : names) message.append(known == names.front() ? " " : ", ").append(known);
  throw InputError(message);
}

Pass pass_named(std::string_view name) { return named<Pass>(name, "pass", pass_names); }

using Progress = nb::typed<nb::callable, std::optional<bool>(double)>;

bool render(Renderer& renderer, const Scene* scene, float noise_threshold, const std::optional<Progress>& progress) {
  if (scene == nullptr && noise_threshold != 0) throw InputError("a noise threshold must come with the scene");
  const auto keep_going = [&](double fraction) {
    const nb::gil_scoped_acquire acquire;
    return outliving_python([&] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const nb::object answer = progress ? (*progress)(fraction) : nb::none();
      return answer.is_none() || static_cast<bool>(nb::bool_(nb::handle(answer)));
    });
  };
  const bool is_complete = unlocked([&] {
    if (scene != nullptr) renderer.update(*scene, {noise_threshold});
    return renderer.render(keep_going);
  });
  for (const std::string& warning : unlocked([&] { return renderer.warnings(); })) warn(text_from(warning));
  return is_complete;
}

void save(const Renderer& renderer, const std::filesystem::path& path, std::string_view name,
          const std::vector<std::string>& aovs) {
  std::vector<Pass> passes(aovs.size());
  std::ranges::transform(aovs, passes.begin(), pass_named);
  renderer.save(path, pass_named(name), passes);
}

}  // namespace

void bind_renderer(nb::module_& module) {
  const auto start = [](Renderer* self, std::string_view device, uint32_t threads, uint32_t gpu, uint64_t gpu_memory) {
    new (self) Renderer(named<Device>(device, "device", device_names), {threads, gpu, gpu_memory});
  };
  const auto update = [](Renderer& renderer, const Scene& scene, float noise_threshold) {
    return renderer.update(scene, {noise_threshold});
  };
  const auto picture = [](const Renderer& renderer, std::string_view name) {
    return to_array(unlocked([&] { return renderer.picture(pass_named(name)); }));
  };
  const auto read = [](const Renderer& renderer, std::string_view name) {
    return to_array<nb::numpy>(unlocked([&] { return renderer.read(pass_named(name)); }));
  };
  const auto read_on_device = [](const Renderer& renderer, std::string_view name) {
    return to_array<nb::array_api>(unlocked([&] { return renderer.read_on_device(pass_named(name)); }));
  };
  nb::class_<Renderer>(module, "Renderer", "A device, with a scene uploaded to it and the samples so far.")
      .def("__init__", start, "device"_a = "auto", nb::kw_only(), "threads"_a = 0, "gpu"_a = 0, "gpu_memory"_a = 0,
           Unlocked(),
           "The device is cpu, gpu, or auto for the GPU if it is usable. gpu is CUDA's index, and gpu_memory a cap in "
           "bytes.")
      .def_prop_ro(
          "device", [](const Renderer& renderer) { return device_names.at(static_cast<size_t>(renderer.device())); },
          "cpu or gpu.")
      .def("__repr__",
           [](const nb::handle& self) { return nb::str("<twinray.Renderer on the {}>").format(self.attr("device")); })
      .def_prop_ro("device_name",
                   [](const Renderer& renderer) { return unlocked([&] { return renderer.device_name(); }); })
      .def("update", update, "scene"_a, nb::kw_only(), "noise_threshold"_a = 0.0, Unlocked(),
           "Uploads what has changed, and returns the bytes sent to a GPU. Samples that are still right are kept.\n\n"
           "With a noise_threshold, such as 0.05, pixels stop before the scene's spp as they become clean.")
      .def("render", &render, "scene"_a = nb::none(), nb::kw_only(), "noise_threshold"_a = 0.0,
           "progress"_a = nb::none(),
           "Updates to the scene, if there is one, and takes the samples that are missing. Returns whether it has "
           "all.\n\n"
           "progress gets the fraction done a few times a second, and may return False to stop. After that, or\n"
           "Ctrl-C, another call goes on from there.")
      .def("read", read, "name"_a = "color",
           nb::sig("def read(self, name: str = 'color') -> numpy.typing.NDArray[typing.Any]"),
           "A copy of color, denoised or a pass, as (height, width) or (height, width, channels).\n\n"
           "The passes are alpha, albedo, normal, depth, position, uv and variance, in float32, and object_id,\n"
           "material_id and samples, in int32.")
      .def("read_on_device", read_on_device, "name"_a = "color",
           nb::sig("def read_on_device(self, name: str = 'color') -> typing.Any"),
           "The same in the memory of the device that renders, for torch.from_dlpack() and its like.")
      .def("picture", picture, "name"_a = "color",
           nb::sig("def picture(self, name: str = 'color') -> numpy.typing.NDArray[numpy.uint8]"),
           "color or denoised as a .png holds it: RGB through the scene's display, or RGBA if it is transparent.")
      .def("save", &save, "path"_a, "name"_a = "color", nb::kw_only(), "layers"_a = nb::tuple(), Unlocked(),
           "Writes a .png, .jpg, .exr, .pfm or .hdr file. An .exr can hold further passes as layers.")
      .def("image_hash", &Renderer::image_hash, Unlocked(), "Of the colour: the image_hash of `render --stats`.");
}

}  // namespace twinray::python
