#include "render/flatten/attribute_store.h"

#include <unordered_set>

namespace twinray {
namespace {

/// Zero, which shading ignores, for a normal that has no direction.
Vec3 unit_or_zero(Vec3 normal) {
  const Vec3 unit = glm::normalize(DVec3(normal));
  return is_finite(unit) ? unit : Vec3(0);
}

Vec2 finite_or_zero(Vec2 uv) { return is_finite(uv.x) && is_finite(uv.y) ? uv : Vec2(0); }

}  // namespace

void AttributeStore::update(std::span<const PlacedShape> shapes) {
  std::unordered_set<const Mesh*> wanted;
  std::vector<const SharedMesh*> added;
  for (const PlacedShape& shape : shapes) {
    if (shape.mesh == nullptr || !wanted.insert(shape.mesh->get()).second) continue;
    if (!entries_.contains(shape.mesh->get())) added.push_back(shape.mesh);
  }
  std::erase_if(entries_, [&](const auto& item) {
    if (wanted.contains(item.first)) return false;
    faces_.release(item.second.faces);
    vertices_.release(item.second.vertices);
    return true;
  });
  for (const SharedMesh* mesh : added) entries_[mesh->get()] = store(*mesh);
}

AttributeStore::Entry AttributeStore::store(const SharedMesh& mesh) {
  const MeshData& data = mesh->data();
  if (data.normals.empty() && data.uvs.empty()) return {.mesh = mesh};

  Entry entry{mesh, faces_.allocate(mesh->triangle_count()),
              vertices_.allocate(static_cast<uint32_t>(data.positions.size()))};
  faces_.array().write(entry.faces, [&](uint32_t index) { return data.indices[index]; });
  vertices_.array().write(entry.vertices, [&](uint32_t index) {
    return kernel::Vertex{.normal = data.normals.empty() ? Vec3(0) : unit_or_zero(data.normals[index]),
                          .uv = data.uvs.empty() ? Vec2(0) : finite_or_zero(data.uvs[index])};
  });
  return entry;
}

void AttributeStore::describe(const Mesh& mesh, kernel::Object& object) const {
  const Entry& entry = entries_.at(&mesh);
  object.first_face = entry.faces.first;
  object.first_vertex = entry.vertices.first;
  if (!mesh.data().normals.empty()) object.flags |= kernel::Object::has_normals;
  if (!mesh.data().uvs.empty()) object.flags |= kernel::Object::has_uvs;
}

}  // namespace twinray
