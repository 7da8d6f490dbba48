#include "render/flatten/geometry/attribute_store.h"

#include <unordered_set>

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

void AttributeStore::update(std::span<const PlacedShape> shapes, const std::vector<bool>& needs_tangents) {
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
    return true;
  });
  for (const PlacedShape& shape : shapes) {
    if (shape.mesh == nullptr) continue;
    Entry& entry = entries_[shape.mesh->get()];
    if (!entry.mesh) entry = store(*shape.mesh);
    if (needs_tangents[material_index(shape.material)] && entry.tangents.count == 0) add_tangents(entry);
  }
}

AttributeStore::Entry AttributeStore::store(const SharedMesh& mesh) {
  const MeshData& data = mesh->data();
  const auto count = static_cast<uint32_t>(data.positions.size());
  const bool has_vertices = !data.normals.empty() || !data.uvs.empty();
  const bool has_extras = !data.colors.empty() || !data.second_uvs.empty();
  const std::span keys = mesh->keys();
  const Entry entry{mesh, faces_.allocate(has_vertices || has_extras || !keys.empty() ? mesh->triangle_count() : 0),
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
  return entry;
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
  if (mesh.keys().empty()) return;

  object.flags |= kernel::Object::deforming;
  object.first_vertex_key = entry.vertex_keys.first;
  object.vertex_count = static_cast<uint32_t>(data.positions.size());
  object.vertex_segments = static_cast<uint32_t>(mesh.keys().size() - 1);
  object.time = 0.5f;
}

}  // namespace twinray
