#include "render/flatten/geometry/attribute_store.h"

#include <unordered_set>

#include "base/error.h"
#include "render/flatten/geometry/curve_pieces.h"
#include "render/flatten/geometry/tangents.h"
#include "render/flatten/shading/materials.h"

namespace twinray {
namespace {

/// Normalises a normal. One that has no direction becomes zero, which shading ignores.
Vec3 unit_or_zero(Vec3 normal) {
  const Vec3 unit = glm::normalize(DVec3(normal));
  return is_finite(unit) ? unit : Vec3(0);
}

template <typename Vector>
Vector finite_item_or(const std::vector<Vector>& array, uint32_t index, Vector fallback) {
  return !array.empty() && is_in_range(array[index], Range{}) ? array[index] : fallback;
}

}  // namespace

void AttributeStore::update(std::span<const PlacedShape> shapes, std::span<const MeshNeeds> needs) {
  std::unordered_set<const Mesh*> wanted;
  for (const PlacedShape& shape : shapes) {
    if (shape.mesh != nullptr) wanted.insert(shape.mesh->get());
  }
  std::erase_if(entries_, [&](const auto& item) {
    if (wanted.contains(item.first)) return false;
    faces_.release(item.second.faces);
    vertices_.release(item.second.vertices);
    vertex_extras_.release(item.second.vertex_extras);
    tangents_.release(item.second.tangents);
    vertex_keys_.release(item.second.vertex_keys);
    curve_points_.release(item.second.curve_points);
    attributes_.release(item.second.attributes);
    attribute_values_.release(item.second.attribute_values);
    return true;
  });
  for (const PlacedShape& shape : shapes) {
    if (shape.mesh == nullptr) continue;
    Entry& entry = entries_[shape.mesh->get()];
    if (!entry.mesh) entry = store(*shape.mesh);
    const MeshNeeds wants = needs[material_index(shape.material)];
    if (wants.tangents && entry.tangents.count == 0) add_tangents(entry);
    if (wants.graph_inputs && entry.attributes.count == 0) add_graph_inputs(entry);
  }
}

AttributeStore::Entry AttributeStore::store(const SharedMesh& mesh) {
  const MeshData& data = mesh->data();
  const auto count = static_cast<uint32_t>(data.positions.size());
  const bool has_vertices = !data.normals.empty() || !data.uvs.empty();
  const bool has_extras = !data.colors.empty() || !data.second_uvs.empty();
  const std::span keys = mesh->keys();
  Entry entry{mesh, faces_.allocate(has_vertices || has_extras || !keys.empty() ? mesh->triangle_count() : 0),
              vertices_.allocate(has_vertices ? count : 0), vertex_extras_.allocate(has_extras ? count : 0),
              vertex_keys_.allocate(static_cast<uint32_t>(keys.size()) * count)};
  vertex_keys_.array().write(entry.vertex_keys, [&](uint32_t index) {
    const auto& [positions, normals] = keys[index / count];
    return kernel::VertexKey{positions[index % count],
                             normals.empty() ? Vec3(0) : unit_or_zero(normals[index % count])};
  });
  faces_.array().write(entry.faces, [&](uint32_t index) { return data.indices[index]; });
  vertices_.array().write(entry.vertices, [&](uint32_t index) {
    return kernel::Vertex{.normal = data.normals.empty() ? Vec3(0) : unit_or_zero(data.normals[index]),
                          .uv = finite_item_or(data.uvs, index, Vec2(0))};
  });
  vertex_extras_.array().write(entry.vertex_extras, [&](uint32_t index) {
    return kernel::VertexExtras{finite_item_or(data.colors, index, Vec4(1)),
                                finite_item_or(data.second_uvs, index, Vec2(0))};
  });
  if (mesh->has_curves()) store_curves(entry);
  return entry;
}

void AttributeStore::store_curves(Entry& entry) {
  const MeshData& data = entry.mesh->data();
  const std::vector<CurvePiece> pieces = pieces_of(*entry.mesh);
  entry.faces = faces_.allocate(static_cast<uint32_t>(pieces.size()));
  faces_.array().write(entry.faces, [&](uint32_t index) { return face_of(*entry.mesh, pieces[index]); });
  const auto points = static_cast<uint32_t>(data.positions.size());
  entry.curve_points = curve_points_.allocate(data.strands.basis != CurveBasis::linear ? points : 0);
  curve_points_.array().write(entry.curve_points,
                              [&](uint32_t index) { return Vec4(data.positions[index], data.strands.radii[index]); });
  if (!data.uvs.empty()) return;

  // By default U runs along each strand, and V from the first strand to the last.
  std::vector<Vec2> uvs;
  const std::vector<uint32_t>& counts = data.strands.counts;
  const float unreached = data.strands.basis != CurveBasis::linear ? 1 : 0;
  for (size_t strand = 0; strand < counts.size(); ++strand) {
    const float span = max(static_cast<float>(counts[strand] - 1) - 2 * unreached, 1.0f);
    for (uint32_t point = 0; point < counts[strand]; ++point)
      uvs.emplace_back((static_cast<float>(point) - unreached) / span,
                       (static_cast<double>(strand) + 0.5) / static_cast<double>(counts.size()));
  }
  entry.vertices = vertices_.allocate(points);
  vertices_.array().write(entry.vertices, [&](uint32_t index) { return kernel::Vertex{Vec3(0), uvs[index]}; });
}

void AttributeStore::add_graph_inputs(Entry& entry) {
  const MeshData& data = entry.mesh->data();
  if (entry.faces.count == 0) {
    entry.faces = faces_.allocate(entry.mesh->triangle_count());
    faces_.array().write(entry.faces, [&](uint32_t index) { return data.indices[index]; });
  }
  std::vector<float> values;
  for (const Vec3 position : data.positions) values.insert(values.end(), {position.x, position.y, position.z});
  std::vector<kernel::MeshAttribute> records{{kernel::MeshAttribute::position, 0, 3, 0}};
  for (const NamedAttribute& attribute : data.attributes) {
    records.push_back({attribute_key(attribute.name), static_cast<uint32_t>(values.size()), attribute.channels,
                       attribute.is_per_face ? 1U : 0U});
    values.insert(values.end(), attribute.values.begin(), attribute.values.end());
  }
  if (values.size() > UINT32_MAX - attribute_values_.array().size())
    throw InputError("the attributes that textures read are over the limit of 16 GiB");
  entry.attribute_values = attribute_values_.allocate(static_cast<uint32_t>(values.size()));
  attribute_values_.array().write(entry.attribute_values,
                                  [&](uint32_t index) { return is_finite(values[index]) ? values[index] : 0; });
  for (kernel::MeshAttribute& record : records) record.first_value += entry.attribute_values.first;
  entry.attributes = attributes_.allocate(static_cast<uint32_t>(records.size()));
  attributes_.array().write(entry.attributes, [&](uint32_t index) { return records[index]; });
}

void AttributeStore::add_tangents(Entry& entry) {
  // On a flat face, the tangent that the kernel finds from the UVs is already the right one.
  const MeshData& data = entry.mesh->data();
  if (data.tangents.empty() && (data.normals.empty() || data.uvs.empty())) return;
  const std::vector<Vec4> tangents = corner_tangents(*entry.mesh);
  entry.tangents = tangents_.allocate(static_cast<uint32_t>(tangents.size()));
  tangents_.array().write(entry.tangents, [&](uint32_t index) { return tangents[index]; });
}

void AttributeStore::bind(const Mesh& mesh, kernel::Object& object) const {
  const Entry& entry = entries_.at(&mesh);
  object.first_face = entry.faces.first;
  object.first_vertex = entry.vertices.first;
  object.first_vertex_extra = entry.vertex_extras.first;
  object.first_tangent = entry.tangents.first;
  const MeshData& data = mesh.data();
  if (!data.normals.empty()) object.flags |= kernel::Object::has_normals;
  if (!data.uvs.empty()) object.flags |= kernel::Object::has_uvs;
  if (!data.second_uvs.empty()) object.flags |= kernel::Object::has_second_uvs;
  if (!data.colors.empty()) object.flags |= kernel::Object::has_colors;
  if (entry.tangents.count > 0) object.flags |= kernel::Object::has_tangents;
  if (!data.tangents.empty()) object.flags |= kernel::Object::has_own_tangents;
  if (mesh.has_curves()) {
    object.flags |= kernel::Object::curves | kernel::Object::has_uvs;
    object.first_vertex_key = entry.curve_points.first;
  }
  if (mesh.keys().empty()) return;

  object.flags |= kernel::Object::deforming;
  object.first_vertex_key = entry.vertex_keys.first;
  object.vertex_count = static_cast<uint32_t>(data.positions.size());
  object.vertex_segments = static_cast<uint32_t>(mesh.keys().size() - 1);
  object.time = 0.5f;
}

}  // namespace twinray
