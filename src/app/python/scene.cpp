#include "app/python/arrays.h"

namespace twinray::python {
namespace {

using Path = std::filesystem::path;
using Description = nb::typed<nb::dict, nb::str, nb::any>;

Mesh mesh_from(const ArrayLike& positions, const ArrayLike& indices, const std::optional<ArrayLike>& normals,
               const std::optional<ArrayLike>& uvs, const std::optional<ArrayLike>& colors) {
  std::vector<Rows<float>> held;
  const auto floats = [&](const std::optional<ArrayLike>& values, const char* name, size_t columns) {
    if (!values) return std::span<const float>();
    const Rows<float>& rows = held.emplace_back(rows_from<float>(*values, name, columns));
    return std::span(rows.data(), rows.size());
  };
  const Rows<uint32_t> triangles = rows_from<uint32_t>(indices, "indices", 3);
  const MeshArrays arrays{floats(positions, "positions", 3),
                          {triangles.data(), triangles.size()},
                          floats(normals, "normals", 3),
                          floats(uvs, "uvs", 2),
                          floats(colors, "colors", 3)};
  return unlocked([&] { return Mesh(arrays); });
}

/// A name from a file may be any bytes, which Python holds as it holds such paths.
nb::typed<nb::list, nb::str> names_from(const std::vector<std::string>& texts) {
  nb::list names;
  for (const std::string& text : texts)
    names.append(nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "surrogateescape"));
  return names;
}

template <auto list>
auto names_in(const Scene& scene) {
  return names_from(unlocked([&] { return (scene.*list)(); }));
}

void warn_of(const Scene& scene, size_t first) {
  const nb::list warnings = names_in<&Scene::warnings>(scene);
  for (size_t index = first; index < warnings.size(); ++index)
    nb::module_::import_("warnings").attr("warn")(warnings[index]);
}

void edit(Scene& scene, const Description& changes) {
  std::map<std::string, Mesh> meshes;
  const auto encode = [&](const nb::handle& value) -> nb::object {
    if (nb::isinstance<Mesh>(value)) {
      const std::string name = "mesh " + std::to_string(meshes.size());
      meshes.emplace(name, nb::cast<const Mesh&>(value));
      return nb::cast(name);
    }
    if (nb::hasattr(value, "tolist")) return value.attr("tolist")();
    if (nb::hasattr(value, "__fspath__")) return value.attr("__fspath__")();
    throw nb::type_error((std::string("a scene cannot hold a ") + nb::inst_name(value).c_str()).c_str());
  };
  const auto json = nb::cast<std::string>(nb::module_::import_("json").attr("dumps")(
      changes, "default"_a = nb::cpp_function(encode), "allow_nan"_a = false));
  const size_t earlier = unlocked([&] {
    const size_t count = scene.warnings().size();
    scene.edit(json, meshes);
    return count;
  });
  warn_of(scene, earlier);
}

Scene load(const Path& path, std::optional<Path> env, std::optional<double> time, std::optional<std::string> animation,
           std::optional<std::string> part, std::optional<std::string> variant,
           const std::optional<std::map<std::string, std::string>>& defines) {
  LoadOptions options{std::move(env), time, std::move(animation), std::move(part), std::move(variant)};
  if (defines) options.defines = *defines;
  const Scene scene = unlocked([&] { return Scene::load(path, options); });
  warn_of(scene, 0);
  return scene;
}

Calibration calibration_from(const ArrayLike& intrinsics, const ArrayLike& camera_to_world, bool is_orthographic) {
  const Rows<double> rows = rows_from<double>(intrinsics, "intrinsics", 3, 3);
  const double* k = rows.data();
  if (k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
    throw InputError("intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]");
  return {k[0], k[4], k[2], k[5], matrix_from(camera_to_world, "camera_to_world"), is_orthographic};
}

void bind_values(nb::module_& module) {
  nb::class_<Mesh>(module, "Mesh", "Triangles that never change, to be the \"shape\" of any number of nodes.")
      .def(nb::new_(&mesh_from), "positions"_a, "indices"_a, nb::kw_only(), "normals"_a = nb::none(),
           "uvs"_a = nb::none(), "colors"_a = nb::none(),
           "Copies arrays with a row for each vertex, or for each triangle. UVs have 2 columns and the rest 3.");

  nb::class_<Calibration>(
      module, "Calibration",
      "A camera in OpenCV's terms: X right, Y down and Z ahead, in pixels from the centre of the first.")
      .def(nb::new_(&calibration_from), "intrinsics"_a, "camera_to_world"_a, nb::kw_only(), "is_orthographic"_a = false,
           "From the 3x3 matrix K and a 4x4 pose. An orthographic camera's fx and fy are pixels per metre.")
      .def_prop_ro(
          "intrinsics",
          [](const Calibration& it) { return to_numpy<3, 3>({{{it.fx, 0, it.cx}, {0, it.fy, it.cy}, {0, 0, 1}}}); })
      .def_prop_ro("camera_to_world", [](const Calibration& it) { return to_numpy(it.camera_to_world); })
      .def_ro("is_orthographic", &Calibration::is_orthographic);
}

}  // namespace

void bind_scene(nb::module_& module) {
  bind_values(module);
  const auto build = [](Scene* self, const std::optional<Description>& description) {
    Scene scene;
    if (description) edit(scene, *description);
    new (self) Scene(scene);
  };
  const auto set_transform = [](Scene& scene, std::string_view node, const ArrayLike& matrix) {
    unlocked([&, transform = matrix_from(matrix, "matrix")] { scene.set_transform(node, transform); });
  };
  nb::class_<Scene>(module, "Scene",
                    "Shapes, materials, lights, a camera and settings. A call that raises leaves it as it was.")
      .def("__init__", build, "description"_a = nb::none(), "An empty scene, with the description as its first edit().")
      .def_static(
          "load", &load, "path"_a, nb::kw_only(), "env"_a = nb::none(), "time"_a = nb::none(),
          "animation"_a = nb::none(), "scene"_a = nb::none(), "variant"_a = nb::none(), "defines"_a = nb::none(),
          "Reads any format, as `render` does with the flags of these names. A glTF file plays only if it has a time.")
      .def("save", &Scene::save, "path"_a, Unlocked(), "Writes scene.json, with its meshes and images beside it.")
      .def(
          "copy", [](const Scene& scene) { return unlocked([&] { return scene; }); },
          "A snapshot, which shares the meshes and the images.")
      .def("edit", &edit, "changes"_a,
           "Applies a dict in the form of scene.json, which may hold arrays, paths and meshes.\n\n"
           "The keys of camera, render and display change one by one. Materials and cameras replace those of the\n"
           "same name, nodes are added, and the rest is replaced.")
      .def("set_transform", set_transform, "node"_a, "matrix"_a,
           "Gives the nodes of that name a 4x4 matrix, in place of any animation.")
      .def("set_visible", &Scene::set_visible, "node"_a, "is_visible"_a, Unlocked(),
           "Shows or hides the nodes of that name.")
      .def("set_material", &Scene::set_material, "node"_a, "material"_a, Unlocked(),
           "Gives the nodes of that name one of the scene's materials.")
      .def("set_mesh", &Scene::set_mesh, "node"_a, "mesh"_a, Unlocked(),
           "Makes the mesh the shape of the nodes of that name.")
      .def("remove", &Scene::remove, "node"_a, Unlocked(),
           "Removes the nodes of that name, with all that is below them.")
      .def("set_time", &Scene::set_time, "seconds"_a, Unlocked(), "Poses what is animated.")
      .def_prop_rw(
          "calibration", [](const Scene& scene) { return unlocked([&] { return scene.calibration(); }); },
          [](Scene& scene, const Calibration& calibration) { unlocked([&] { scene.set_calibration(calibration); }); },
          "The camera, at the image's present size. Setting it makes the camera a pinhole.")
      .def_prop_ro("width", [](const Scene& scene) { return unlocked([&] { return scene.width(); }); })
      .def_prop_ro("height", [](const Scene& scene) { return unlocked([&] { return scene.height(); }); })
      .def_prop_ro(
          "bounds", [](const Scene& scene) { return to_numpy(unlocked([&] { return scene.bounds(); })); },
          "The lowest and the highest corner of all that is drawn.")
      .def_prop_ro("node_names", &names_in<&Scene::node_names>)
      .def_prop_ro("camera_names", &names_in<&Scene::camera_names>)
      .def_prop_ro("object_names", &names_in<&Scene::object_names>, "The name at each number in the pass object_id.")
      .def_prop_ro("material_names", &names_in<&Scene::material_names>,
                   "The name at each number in the pass material_id.")
      .def_prop_ro("warnings", &names_in<&Scene::warnings>,
                   "What has been dropped or approximated. Each was also given to warnings.warn().");
}

}  // namespace twinray::python
