#include "scene/io/edit.h"

#include "scene/io/common/messages.h"
#include "scene/io/formats.h"
#include "scene/io/formats/json/changes.h"
#include "scene/io/formats/json/reader.h"

namespace twinray {
namespace {

LoadedScene import_edit(const Edit& edit, const Scene* base,
                        const std::function<io::FileContents(const io::SourceFile&, io::Importer&)>& read) {
  const io::ImportOptions options{
      .formats = io::all_formats(), .root = edit.root, .base = base, .uses_shared_cache = true};
  return io::import_with(options, [&](io::Importer& importer) {
    io::SourceFile file(edit.path, std::string(edit.text), importer.access());
    file.trust();
    return importer.finish(read(file, importer), edit.path);
  });
}

}  // namespace

std::vector<MaterialId> materials_named(const Scene& scene, std::string_view name) {
  std::vector<MaterialId> ids;
  std::vector<std::string_view> names;
  for (const Material& material : scene.materials()) {
    if (material.name == name) ids.push_back(static_cast<MaterialId>(names.size()));
    names.emplace_back(material.name);
  }
  if (ids.empty()) throw InputError(io::unknown_name("material", name, names));
  return ids;
}

EditedScene edited_scene(const Scene& scene, const Edit& edit) {
  std::vector<std::string> defined_materials;
  LoadedScene loaded = import_edit(edit, &scene, [&](const io::SourceFile& file, io::Importer& importer) {
    io::EditContents read = io::read_json_edit(file, scene, edit.assets, importer);
    defined_materials = std::move(read.defined_materials);
    return std::move(read.contents);
  });
  return {std::move(loaded), std::move(defined_materials)};
}

std::vector<std::string> update_materials(Scene& scene, std::string_view name, const Edit& edit) {
  const std::vector<MaterialId> ids = materials_named(scene, name);
  std::vector<Material> changed;
  LoadedScene loaded = import_edit(edit, nullptr, [&](const io::SourceFile& file, io::Importer& importer) {
    const auto find_material = [&](const io::json::Entry& part) {
      return part.location().with_error_context([&] { return materials_named(scene, part.as_string()).front(); });
    };
    const io::json::References references = io::json::make_references(&edit.assets, importer, find_material);
    const io::json::Value document = io::json::parse(file);
    changed.clear();
    for (const MaterialId id : ids) {
      io::json::Object object(io::json::Entry("material", document));
      Material& material = changed.emplace_back(scene.material(id));
      take_material_changes(object, material, references, io::json::SameType::keeps_values);
      object.finish();
    }
    return io::FileContents();
  });
  for (size_t index = 0; index < ids.size(); ++index) scene.set_material(ids[index], std::move(changed[index]));
  return std::move(loaded.warnings);
}

void update_lights(Scene& scene, std::span<const NodeId> nodes, const Edit& edit) {
  std::map<NodeId, Node> changed;
  import_edit(edit, nullptr, [&](const io::SourceFile& file, io::Importer& importer) {
    const io::json::References references = io::json::make_references(&edit.assets, importer).requiring_images();
    const io::json::Value document = io::json::parse(file);
    for (const NodeId id : nodes) {
      Node node = scene.node(id);
      if (!node.light) continue;
      io::json::Object object(io::json::Entry("light", document));
      take_variant_changes(object, *node.light, references, io::json::SameType::keeps_values);
      object.finish();
      changed[id] = std::move(node);
    }
    return io::FileContents();
  });
  if (changed.empty())
    throw InputError(fmt::format("the node {} has no light", io::quote(scene.node(nodes.front()).name)));
  for (auto& [id, node] : changed) scene.set_node(id, std::move(node));
}

void update_roles(Scene& scene, std::span<const NodeId> nodes, const Edit& edit) {
  import_edit(edit, nullptr, [&](const io::SourceFile& file, io::Importer& /*importer*/) {
    const io::json::Value document = io::json::parse(file);
    for (const NodeId id : nodes) {  // A change that is invalid fails at the first.
      Node node = scene.node(id);
      io::json::Object object(io::json::Entry("node", document));
      take_changes(object, node.roles, {});
      take_changes(object, node.subdivision, {});
      object.finish();
      scene.set_node(id, std::move(node));
    }
    return io::FileContents();
  });
}

SharedImage load_image(const std::filesystem::path& path, std::vector<std::string>& warnings) {
  SharedImage image;
  warnings = import_edit({.text = "{}"}, nullptr, [&](const io::SourceFile& /*file*/, io::Importer& importer) {
               image = importer.user_image(path);
               return io::FileContents();
             }).warnings;
  return image;
}

SharedVoxels load_voxels(const std::filesystem::path& path, const std::string& name) {
  SharedVoxels voxels;
  import_edit({.text = "{}"}, nullptr, [&](const io::SourceFile& /*file*/, io::Importer& importer) {
    voxels = importer.voxels(path, name);
    return io::FileContents();
  });
  return voxels;
}

}  // namespace twinray
