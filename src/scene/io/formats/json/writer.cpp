#include "scene/io/formats/json/writer.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "base/overloaded.h"
#include "scene/io/common/utf8.h"
#include "scene/io/formats/json/definitions.h"
#include "scene/io/formats/json/keyframes.h"
#include "scene/io/formats/json/mesh_text.h"
#include "scene/io/formats/json/override_writer.h"
#include "scene/io/formats/json/reader.h"
#include "scene/io/formats/json/transforms.h"
#include "scene/io/formats/json/unused_text.h"
#include "scene/io/formats/voxels/voxel_file.h"
#include "scene/query/placement.h"
#include "scene/query/subject.h"

namespace twinray::io {
namespace json {
namespace {

/// Starts an object that has a name. The name is left out if it is `default_name`, which the reader then assumes.
ObjectText named_object(std::string_view name, std::string_view default_name) {
  ObjectText object;
  if (name != default_name) object.add("name", name_text(name));
  return object;
}

bool plays(const LoadedFile& file) {
  const Selection& selection = file.selection;
  return file.is_animated && selection.playback != Playback::never &&
         (selection.time || selection.playback == Playback::always);
}

/// A model's nodes lie directly under the root. This moves them under a node that places the model's file, as a
/// scene.json does.
Scene with_model_placed(Scene scene) {
  Node root = scene.node(Scene::root);
  const auto own = std::ranges::find_if(
      root.children, [&](NodeId child) { return !scene.model->index_of(scene.node(child).origins); });
  const NodeId top = scene.add_prototype({.children = {root.children.begin(), own}});
  root.children.erase(root.children.begin(), own);
  const auto reference = std::make_shared<FileReference>(FileReference{scene.model});
  root.children.insert(root.children.begin(), scene.add_prototype({.instance = top, .file = {reference}}));
  scene.set_node(Scene::root, std::move(root));
  return scene;
}

/// Writes one scene.json. Overrides may name materials, meshes and prototypes that nothing else does, so the tables
/// grow during writing.
class SceneWriter {
 public:
  SceneWriter(const Scene& scene, const AssetFolder& asset_folder)
      : scene_(scene),
        asset_folder_(asset_folder),
        definitions_(find_definitions(scene, [&](const LoadedFile& file) { return asset_folder.can_name(file); })) {}

  std::string write() {
    const Node& root = scene_.node(Scene::root);
    const ObjectText own_root = childless_node(root);
    const std::vector<std::string> nodes = children_of(root);
    const ObjectText prototype_table = prototypes();

    ObjectText file;
    file.add("version", value_text(newest_version));
    if (scene_.time() != 0 || any_file(plays)) file.add("time", value_text(scene_.time()));
    put_cameras(file);
    file.add("render", object_of(scene_.settings));
    file.add("display", object_of(scene_.display));
    file.add("output", object_of(scene_.output));
    file.add("environment", environment());
    file.add("background", object_of(scene_.background, texts_.names));
    file.add("materials", materials(), Layout::stacked);
    file.add("meshes", meshes(), Layout::stacked);
    file.add("prototypes", prototype_table, Layout::stacked);
    file.add("root", own_root);
    if (!nodes.empty()) file.add("nodes", list_text(nodes, Layout::stacked));
    return file.text(Layout::stacked) + '\n';
  }

 private:
  bool any_file(const std::function<bool(const LoadedFile&)>& test) const {
    return std::ranges::any_of(definitions_.files, [&](const LoadedFile* file) { return test(*file); });
  }

  void put_camera(ObjectText& object, const Camera& camera) const {
    put_fields(object, camera);
    if (const Curves* curves = curves_of(camera.motion)) {
      object.add("keyframes", keyframes_text<Camera>(curves->keyframes()));
    } else if (any_file([&](const LoadedFile& file) { return file.animated_cameras.contains(camera.follows); })) {
      object.add("follows", name_text(camera.follows));
      if (!is_zero(camera.followed_origin)) object.add("followed_origin", value_text(camera.followed_origin));
    }
  }

  ObjectText camera_text(const Camera& camera) const {
    ObjectText object;
    put_camera(object, camera);
    return object;
  }

  /// Returns the explicit camera that an automatic one stands for. A camera stays automatic if it has a file's
  /// animation to frame, or if it would stand beyond the limit for coordinates; loading then frames it the same way.
  Camera made_explicit(const Camera& camera) const {
    if (!camera.is_automatic() || (!scene_.subject && any_file(&LoadedFile::is_animated))) return camera;
    const Camera result = framed(camera, subject_of(scene_), scene_.settings.aspect());
    return find_problem(result) ? camera : result;
  }

  void put_cameras(ObjectText& file) const {
    const ObjectText chosen = camera_text(made_explicit(scene_.camera));
    std::optional<size_t> chosen_index = scene_.chosen_camera();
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

  ObjectText environment() const {
    const Environment& environment = scene_.environment;
    ObjectText object = object_of(environment, texts_.names);
    if (asset_folder_.keeps_references() && !environment.sky)
      put_missing_images(object, environment, environment.missing_images.record, texts_.names);
    return object;
  }

  ObjectText materials() {
    const Names& names = texts_.names;
    ObjectText table;
    // NOLINTNEXTLINE(modernize-loop-convert): the table grows meanwhile.
    for (size_t index = 0; index < definitions_.materials.members().size(); ++index) {
      const MaterialId id = definitions_.materials.members()[index];
      const Material& material = scene_.material(id);
      const std::string& key = definitions_.materials.key_of(id);
      ObjectText object = named_object(material.name, key);
      put_fields(object, material.bsdf_params, names);
      put_fields(object, material, names);
      if (asset_folder_.keeps_references()) {
        put_missing_images(object, material.bsdf_params, material.missing_images.record, names);
        put_missing_images(object, material, material.missing_images.record, names);
      }
      table.add(key, object.text());
    }
    return table;
  }

  ObjectText meshes() const {
    const std::vector<const Mesh*>& members = definitions_.meshes.members();
    std::vector<std::string> texts(members.size());
    const auto write_mesh = [&](size_t index) { texts[index] = mesh_definition_text(*members[index], asset_folder_); };
    tbb::parallel_for(size_t{0}, members.size(), write_mesh, tbb::simple_partitioner());

    ObjectText table;
    for (size_t index = 0; index < members.size(); ++index) {
      table.add(definitions_.meshes.key_of(members[index]), texts[index]);
    }
    return table;
  }

  ObjectText prototypes() {
    ObjectText table;
    // NOLINTNEXTLINE(modernize-loop-convert): the table grows meanwhile.
    for (size_t index = 0; index < definitions_.prototypes.members().size(); ++index) {
      const NodeId id = definitions_.prototypes.members()[index];
      const std::string& key = definitions_.prototypes.key_of(id);
      table.add(key, node_text(scene_.node(id), key));
    }
    return table;
  }

  std::string node_text(const Node& node, std::string_view default_name = {}) {
    ObjectText object = childless_node(node, default_name);
    if (!node.children.empty()) object.add("children", list_text(children_of(node), Layout::stacked));
    return object.text();
  }

  ObjectText childless_node(const Node& node, std::string_view default_name = {}) {
    ObjectText object = named_object(node.name, default_name);
    if (node.shape) object.add("shape", shape_text(*node.shape));
    if (node.light) object.add("light", object_of(*node.light, texts_.names));
    if (node.instance && node.file.record && asset_folder_.can_name(*node.file.record->file)) {
      put_file(object, *node.instance, *node.file.record);
    } else if (node.instance) {
      object.add("instance",
                 string_text(definitions_.prototypes.add(*node.instance, scene_.node(*node.instance).name)));
    }
    if (node.material) object.add("material", material_text(*node.material));
    put_transform(object, node.transform);
    put_motion(object, node);
    if (!node.visible) object.add("visible", value_text(false));
    if (node.doubled) object.add("doubled", value_text(true));
    if (node.dynamic) object.add("dynamic", value_text(true));
    if (node.class_id != 0) object.add("class", value_text(node.class_id));
    put_fields(object, node.roles);
    put_fields(object, node.subdivision);
    if (node.is_model_part) object.add("model_part", value_text(true));
    return object;
  }

  [[gnu::noinline]] void put_file(ObjectText& object, NodeId top, const FileReference& reference) {
    const LoadedFile& file = *reference.file;
    const Selection& selection = file.selection;
    std::string& name = file_names_[&file];
    if (name.empty()) name = asset_folder_.name_of(file);
    object.add("file", string_text(name));
    for (const auto& [key, member] : kinds_of_choice) {
      if (const auto& choice = selection.choices.*member) object.add(key, string_text(*choice));
    }
    if (selection.playback == Playback::never && file.is_animated)
      object.add("time", value_text(selection.time.value_or(0)));
    if (selection.up != UpAxis::y) object.add("up", value_text(selection.up));
    const Normalization& normalization = selection.normalization;
    if (normalization.fit) object.add("fit", value_text(*normalization.fit));
    if (!normalization.has_lights) object.add("lights", value_text(false));
    if (normalization.is_two_sided) object.add("two_sided", value_text(true));
    ObjectText defines;
    for (const auto& [parameter, value] : selection.defines) defines.add(parameter, string_text(value));
    object.add("defines", defines);
    ObjectText replacements;
    for (const auto& [original, material] : reference.replacements) replacements.add(original, material_text(material));
    object.add("materials", replacements);
    if (!overrides_.contains(top)) overrides_.emplace(top, overrides_of(scene_, top, reference, texts_));
    object.add("overrides", overrides_.at(top), Layout::stacked);
  }

  std::vector<std::string> children_of(const Node& parent) {
    const Table<NodeId>& table = definitions_.prototypes;
    std::vector<std::string> items;
    items.reserve(parent.children.size());
    for (const NodeId child : parent.children) {
      items.push_back(table.contains(child) ? string_text(table.key_of(child)) : node_text(scene_.node(child)));
    }
    return items;
  }

  std::string shape_text(const Shape& shape) {
    Table<const Mesh*>& table = definitions_.meshes;
    return std::visit(Overloaded{[&](const SharedMesh& mesh) {
                                   return table.contains(mesh.get()) || !fits_inline(*mesh)
                                              ? string_text(table.add(mesh.get(), ""))
                                              : mesh_shape_text(*mesh);
                                 },
                                 [](const auto& analytic) {
                                   ObjectText object;
                                   put_kind(object, analytic);
                                   return object.text();
                                 }},
                      shape);
  }

  std::string material_text(MaterialId id) {
    return string_text(definitions_.materials.add(id, scene_.material(id).name));
  }

  std::string image_text(const SharedImage& image) {
    std::string& name = image_names_[image];
    if (name.empty()) name = asset_folder_.name_of(*image);
    return string_text(name);
  }

  std::string grid_text(const Grid& grid) {
    std::string& file = grid_names_[grid.voxels];
    const VoxelGrid::Source& source = grid.voxels->source();
    if (file.empty()) file = asset_folder_.reference_to(source.path).value_or("");
    if (file.empty()) file = asset_folder_.store(encode_voxels(*grid.voxels), source.extension);
    if (grid == Grid{grid.voxels} && source.name.empty()) return string_text(file);

    ObjectText object;
    object.add("file", string_text(file));
    if (!source.name.empty()) object.add("name", name_text(source.name));
    if (grid.matrix != glm::mat4(1)) put_transform(object, grid.matrix);
    if (grid.filter != TexelFilter::linear) object.add("filter", value_text(grid.filter));
    return object.text();
  }

  const Scene& scene_;
  const AssetFolder& asset_folder_;
  Definitions definitions_;
  std::map<SharedImage, std::string> image_names_;
  std::map<SharedVoxels, std::string> grid_names_;
  std::map<const LoadedFile*, std::string> file_names_;
  std::map<NodeId, ObjectText> overrides_;
  OverrideTexts texts_{{[this](const SharedImage& image) { return image_text(image); },
                        [this](MaterialId id) { return material_text(id); },
                        [this](const std::filesystem::path& path) {
                          return string_text(to_valid_utf8(asset_folder_.spelling_of(path)));
                        },
                        [this](const Grid& grid) { return grid_text(grid); }},
                       [this](const Shape& shape) { return shape_text(shape); },
                       [this](NodeId id) { return node_text(scene_.node(id)); }};
};

}  // namespace
}  // namespace json

std::string write_json(const Scene& scene, const AssetFolder& asset_folder) {
  scene.check_settings();
  place(scene);  // This rules out cycles, and nesting that would overflow the stack.
  const bool names_model = scene.model && asset_folder.can_name(*scene.model);
  return json::SceneWriter(names_model ? json::with_model_placed(scene) : scene, asset_folder).write();
}

}  // namespace twinray::io
