#include "scene/io/importer/model.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "scene/io/common/parallel.h"
#include "scene/io/formats/obj/materials.h"
#include "scene/io/meshops/doubled_faces.h"
#include "scene/io/meshops/normals.h"
#include "scene/query/subject.h"

namespace twinray::io {
namespace {

/// Returns the centre of a model that is too far from the origin for floats, and nothing for any other. It uses
/// percentiles of the positions, so that a few stray ones do not count.
std::optional<Vec3> find_distant_center(const PolygonMesh& mesh) {
  Bounds bulk;
  Vec3 center(0);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<float> sample;
    for (size_t index = 0; index < mesh.corners.size(); index += mesh.corners.size() / 1024 | 1) {
      if (const float value = mesh.positions[mesh.corners[index].position][axis]; is_finite(value))
        sample.push_back(value);
    }
    if (sample.empty()) return std::nullopt;
    std::ranges::sort(sample);
    bulk.lower[axis] = sample[sample.size() / 50];
    bulk.upper[axis] = sample[sample.size() - 1 - sample.size() / 50];
    center[axis] = sample[sample.size() / 2];
  }
  const bool is_far = is_far_from_origin(bulk, mesh.face_sizes.size()) && bulk.reach() <= limits::coordinate;
  return is_far ? std::optional(center) : std::nullopt;
}

void read_materials(const SourceFile& obj, PolygonMesh& polygons, MaterialLibrary& library, Warnings& warnings) {
  for (const std::string_view names : polygons.named_files) library.read(names, obj, warnings);
  const bool names_materials =
      std::ranges::any_of(polygons.parts, [](const auto& part) { return !part.material.empty(); });
  if (names_materials && library.is_empty()) library.read_sibling_mtl(obj, warnings);
  if (names_materials && library.paths().empty())
    warnings.add(obj.path().string(), "there is no mtllib, so the materials are grey");
  if (const std::optional<std::string> only = library.only_name(); only && !names_materials) {
    for (PolygonMesh::Part& part : polygons.parts) part.material = *only;
    warnings.corrected(correction::obj_materials);
  }
}

/// Adds the library's material of that name to the scene, or a default material of that name if there is none.
MaterialId add_mtl_material(const MaterialLibrary& library, const std::string& name, const ModelInfo& model_info,
                            Importer& importer) {
  const MtlDefinition* definition = library.find(name, importer.warnings());
  if (definition == nullptr) {
    const Diffuse vertex_colored{{Rgb(1), Texture{.vertex_color = true}}};
    return importer.add_material({name, model_info.has_vertex_colors ? vertex_colored : Diffuse{}});
  }
  Material material =
      read_mtl_material(*definition, model_info, std::bind_front(&Importer::image, &importer), importer.warnings());
  material.name = name;
  return importer.add_material(std::move(material), definition->location);
}

Model read_model(const MeshFile& mesh_file, const MeshReadContext& context, Warnings& warnings) {
  Model model;
  PolygonMesh polygons;
  {
    claim_triangles({}, mesh_file, context);
    const SourceFile file(mesh_file.path, context.access);
    polygons = read_polygons(file, mesh_file.options, warnings);
    claim_triangles(polygons, mesh_file, context);
    if (const std::optional<Vec3> center = find_distant_center(polygons)) {
      polygons = {};
      polygons = read_polygons(file, mesh_file.options, warnings, model.origin = *center);
      warnings.corrected(correction::far_model);
    }
    if (mesh_file.options.format == MeshFormat::obj) {
      read_materials(file, polygons, model.library, warnings);
    } else {
      for (const std::string_view name : polygons.named_files) model.library.add_texture(name, file);
    }
    polygons.named_files.clear();
  }
  if (polygons.face_sizes.empty()) {
    with_error_context(mesh_file.path.string(), [&] {
      model.pieces = {{polygons.parts.front(), std::make_shared<const Mesh>(to_curves(polygons))}};
    });
    if (!model.pieces.front().mesh->has_curves()) throw InputError(mesh_file.path.string() + ": the file has no faces");
    return model;
  }
  triangulate_doubled_faces(polygons);
  smooth_within_groups(polygons);
  const auto is_white = [](Vec4 color) { return Rgb(color) == Rgb(1); };
  if (std::ranges::all_of(polygons.colors, is_white)) polygons.colors = {};
  if (!std::ranges::all_of(polygons.face_colors, is_white)) {
    polygons.colors.empty()
        ? face_colors_to_vertices(polygons)
        : warnings.add(mesh_file.path.string(), "the colours of faces are ignored, as the vertices have their own");
  }

  std::vector<PolygonMesh> parts = split_into_parts(std::move(polygons));
  model.pieces.resize(parts.size());
  tbb::parallel_for(size_t{0}, parts.size(), [&](size_t index) {
    model.pieces[index].part = parts[index].parts.front();
    model.pieces[index].mesh = to_mesh(std::move(parts[index]), mesh_file.options);
  });
  return model;
}

}  // namespace

std::vector<Model> read_models(std::span<const MeshFile> files, const MeshReadContext& context, Warnings& warnings) {
  std::vector<Model> models(files.size());
  read_in_parallel(files.size(), warnings,
                   [&](size_t index, Warnings& own) { models[index] = read_model(files[index], context, own); });
  return models;
}

Node add_parts(const Model& model, Node node, Importer& importer) {
  Bounds bounds;
  for (const Model::Piece& piece : model.pieces) bounds.extend(piece.mesh->bounds());

  node.transform = Pose{.translate = model.origin};
  const bool is_all_invisible = std::ranges::all_of(
      model.pieces, [&](const Model::Piece& piece) { return is_invisible(model.library, piece.part.material); });

  std::map<std::pair<std::string, bool>, MaterialId> materials;
  const auto material_of = [&](const Model::Piece& piece) -> std::optional<MaterialId> {
    const std::string& name = piece.part.material;
    const bool has_vertex_colors = !piece.mesh->data().colors.empty();
    if (name.empty() && !has_vertex_colors) return std::nullopt;
    const auto [entry, is_new] = materials.try_emplace({name, has_vertex_colors});
    if (is_new)
      entry->second = add_mtl_material(model.library, name, {has_vertex_colors, bounds, is_all_invisible}, importer);
    return entry->second;
  };

  if (model.pieces.size() == 1) {
    node.shape = model.pieces.front().mesh;
    node.material = material_of(model.pieces.front());
    return node;
  }
  for (const Model::Piece& piece : model.pieces) {
    const auto& [name, material] = piece.part;
    node.children.push_back(importer.add_node(
        {.name = name.empty() ? material : name, .shape = piece.mesh, .material = material_of(piece)}));
  }
  return node;
}

}  // namespace twinray::io
