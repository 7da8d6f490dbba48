#include "scene/io/model.h"

#include <algorithm>
#include <utility>

#include "scene/io/normals.h"
#include "scene/io/obj/materials.h"
#include "scene/io/parallel.h"

namespace twinray::io {
namespace {

/// Gives each corner a position of its own, which can then have its face's colour.
void paint_faces(PolygonMesh& mesh) {
  const std::vector<Vec3> shared = std::exchange(mesh.positions, {});
  mesh.second_uvs = {};
  mesh.tangents = {};
  for (size_t face = 0; face < mesh.face_sizes.size(); ++face) {
    mesh.colors.insert(mesh.colors.end(), mesh.face_sizes[face], mesh.face_colors[face]);
  }
  for (PolygonMesh::Corner& corner : mesh.corners) {
    mesh.positions.push_back(shared[corner.position]);
    corner.position = static_cast<uint32_t>(mesh.positions.size() - 1);
  }
}

Model read_model(const MeshFile& mesh_file, Warnings& warnings) {
  Model model;
  PolygonMesh polygons;
  {
    const SourceFile file(mesh_file.path);
    polygons = read_polygons(file, mesh_file.options, warnings);
    for (const std::string_view name : std::exchange(polygons.named_files, {})) {
      mesh_file.options.format == MeshFormat::obj ? model.library.read(name, file, warnings)
                                                  : model.library.add_texture(name, file);
    }
  }
  const auto names_material = [](const PolygonMesh::Part& part) { return !part.material.empty(); };
  if (mesh_file.options.format == MeshFormat::obj && model.library.paths().empty() &&
      std::ranges::any_of(polygons.parts, names_material)) {
    warnings.add(mesh_file.path.string(), "there is no mtllib, so the materials are grey");
  }
  smooth_within_groups(polygons);
  const auto is_white = [](Vec4 color) { return Rgb(color) == Rgb(1); };
  if (std::ranges::all_of(polygons.colors, is_white)) polygons.colors = {};
  if (!std::ranges::all_of(polygons.face_colors, is_white)) {
    polygons.colors.empty()
        ? paint_faces(polygons)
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

std::vector<Model> read_models(std::span<const MeshFile> files, Warnings& warnings) {
  std::vector<Model> models(files.size());
  read_in_parallel(files.size(), warnings,
                   [&](size_t index, Warnings& own) { models[index] = read_model(files[index], own); });
  return models;
}

Node add_parts(const Model& model, Node node, Importer& importer) {
  Bounds bounds;
  for (const Model::Piece& piece : model.pieces) bounds.extend(piece.mesh->bounds());

  std::map<std::pair<std::string, bool>, MaterialId> materials;
  const auto material_of = [&](const Model::Piece& piece) -> std::optional<MaterialId> {
    const std::string& name = piece.part.material;
    const bool is_painted = !piece.mesh->data().colors.empty();
    if (name.empty() && !is_painted) return std::nullopt;
    const auto [entry, is_new] = materials.try_emplace({name, is_painted});
    if (is_new) entry->second = add_mtl_material(model.library, name, {is_painted, bounds}, importer);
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
