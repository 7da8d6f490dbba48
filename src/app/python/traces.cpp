#include "app/python/arrays.h"

namespace twinray::python {
namespace {

/// Returns a getter that gives a vector member as a NumPy array.
template <typename Owner, size_t size>
auto array_member(std::array<float, size> Owner::* member) {
  return [member](const Owner& owner) { return to_numpy(owner.*member); };
}

constexpr const char* object_id_help = "The shape's number in the pass object_id.";
constexpr const char* node_help = "The names that lead to the shape's node, such as 'table/leg'.";

}  // namespace

void bind_traces(nb::module_& module) {
  nb::class_<Pick>(module, "Pick", "The surface that the camera sees at the centre of a pixel.")
      .def_ro("object_id", &Pick::object_id, object_id_help)
      .def_prop_ro("node", text_member(&Pick::node), node_help)
      .def_ro("distance", &Pick::distance, "From the camera, along the ray.")
      .def_prop_ro("position", array_member(&Pick::position), "In world space.")
      .def("__repr__", repr_with({"node", "object_id", "distance"}));

  nb::class_<SurfaceHit>(module, "SurfaceHit", "The surface at the end of one ray of a path.")
      .def_ro("object_id", &SurfaceHit::object_id, object_id_help)
      .def_prop_ro("node", text_member(&SurfaceHit::node), node_help)
      .def_ro("triangle", &SurfaceHit::triangle, "The index in the mesh, or None for an analytic shape.")
      .def_prop_ro("material", text_member(&SurfaceHit::material), "For a mix, the part that was chosen.")
      .def_prop_ro("position", array_member(&SurfaceHit::position))
      .def_prop_ro("normal", array_member(&SurfaceHit::normal), "The geometric normal, on the front side.")
      .def_prop_ro("uv", array_member(&SurfaceHit::uv))
      .def("__repr__", repr_with({"node", "triangle", "material"}));

  const auto light_node = [](const LightSample& light) {
    return light.node ? std::optional(text_from(*light.node)) : std::nullopt;
  };
  nb::class_<LightSample>(module, "LightSample", "The light that next-event estimation sampled at a bounce.")
      .def_ro("kind", &LightSample::kind, "triangle, sphere, disk, cylinder, point, spot, sun or environment.")
      .def_ro("object_id", &LightSample::object_id, "The emitting shape, if the light is one.")
      .def_prop_ro("node", light_node, node_help)
      .def_ro("triangle", &LightSample::triangle)
      .def_ro("pdf", &LightSample::pdf)
      .def_prop_ro("origin", array_member(&LightSample::origin), "Where the shadow ray starts.")
      .def_prop_ro("direction", array_member(&LightSample::direction),
                   "The shadow ray ends at origin + direction, unless the light is distant.")
      .def_ro("is_distant", &LightSample::is_distant)
      .def_prop_ro("radiance", array_member(&LightSample::radiance), "What it adds to the sample, unless blocked.")
      .def_ro("is_blocked", &LightSample::is_blocked)
      .def("__repr__", repr_with({"kind", "is_blocked"}));

  nb::class_<Bounce>(module, "Bounce", "One ray of a path, and what happened at its end.")
      .def_ro("event", &Bounce::event, "reflected, transmitted, scattered, escaped, absorbed, limit or unknown.")
      .def_prop_ro("origin", array_member(&Bounce::origin))
      .def_prop_ro("direction", array_member(&Bounce::direction))
      .def_ro("pdf", &Bounce::pdf, "The direction's density per solid angle; infinite from a camera or a mirror.")
      .def_prop_ro("throughput", array_member(&Bounce::throughput), "The path's weight as the ray set out.")
      .def_ro("distance", &Bounce::distance, "It is infinite if the ray escaped.")
      .def_ro("surface", &Bounce::surface, "The surface that the ray hit, or None.")
      .def_prop_ro("emitted", array_member(&Bounce::emitted), "What the emission at the ray's end adds to the sample.")
      .def_ro("light", &Bounce::light, "The light that was sampled, or None if it could add nothing.")
      .def_prop_ro("radiance", array_member(&Bounce::radiance), "The sample's value so far.")
      .def("__repr__", repr_with({"event", "distance", "surface"}));

  nb::class_<PathTrace>(module, "PathTrace", "One sample of a pixel. str() gives what `render trace` prints for it.")
      .def_ro("sample", &PathTrace::sample, "The sample's index.")
      .def_prop_ro("radiance", array_member(&PathTrace::radiance), "The sample's value.")
      .def_ro("bounces", &PathTrace::bounces)
      .def_ro("has_lost_roulette", &PathTrace::has_lost_roulette, "Whether Russian roulette ended the path.")
      .def_ro("fault", &PathTrace::fault, "The error that cut the path short, or None.")
      .def("__str__", text_member(&PathTrace::text))
      .def("__repr__", repr_with({"sample", "radiance"}));

  nb::class_<Divergence>(module, "Divergence", "The first value on which the CPU and a renderer's device disagree.")
      .def_ro("sample", &Divergence::sample)
      .def_ro("bounce", &Divergence::bounce)
      .def_ro("stage", &Divergence::stage, "The stage that computed the value, such as 'shading'.")
      .def_ro("value", &Divergence::value, "The value's name, such as 'throughput.g'.")
      .def_ro("on_cpu", &Divergence::on_cpu)
      .def_ro("on_device", &Divergence::on_device)
      .def("__repr__", repr_with({"sample", "bounce", "stage", "value", "on_cpu", "on_device"}));
}

}  // namespace twinray::python
