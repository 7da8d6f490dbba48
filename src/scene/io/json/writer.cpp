#include "scene/io/json/writer.h"

#include <tbb/parallel_for.h>

#include <map>

#include "base/overloaded.h"
#include "scene/io/json/definitions.h"
#include "scene/io/json/keyframes.h"
#include "scene/io/json/mesh_text.h"
#include "scene/io/json/reader.h"
#include "scene/placement.h"

namespace twinray::io {
namespace json {
namespace {

/// The start of an object that has a name, which the reader takes to be `default_name` unless it is told otherwise.
ObjectText named_object(std::string_view name, std::string_view default_name) {
  ObjectText object;
  if (name != default_name) object.add("name", name_text(name));
  return object;
}

void put_transform(ObjectText& node, const Transform& transform) {
  if (const auto* pose = std::get_if<Pose>(&transform)) return put_fields(node, *pose);
  const glm::mat4 transposed = glm::transpose(std::get<glm::mat4>(transform));
  std::array<std::string, 4> rows;
  for (int row = 0; row < 4; ++row) rows[row] = value_text(transposed[row]);
  node.add("matrix", list_text(rows));
}

void put_camera(ObjectText& object, const Camera& camera) {
  put_fields(object, camera);
  if (const Curves* curves = curves_of(camera.motion))
    object.add("keyframes", keyframes_text<Camera>(curves->keyframes()));
}

ObjectText camera_text(const Camera& camera) {
  ObjectText object;
  put_camera(object, camera);
  return object;
}

/// Any other motion becomes a list of no keyframes, which keeps the node's meshes in their own space, and so its bits.
void put_motion(ObjectText& object, const Node& node) {
  if (!node.motion) return;
  const Curves* curves = curves_of(node.motion);
  const bool is_keyed = curves != nullptr && std::holds_alternative<Pose>(node.transform);
  object.add("keyframes", keyframes_text<Pose>(is_keyed ? curves->keyframes() : std::span<const Keyframe>()));
}

class SceneWriter {
 public:
  SceneWriter(const Scene& scene, const Placements& placements)
      : scene_(scene), placements_(placements), definitions_(find_definitions(scene)) {}

  std::string write(const SideFiles& side_files) const {
    const Node& root = scene_.node(Scene::root);
    std::map<SharedImage, std::string> stored;
    const auto store = [&](const SharedImage& image) {
      std::string& path = stored[image];
      if (path.empty()) path = side_files.store(image->file_bytes(), extension_of(image->file_bytes()));
      return string_text(path);
    };
    const Names names{store, [&](MaterialId id) { return string_text(definitions_.materials.key_of(id)); }};

    ObjectText file;
    file.add("version", value_text(newest_version));
    if (scene_.time() != 0) file.add("time", value_text(scene_.time()));
    put_cameras(file);
    file.add("render", object_of(scene_.settings));
    file.add("display", object_of(scene_.display));
    file.add("environment", object_of(scene_.environment, names));
    file.add("materials", materials(names), Layout::stacked);
    file.add("meshes", meshes(side_files), Layout::stacked);
    file.add("prototypes", prototypes(), Layout::stacked);
    file.add("root", childless_node(root));
    put_children(file, "nodes", root);
    return file.text(Layout::stacked) + '\n';
  }

 private:
  /// One that would stand beyond the limit for coordinates stays automatic, and is framed the same after loading.
  Camera made_explicit(const Camera& camera) const {
    if (!camera.is_automatic()) return camera;
    const double aspect = scene_.settings.aspect();
    const Camera result = framed(camera, bounds_of(placements_), aspect);
    return find_problem(result) ? camera : result;
  }

  void put_cameras(ObjectText& file) const {
    const ObjectText chosen = camera_text(made_explicit(scene_.camera));
    std::optional<size_t> chosen_index;
    Table<size_t> table("camera");
    ObjectText cameras;
    for (size_t index = 0; index < scene_.cameras.size(); ++index) {
      const std::string& name = scene_.cameras[index].name;
      const Camera camera = made_explicit(scene_.cameras[index].camera);
      if (!chosen_index && camera_text(camera) == chosen) chosen_index = index;
      table.add(index, name);
      ObjectText object = named_object(name, table.key_of(index));
      put_camera(object, camera);
      cameras.add(table.key_of(index), object.text());
    }
    if (chosen_index != 0U) file.add("camera", chosen_index ? string_text(table.key_of(*chosen_index)) : chosen.text());
    file.add("cameras", cameras, Layout::stacked);
  }

  ObjectText materials(const Names& names) const {
    ObjectText table;
    for (const MaterialId id : definitions_.materials.members()) {
      const Material& material = scene_.material(id);
      const std::string& key = definitions_.materials.key_of(id);
      ObjectText object = named_object(material.name, key);
      put_fields(object, material.scatterer, names);
      put_fields(object, material, names);
      table.add(key, object.text());
    }
    return table;
  }

  ObjectText meshes(const SideFiles& side_files) const {
    const std::vector<const Mesh*>& members = definitions_.meshes.members();
    std::vector<std::string> texts(members.size());
    const auto write_mesh = [&](size_t index) { texts[index] = mesh_definition_text(*members[index], side_files); };
    tbb::parallel_for(size_t{0}, members.size(), write_mesh, tbb::simple_partitioner());

    ObjectText table;
    for (size_t index = 0; index < members.size(); ++index) {
      table.add(definitions_.meshes.key_of(members[index]), texts[index]);
    }
    return table;
  }

  ObjectText prototypes() const {
    ObjectText table;
    for (const NodeId id : definitions_.prototypes.members()) {
      const std::string& key = definitions_.prototypes.key_of(id);
      table.add(key, node_text(scene_.node(id), key));
    }
    return table;
  }

  std::string node_text(const Node& node, std::string_view default_name = {}) const {
    ObjectText object = childless_node(node, default_name);
    put_children(object, "children", node);
    return object.text();
  }

  ObjectText childless_node(const Node& node, std::string_view default_name = {}) const {
    ObjectText object = named_object(node.name, default_name);
    if (node.shape) object.add("shape", shape_text(*node.shape));
    if (node.light) object.add("light", object_of(*node.light));
    if (node.instance) object.add("instance", string_text(definitions_.prototypes.key_of(*node.instance)));
    if (node.material) object.add("material", string_text(definitions_.materials.key_of(*node.material)));
    put_transform(object, node.transform);
    put_motion(object, node);
    if (!node.visible) object.add("visible", value_text(false));
    return object;
  }

  void put_children(ObjectText& object, std::string_view key, const Node& parent) const {
    const Table<NodeId>& table = definitions_.prototypes;
    std::vector<std::string> items;
    items.reserve(parent.children.size());
    for (const NodeId child : parent.children) {
      items.push_back(table.contains(child) ? string_text(table.key_of(child)) : node_text(scene_.node(child)));
    }
    if (!items.empty()) object.add(key, list_text(items, Layout::stacked));
  }

  std::string shape_text(const Shape& shape) const {
    const Table<const Mesh*>& table = definitions_.meshes;
    return std::visit(Overloaded{[&](const SharedMesh& mesh) {
                                   return table.contains(mesh.get()) ? string_text(table.key_of(mesh.get()))
                                                                     : mesh_shape_text(*mesh);
                                 },
                                 [](const auto& analytic) {
                                   ObjectText object;
                                   put_kind(object, analytic);
                                   return object.text();
                                 }},
                      shape);
  }

  const Scene& scene_;
  const Placements& placements_;
  Definitions definitions_;
};

}  // namespace
}  // namespace json

std::string write_json(const Scene& scene, const SideFiles& side_files) {
  scene.check_settings();
  const Placements placements = place(scene);  // Rules out cycles, and nesting that would overflow the stack.
  return json::SceneWriter(scene, placements).write(side_files);
}

}  // namespace twinray::io
