#include <algorithm>
#include <limits>

#include "app/python/images.h"

namespace twinray::python {
namespace {

using Devices = std::variant<std::string, std::vector<std::string>>;
using ProgressCallback = nb::typed<nb::callable, std::optional<bool>(double)>;
using CropArgument = std::optional<std::tuple<int64_t, int64_t, int64_t, int64_t>>;

/// Python's range. The name is the one that the stubs show.
class Range : public nb::object {
  NB_OBJECT_DEFAULT(Range, object, "range", is_range)

 private:
  static bool is_range(PyObject* value) { return PyRange_Check(value); }
};

using SamplesArgument = std::optional<std::variant<Range, std::pair<int64_t, int64_t>>>;

uint32_t to_unsigned(int64_t number, const char* name) {
  if (number < 0 || number > std::numeric_limits<uint32_t>::max())
    throw InputError(std::string(name) + " must be from 0 to 2^32 - 1, not " + std::to_string(number));
  return static_cast<uint32_t>(number);
}

std::string device_list(const Devices& devices) {
  if (const auto* text = std::get_if<std::string>(&devices)) return *text;
  std::string list;
  for (const std::string& name : std::get<1>(devices)) list.append(list.empty() ? "" : ",").append(name);
  return list;
}

std::optional<SampleRange> to_sample_range(const SamplesArgument& samples) {
  if (!samples) return std::nullopt;
  std::pair<int64_t, int64_t> ends;
  if (const auto* range = std::get_if<Range>(&*samples)) {
    if (!range->attr("step").equal(nb::int_(1)) || !nb::try_cast(range->attr("start"), ends.first) ||
        !nb::try_cast(range->attr("stop"), ends.second))
      throw InputError("a range of samples must have a step of 1, and lie from 0 to 2^32 - 1");
  } else {
    ends = std::get<1>(*samples);
  }
  return SampleRange{to_unsigned(ends.first, "samples"), to_unsigned(ends.second, "samples")};
}

UpdateOptions to_update_options(float noise_threshold, const CropArgument& crop, const SamplesArgument& samples) {
  UpdateOptions options{.noise_threshold = noise_threshold, .samples = to_sample_range(samples)};
  if (crop) options.crop = std::apply([](auto... numbers) { return Crop{to_unsigned(numbers, "crop")...}; }, *crop);
  return options;
}

uint64_t update(Renderer& renderer, const Scene& scene, float noise_threshold, const CropArgument& crop,
                const SamplesArgument& samples) {
  const UpdateOptions options = to_update_options(noise_threshold, crop, samples);
  return without_gil([&] { return renderer.update(scene, options); });
}

bool render(Renderer& renderer, const Scene* scene, float noise_threshold, const CropArgument& crop,
            const SamplesArgument& samples, const std::optional<Path>& checkpoint, double checkpoint_interval,
            std::optional<double> time_limit, const std::optional<ProgressCallback>& progress) {
  if (scene != nullptr) {
    update(renderer, *scene, noise_threshold, crop, samples);
  } else if (noise_threshold != 0 || crop || samples) {
    throw InputError("a noise threshold, a crop or a range of samples must come with the scene");
  }
  const auto keep_going = [&](double fraction) {
    const GilAcquire acquire;
    return park_on_shutdown([&] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const nb::object answer = progress ? (*progress)(fraction) : nb::none();
      return answer.is_none() || static_cast<bool>(nb::bool_(nb::handle(answer)));
    });
  };
  bool is_complete = false;
  warn_of_new(renderer,
              [&] { is_complete = renderer.render({checkpoint, checkpoint_interval, time_limit}, keep_going); });
  return is_complete;
}

void bind_progress(nb::module_& module) {
  nb::class_<Progress>(module, "Progress", "How far a render has come, as a snapshot.")
      .def_ro("spp", &Progress::spp, "The samples that every pixel has, unless adaptive sampling has stopped it.")
      .def_ro("samples", &Progress::samples, "The samples so far, over all pixels.")
      .def_ro("total_samples", &Progress::total_samples, "The samples of the finished image.")
      .def_prop_ro("fraction", &Progress::fraction, "The fraction that is done, from 0 to 1.")
      .def_prop_ro("is_complete", &Progress::is_complete)
      .def_ro("rays", &Progress::rays, "The rays that this renderer has traced.")
      .def_ro("seconds", &Progress::seconds, "The time that this renderer has spent tracing.")
      .def_ro("nan_samples", &Progress::nan_samples, "Samples that came out as NaN, and counted as black.")
      .def_ro("saturated_samples", &Progress::saturated_samples, "Samples that were too bright for the film.")
      .def_ro("peak_gpu_memory", &Progress::peak_gpu_memory, "The most bytes allocated on the first device's GPU.")
      .def("__repr__", repr_with({"spp", "samples", "total_samples"}));
}

void bind_devices(nb::class_<Renderer>& type) {
  const auto start = [](Renderer* self, const Devices& devices, uint32_t threads, uint32_t gpu, uint64_t gpu_memory) {
    Renderer renderer = without_gil([&] { return Renderer(device_list(devices), {threads, gpu, gpu_memory}); });
    warn_of_each(renderer.warnings());
    new (self) Renderer(std::move(renderer));
  };
  const auto switch_device = [](Renderer& renderer, const Devices& devices) {
    warn_of_new(renderer, [&] { renderer.switch_device(device_list(devices)); });
  };
  const auto device = [](const Renderer& renderer) {
    return without_gil([&] { return renderer.device(); }) == Device::gpu ? "gpu" : "cpu";
  };
  type.def("__init__", start, "device"_a = "auto", nb::kw_only(), "threads"_a = 0, "gpu"_a = 0, "gpu_memory"_a = 0,
           "The device is cpu, gpu, or auto for the GPU if it is usable. Several share the work: a list such as\n"
           "['gpu0', 'gpu1', 'cpu'], gpus for every GPU, or all. gpu is CUDA's index of the device that gpu and auto\n"
           "mean, and gpu_memory is a cap in bytes for each GPU.")
      .def("switch_device", switch_device, "device"_a,
           "Moves the scene and the samples so far to other devices, named as for the constructor.")
      .def_prop_ro("device", device, "The kind of the first device: cpu or gpu.")
      .def_prop_ro(
          "device_name", [](const Renderer& renderer) { return without_gil([&] { return renderer.device_name(); }); },
          "Such as 'NVIDIA H100 80GB HBM3' or '16 threads'. Several are joined by ' + '.")
      .def("__repr__",
           [](const nb::handle& self) { return nb::str("<twinray.Renderer on the {}>").format(self.attr("device")); });
}

void bind_rendering(nb::class_<Renderer>& type) {
  const auto save_checkpoint = [](Renderer& renderer, const Path& path, bool passes, bool overwrite) {
    renderer.save_checkpoint(path, {passes, overwrite});
  };
  const auto load_checkpoint = [](Renderer& renderer, const Path& path) {
    warn_of_new(renderer, [&] { renderer.load_checkpoint(path); });
  };
  type.def("update", &update, "scene"_a, nb::kw_only(), "noise_threshold"_a = 0.0, "crop"_a = nb::none(),
           "samples"_a = nb::none(),
           "Uploads what has changed, and returns the bytes sent to a GPU. Samples that are still right are kept.\n\n"
           "With a noise_threshold, such as 0.05, pixels stop before the scene's spp as they converge.\n"
           "crop is (x, y, width, height) from the top left. samples is a range, or (begin, end), within the spp.")
      .def("render", &render, "scene"_a = nb::none(), nb::kw_only(), "noise_threshold"_a = 0.0, "crop"_a = nb::none(),
           "samples"_a = nb::none(), "checkpoint"_a = nb::none(),
           "checkpoint_interval"_a = RenderOptions().checkpoint_interval, "time_limit"_a = nb::none(),
           "progress"_a = nb::none(),
           "Does update() if there is a scene, and takes the samples that are missing. Returns whether it has all.\n\n"
           "checkpoint is an .exr file to continue from if it exists. The samples are saved to it every\n"
           "checkpoint_interval seconds, and however the call ends. time_limit is in seconds.\n"
           "progress gets the fraction done a few times a second, may read the image, and may return False to stop.\n"
           "After that, or Ctrl-C, another call goes on from there.")
      .def("restart", &Renderer::restart, WithoutGil(), "Discards the samples so far.")
      .def_prop_ro(
          "progress", [](const Renderer& renderer) { return without_gil([&] { return renderer.progress(); }); },
          "How far the render has come. Any thread may ask while it renders.")
      .def_prop_ro(
          "warnings",
          [](const Renderer& renderer) { return texts_from(without_gil([&] { return renderer.warnings(); })); },
          "Faulty samples, failed devices and trouble with checkpoints.")
      .def("save_checkpoint", save_checkpoint, "path"_a, nb::kw_only(), "passes"_a = true, "overwrite"_a = false,
           WithoutGil(),
           "Writes the exact sums of the samples to an .exr file, with the passes unless passes is False.\n\n"
           "Without overwrite, it replaces only a checkpoint of the same render whose samples it has too.")
      .def("load_checkpoint", load_checkpoint, "path"_a,
           "Takes the samples of a checkpoint in place of its own. Call update() first.\n\n"
           "Raises InputError unless it is of the same scene, settings, crop and noise threshold.");
}

void bind_inspection(nb::class_<Renderer>& type) {
  const auto read_on_device = [](const Renderer& renderer, std::string_view name, std::string_view denoiser) {
    return to_array<nb::array_api>(
        without_gil([&] { return renderer.read_on_device(pass_named(name), denoiser_named(denoiser)); }));
  };
  const auto pick = [](const Renderer& renderer, int64_t x, int64_t y) {
    return renderer.pick(to_unsigned(x, "x"), to_unsigned(y, "y"));
  };
  const auto trace = [](const Renderer& renderer, int64_t x, int64_t y, const SamplesArgument& samples) {
    const std::optional<SampleRange> range = to_sample_range(samples);
    return without_gil([&] { return renderer.trace(to_unsigned(x, "x"), to_unsigned(y, "y"), range); });
  };
  const auto find_divergence = [](const Renderer& renderer, int64_t x, int64_t y) {
    return renderer.find_divergence(to_unsigned(x, "x"), to_unsigned(y, "y"));
  };
  type.def("read_on_device", read_on_device, "name"_a = "color", nb::kw_only(), "denoiser"_a = "builtin",
           nb::sig("def read_on_device(self, name: str = 'color', *, denoiser: str = 'builtin') -> typing.Any"),
           "As read(), but in the memory of the first device, for torch.from_dlpack() and its like.")
      .def("pick", pick, "x"_a, "y"_a, WithoutGil(),
           "The surface that the camera sees at the centre of the pixel in column x and row y, or None.\n\n"
           "Pixels count from the top left of the whole image, whatever the crop. It needs no samples.")
      .def("trace", trace, "x"_a, "y"_a, nb::kw_only(), "samples"_a = nb::none(),
           "Traces samples of a pixel again, and returns their paths bounce by bounce. The image stays as it is.\n\n"
           "samples is a range, or (begin, end), of at most 4096; by default it is as many as there are.")
      .def("find_divergence", find_divergence, "x"_a, "y"_a, WithoutGil(),
           "The first value among a pixel's paths on which the CPU and this renderer's device differ, or None.");
}

}  // namespace

void bind_renderer(nb::module_& module) {
  bind_progress(module);
  nb::class_<Renderer> type(module, "Renderer",
                            "One or more devices, with a scene uploaded to them and the samples so far.");
  bind_devices(type);
  bind_rendering(type);
  bind_views(type);
  bind_image_methods(type);
  bind_inspection(type);
}

}  // namespace twinray::python
