#include "scene/io/formats/json/mesh_text.h"

#include <algorithm>

#include "scene/io/formats/json/field_text.h"
#include "scene/io/formats/ply/writer.h"

namespace twinray::io::json {
namespace {

/// An inline mesh has at most this many vertices, and at most this many triangles.
constexpr size_t max_inline_count = 64;

template <int size>
bool are_finite(const std::vector<glm::vec<size, float>>& vectors) {
  return std::ranges::all_of(vectors, [](const auto& vector) { return is_in_range(vector, Range{}); });
}

template <typename Vector>
std::string array_text(const std::vector<Vector>& vectors) {
  std::vector<std::string> items;
  items.reserve(vectors.size());
  for (const Vector& vector : vectors) items.push_back(value_text(vector));
  return list_text(items, Layout::filled);
}

std::string text_with_arrays(ObjectText object, const MeshData& mesh) {
  if (mesh.strands.counts.empty()) {
    object.add("positions", array_text(mesh.positions));
    object.add("indices", array_text(mesh.indices));
  } else {
    object = {};
    object.add("type", string_text("curves"));
    object.add("basis", value_text(mesh.strands.basis));
    object.add("points", array_text(mesh.positions));
    object.add("radii", array_text(mesh.strands.radii));
    object.add("counts", array_text(mesh.strands.counts));
  }
  if (!mesh.polygon_sizes.empty()) object.add("polygons", array_text(mesh.polygon_sizes));
  std::vector<Vec3> creases;
  creases.reserve(mesh.creases.size());
  for (const auto [from, to, sharpness] : mesh.creases) creases.emplace_back(from, to, sharpness);
  if (!creases.empty()) object.add("creases", array_text(creases));
  std::array<ObjectText, 2> tables;
  for (const auto& [name, is_per_face, channels, values] : mesh.attributes) {
    std::vector<Vec3> vectors(values.size() / 3);
    for (size_t index = 0; index < 3 * vectors.size(); ++index)
      vectors[index / 3][static_cast<int>(index % 3)] = values[index];
    tables[is_per_face ? 1 : 0].add(name, channels == 1 ? array_text(values) : array_text(vectors));
  }
  object.add("face_attributes", tables[1]);
  object.add("attributes", tables[0]);
  for_each_attribute(mesh, [&](const char* name, const auto& array) {
    if (!array.empty()) object.add(name, array_text(array));
  });
  return object.text(Layout::stacked);
}

}  // namespace

bool fits_inline(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  if (data.positions.empty() || data.positions.size() > max_inline_count || data.indices.size() > max_inline_count)
    return false;
  bool is_finite = are_finite(data.positions);
  for_each_attribute(data,
                     [&](const char* /*name*/, const auto& array) { is_finite = is_finite && are_finite(array); });
  for (const NamedAttribute& attribute : data.attributes)
    is_finite =
        is_finite && std::ranges::all_of(attribute.values, [](float value) { return is_in_range(value, Range{}); });
  return is_finite;
}

std::string mesh_shape_text(const Mesh& mesh) {
  ObjectText shape;
  shape.add("type", string_text("mesh"));
  return text_with_arrays(shape, mesh.data());
}

std::string mesh_definition_text(const Mesh& mesh, const AssetFolder& asset_folder) {
  const std::optional<std::string> reference = asset_folder.reference_to(mesh.path());
  if (!reference && fits_inline(mesh)) return text_with_arrays({}, mesh.data());
  ObjectText definition;
  definition.add("file", string_text(reference ? *reference : asset_folder.store(write_ply(mesh.data()), ".ply")));
  return definition.text();
}

}  // namespace twinray::io::json
