// The Renderer's methods for many views and many rays.

#include "app/python/arrays.h"

namespace twinray::python {
namespace {

using Arrays = nb::typed<nb::dict, nb::str, nb::any>;

std::vector<uint32_t> seeds_from(const std::optional<ArrayLike>& seeds) {
  if (!seeds) return {};
  const Rows<uint32_t> column = rows_from<uint32_t>(as_column(*seeds), "seeds", 1);
  return {column.data(), column.data() + column.size()};
}

Arrays render_views(Renderer& renderer, const Scene& scene, const std::vector<Calibration>& calibrations,
                    const std::vector<std::string>& names, const std::optional<ArrayLike>& seeds, bool on_device,
                    float noise_threshold) {
  ViewOptions options{std::vector<Pass>(names.size()), seeds_from(seeds), on_device, noise_threshold};
  std::ranges::transform(names, options.passes.begin(), pass_named);
  const auto check_signals = [] {
    const GilAcquire acquire;
    park_on_shutdown([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
  };
  std::vector<Image> images;
  warn_of_new(renderer, [&] { images = renderer.render_views(scene, calibrations, options, check_signals); });

  nb::dict arrays;
  for (size_t index = 0; index < names.size(); ++index) {
    arrays[names[index].c_str()] = on_device ? nb::cast(to_array<nb::array_api>(images[index], true))
                                             : nb::cast(to_array<nb::numpy>(images[index], true));
  }
  return arrays;
}

template <typename Number>
nb::ndarray<nb::numpy, Number> moved_to_numpy(std::vector<Number> numbers, std::initializer_list<size_t> shape) {
  numbers.reserve(1);  // An empty array needs an address too.
  Number* const first = numbers.data();
  return {first, shape, owner_of(std::move(numbers))};
}

Arrays intersect(Renderer& renderer, const Scene& scene, const ArrayLike& origins, const ArrayLike& directions) {
  const Rows<float> towards = rows_from<float>(directions, "directions", 3);
  const size_t count = towards.shape(0);
  const bool is_shared = nb::cast<size_t>(call_numpy("ndim", origins)) == 1;
  const Rows<float> starts = rows_from<float>(
      is_shared ? call_numpy("tile", origins, nb::make_tuple(count, 1)) : nb::object(origins), "origins", 3, count);
  Hits hits = without_gil(
      [&] { return renderer.intersect(scene, {starts.data(), starts.size()}, {towards.data(), towards.size()}); });

  nb::dict arrays;
  arrays["distance"] = moved_to_numpy(std::move(hits.distances), {count});
  arrays["normal"] = moved_to_numpy(std::move(hits.normals), {count, 3});
  arrays["object_id"] = moved_to_numpy(std::move(hits.object_ids), {count});
  return arrays;
}

}  // namespace

void bind_views(nb::class_<Renderer>& type) {
  type.def("render_views", &render_views, "scene"_a, "calibrations"_a, "passes"_a = nb::make_tuple("color"),
           nb::kw_only(), "seeds"_a = nb::none(), "on_device"_a = false, "noise_threshold"_a = 0.0,
           "Renders the scene through many cameras. Returns an array of (views, height, width[, channels]) for each "
           "pass.\n\n"
           "Each view has the bits that it has alone. seeds gives each its own noise; without them all have the "
           "scene's seed.\n"
           "With on_device the arrays are as from read_on_device(). Afterwards the renderer has no scene until an "
           "update().")
      .def("intersect", &intersect, "scene"_a, "origins"_a, "directions"_a,
           "Does update(), and casts a ray for each row. The rays may share one origin.\n\n"
           "Returns the arrays distance, normal and object_id. A miss has the id 0 and an infinite distance.");
}

}  // namespace twinray::python
