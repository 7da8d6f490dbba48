#include "app/python/arrays.h"

namespace twinray::python {
namespace {

using Description = nb::typed<nb::dict, nb::str, nb::any>;

/// A Python bool or a NumPy one.
class BoolLike : public nb::object {
  NB_OBJECT_DEFAULT(BoolLike, object, "bool | numpy.bool_", is_bool_like)

 private:
  static bool is_bool_like(PyObject* value) {
    return PyBool_Check(value) != 0 || nb::isinstance(value, nb::module_::import_("numpy").attr("bool_"));
  }
};

template <auto list>
nb::typed<nb::list, nb::str> names_in(const Scene& scene) {
  return texts_from(without_gil([&] { return (scene.*list)(); }));
}

/// Binds a function whose first argument is a node's name.
template <typename... Arguments>
auto by_name(void (Scene::*change)(std::string_view, Arguments...)) {
  return [change](Scene& scene, const nb::str& node, Arguments... arguments) {
    without_gil([&, name = bytes_from(node)] { (scene.*change)(name, arguments...); });
  };
}

/// Makes the change without the GIL, and returns the warnings that it has added.
std::vector<std::string> warnings_from(const Scene& scene, auto change) {
  return without_gil([&] {
    const auto earlier = std::ssize(scene.warnings());
    change();
    const std::vector<std::string> all = scene.warnings();
    return std::vector(all.begin() + earlier, all.end());
  });
}

/// Calls change(json, meshes, textures, grids) with the changes as the library takes them. Messages then name keys, and
/// not places in the text.
void apply(const Scene& scene, const Description& changes, auto change) {
  const nb::object encoded =
      park_on_shutdown([&] { return nb::module_::import_("twinray._description").attr("Encoded")(changes); });
  const auto located = [&](std::string_view message) {
    return park_on_shutdown([&] { return nb::borrow<nb::str>(encoded.attr("locate")(text_from(message))); });
  };
  const auto json = nb::cast<std::string>(encoded.attr("text"));
  const auto meshes = nb::cast<std::map<std::string, Mesh>>(encoded.attr("meshes"));
  const auto textures = nb::cast<std::map<std::string, Texture>>(encoded.attr("textures"));
  const auto grids = nb::cast<std::map<std::string, Grid>>(encoded.attr("grids"));
  try {
    for (const std::string& warning : warnings_from(scene, [&] { change(json, meshes, textures, grids); }))
      warn(located(warning));
  } catch (const InputError& error) {
    throw InputError(bytes_from(located(error.what())));
  }
}

void edit(Scene& scene, const Description& changes) {
  apply(scene, changes, [&](const auto&... encoded) { scene.edit(encoded...); });
}

void update_material(Scene& scene, const nb::str& name, const Description& changes) {
  apply(
      scene, changes,
      [&, material = bytes_from(name)](const std::string& json, const auto& /*meshes*/, const auto& textures,
                                       const auto& grids) { scene.update_material(material, json, textures, grids); });
}

template <auto Update>
void update_by_name(Scene& scene, const nb::str& name, const Description& changes) {
  apply(scene, changes, [&, node = bytes_from(name)](const std::string& json, const auto&... /*assets*/) {
    (scene.*Update)(node, json);
  });
}

/// Binds a function of a node's name that returns a matrix or a box.
template <typename Result>
auto array_by_name(Result (Scene::*query)(std::string_view) const) {
  return [query](const Scene& scene, const nb::str& node) {
    return to_numpy(without_gil([&, name = bytes_from(node)] { return (scene.*query)(name); }));
  };
}

Mesh posed_mesh(const Scene& scene, const std::optional<nb::str>& node) {
  const std::optional<std::string> name = node ? std::optional(bytes_from(*node)) : std::nullopt;
  return without_gil([&] { return scene.posed_mesh(name); });
}

void bind_node_info(nb::module_& module) {
  nb::class_<NodeInfo>(module, "NodeInfo", "One appearance of a node. A node inside a file has one for each placement.")
      .def_prop_ro("name", text_member(&NodeInfo::name))
      .def_ro("parent", &NodeInfo::parent, "An index into the same list, or None.")
      .def_prop_ro("world_transform", [](const NodeInfo& node) { return to_numpy(node.world_transform); })
      .def_ro("is_visible", &NodeInfo::is_visible, "False if the node or any above it is hidden.")
      .def_ro("class_id", &NodeInfo::class_id, "Its own or the inherited class, or 0.")
      .def_ro("object_id", &NodeInfo::object_id, "The number of its shape in the pass object_id, or 0 if it has none.")
      .def_ro("has_light", &NodeInfo::has_light)
      .def("__repr__", repr_with({"name", "parent", "object_id"}));
}

void bind_pickling(nb::class_<Scene>& type) {
  type.def("__getstate__",
           [](const Scene& scene) { return to_python_bytes(without_gil([&] { return scene.to_bytes(); })); })
      .def("__setstate__", [](Scene* self, const nb::bytes& state) {
        const std::string_view bytes(state.c_str(), state.size());
        new (self) Scene(without_gil([&] { return Scene::from_bytes(bytes); }));
      });
}

void set_time(Scene& scene, double seconds) {
  warn_of_each(warnings_from(scene, [&] { scene.set_time(seconds); }));
}

void save_scene(const Scene& scene, const Path& path, bool references) {
  without_gil([&] { scene.save(path, {references}); });
}

Scene load(const Path& path, std::optional<Path> env, std::optional<double> time, std::optional<std::string> animation,
           std::optional<std::string> part, std::optional<std::string> variant,
           const std::optional<std::map<std::string, std::string>>& defines, std::string_view up,
           std::optional<Path> root, std::optional<std::string> camera, std::optional<double> fit, bool lights,
           bool two_sided, bool studio) {
  if (up != "y" && up != "z") throw InputError(R"(up must be "y" or "z")");
  LoadOptions options{std::move(env), time, std::move(animation), std::move(part), std::move(variant)};
  if (defines) options.defines = *defines;
  options.up = up == "z" ? UpAxis::z : UpAxis::y;
  options.root = std::move(root);
  options.camera = std::move(camera);
  options.fit = fit;
  options.lights = lights;
  options.two_sided = two_sided;
  options.studio = studio;
  const Scene scene = without_gil([&] { return Scene::load(path, options); });
  for (const nb::handle warning : names_in<&Scene::warnings>(scene)) warn(warning);
  return scene;
}

}  // namespace

void bind_scene(nb::module_& module) {
  const auto build = [](Scene* self, const std::optional<Description>& description, const std::optional<Path>& root) {
    Scene scene = root ? Scene::confined_to(*root) : Scene();
    if (description) edit(scene, *description);
    new (self) Scene(scene);
  };
  const auto copy = [](const Scene& scene) { return without_gil([&] { return scene; }); };
  const auto object_ids = [](const Scene& scene, const nb::str& node) {
    return without_gil([&, name = bytes_from(node)] { return scene.object_ids(name); });
  };
  const auto set_transform = [](Scene& scene, const nb::str& node, const ArrayLike& matrix) {
    by_name (&Scene::set_transform)(scene, node, matrix_from(matrix, "matrix"));
  };
  const auto set_visible = [](Scene& scene, const nb::str& node, const BoolLike& is_visible) {
    by_name (&Scene::set_visible)(scene, node, PyObject_IsTrue(is_visible.ptr()) == 1);
  };
  const auto set_material = [](Scene& scene, const nb::str& node, const nb::str& material) {
    by_name (&Scene::set_material)(scene, node, bytes_from(material));
  };
  bind_node_info(module);
  nb::class_<Scene> type(module, "Scene",
                         "Shapes, materials, lights, a camera and settings. An Error leaves it as it was.");
  bind_pickling(type);
  type.def("__init__", build, "description"_a = nb::none(), nb::kw_only(), "root"_a = nb::none(),
           "An empty scene, with the description as its first edit(). Given a root, it reads no file outside that.")
      .def_static(
          "load", &load, "path"_a, nb::kw_only(), "env"_a = nb::none(), "time"_a = nb::none(),
          "animation"_a = nb::none(), "scene"_a = nb::none(), "variant"_a = nb::none(), "defines"_a = nb::none(),
          "up"_a = "y", "root"_a = nb::none(), "camera"_a = nb::none(), "fit"_a = nb::none(), "lights"_a = true,
          "two_sided"_a = false, "studio"_a = false,
          "Reads any format, as `render` does with the flags of these names. A glTF file plays only if it has a time.")
      .def("save", &save_scene, "path"_a, nb::kw_only(), "references"_a = false,
           "Writes scene.json, with its meshes and images beside it or, with references, named where they are.")
      .def("copy", copy, "A snapshot, which shares the meshes and the images.")
      .def("__copy__", copy)
      .def("__deepcopy__", [copy](const Scene& scene, const nb::handle& /*memo*/) { return copy(scene); })
      .def("edit", &edit, "changes"_a,
           "Applies a dict in the form of scene.json, which may hold arrays, paths, meshes and textures.\n\n"
           "The keys of camera, render, display, output, background and environment change one by one.\nNone restores "
           "a default.\n"
           "Materials and cameras replace those of the same name, nodes are added, and the rest is replaced.")
      .def("update_material", &update_material, "name"_a, "changes"_a,
           "Changes some keys of the materials of that name, and keeps the others.")
      .def("update_light", &update_by_name<&Scene::update_light>, "node"_a, "changes"_a,
           "Changes some keys of the lights of the nodes of that name, and keeps the others.")
      .def("update_node", &update_by_name<&Scene::update_node>, "node"_a, "changes"_a,
           "Changes camera_visible, casts_shadows, shadow_catcher, holdout, light_group, subdivision or crease_angle "
           "of the nodes of that name.")
      .def("transform", array_by_name(&Scene::transform), "node"_a,
           "The 4x4 matrix of the first node of that name, relative to its parent.")
      .def("world_transform", array_by_name(&Scene::world_transform), "node"_a,
           "The 4x4 matrix from the first node of that name to the world.")
      .def("bounds_of", array_by_name(&Scene::bounds_of), "node"_a,
           "The lowest and the highest corner, in the world, of what is drawn at or below the nodes of that name.")
      .def("posed_mesh", &posed_mesh, "node"_a = nb::none(),
           "The triangles at or below the nodes of that name, or of the whole scene, as they are now in the world.")
      .def("set_dynamic", by_name(&Scene::set_dynamic), "node"_a, "is_dynamic"_a = true,
           "Makes moving the nodes of that name as cheap as moving an instance.")
      .def("set_class", by_name(&Scene::set_class), "node"_a, "class_id"_a,
           "Gives the nodes of that name a number in the pass class_id. With 0 they inherit it.")
      .def("set_transform", set_transform, "node"_a, "matrix"_a,
           "Gives the nodes of that name a 4x4 matrix, in place of any animation.")
      .def("set_visible", set_visible, "node"_a, "is_visible"_a, "Shows or hides the nodes of that name.")
      .def("set_material", set_material, "node"_a, "material"_a,
           "Gives the nodes of that name one of the scene's materials. Children that have their own keep it.")
      .def("set_mesh", by_name(&Scene::set_mesh), "node"_a, "mesh"_a,
           "Makes the mesh the shape of the nodes of that name.")
      .def("remove", by_name(&Scene::remove), "node"_a,
           "Frees the nodes of that name, all that is below them, and their files' materials. It renumbers the ids.")
      .def("set_time", &set_time, "seconds"_a, "Poses what is animated.")
      .def("object_ids", object_ids, "node"_a,
           "The numbers in the pass object_id of all the shapes at or below the nodes of that name.")
      .def_prop_rw(
          "calibration", [](const Scene& scene) { return without_gil([&] { return scene.calibration(); }); },
          [](Scene& scene, const Calibration& calibration) {
            without_gil([&] { scene.set_calibration(calibration); });
          },
          "The camera, at the image's present size. Setting it makes the camera a pinhole.")
      .def_prop_ro("width", [](const Scene& scene) { return without_gil([&] { return scene.width(); }); })
      .def_prop_ro("height", [](const Scene& scene) { return without_gil([&] { return scene.height(); }); })
      .def_prop_ro("spp", [](const Scene& scene) { return without_gil([&] { return scene.spp(); }); })
      .def_prop_ro(
          "bounds", [](const Scene& scene) { return to_numpy(without_gil([&] { return scene.bounds(); })); },
          "The lowest and the highest corner of all that is drawn.")
      .def_prop_ro("node_names", &names_in<&Scene::node_names>)
      .def_prop_ro(
          "nodes", [](const Scene& scene) { return without_gil([&] { return scene.nodes(); }); },
          "Every appearance of a node, parents first.")
      .def_prop_ro("instance_names", &names_in<&Scene::instance_names>,
                   "The name at each number in the pass instance_id.")
      .def_prop_ro("camera_names", &names_in<&Scene::camera_names>)
      .def_prop_ro("object_names", &names_in<&Scene::object_names>, "The name at each number in the pass object_id.")
      .def_prop_ro(
          "material_names", &names_in<&Scene::material_names>,
          "The name at each number in the pass material_id. 1, \"default\", is that of shapes which name none.")
      .def_prop_ro("light_groups", &names_in<&Scene::light_groups>,
                   "The name of each three channels of the pass light_groups.")
      .def_prop_ro("warnings", &names_in<&Scene::warnings>,
                   "What has been dropped or approximated. Each was also given to warnings.warn().");
}

}  // namespace twinray::python
