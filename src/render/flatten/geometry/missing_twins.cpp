#include "render/flatten/geometry/missing_twins.h"

#include <algorithm>
#include <utility>

#include "render/flatten/geometry/transforms.h"
#include "scene/query/twin_faces.h"

namespace twinray {
namespace {

/// Returns the mesh with a reversed copy of each triangle that has no twin.
SharedMesh with_twins(const SharedMesh& mesh, std::span<const uint32_t> twins) {
  std::vector<uint32_t> lone;
  for (uint32_t face = 0; face < twins.size(); ++face) {
    if (twins[face] == no_twin && mesh->triangle(face).is_usable()) lone.push_back(face);
  }
  if (lone.empty()) return mesh;

  MeshData data = mesh->data();
  const auto count = static_cast<uint32_t>(data.positions.size());
  const auto repeat = [](const char* /*name*/, auto& array) {
    array.resize(2 * array.size());
    std::copy_n(array.begin(), array.size() / 2, array.begin() + std::ssize(array) / 2);
  };
  repeat("positions", data.positions);
  for_each_attribute(data, repeat);
  for (size_t index = count; index < data.normals.size(); ++index) data.normals[index] *= -1;
  for (size_t index = count; index < data.tangents.size(); ++index) data.tangents[index].w *= -1;
  for (const uint32_t face : lone) {
    const UVec3 corners = data.indices[face] + count;
    data.indices.emplace_back(corners.x, corners.z, corners.y);
    if (!data.polygon_sizes.empty()) data.polygon_sizes.push_back(3);
  }
  for (auto& [name, is_per_face, channels, values] : data.attributes) {
    if (!is_per_face) repeat("", values);
    for (size_t index = 0; is_per_face && index < lone.size() * channels; ++index)
      values.push_back(float{values[size_t{lone[index / channels]} * channels + index % channels]});
  }
  return std::make_shared<const Mesh>(std::move(data));
}

std::vector<SharedMesh> with_twins(std::span<const std::pair<SharedMesh, bool>> group) {
  std::vector<const Mesh*> meshes(group.size());
  std::ranges::transform(group, meshes.begin(), [](const auto& member) { return member.first.get(); });
  const TwinFaces faces(meshes);
  std::vector<SharedMesh> completed;
  for (const auto& [mesh, needs_twins] : group) {
    const std::span twins(&faces.twins[faces.starts[completed.size()]], mesh->triangle_count());
    completed.push_back(needs_twins ? with_twins(mesh, twins) : mesh);
  }
  return completed;
}

}  // namespace

void MissingTwins::supply(const Scene& scene, std::span<PlacedShape> shapes) {
  auto known = std::exchange(replacements_, {});
  if (std::ranges::none_of(shapes, &PlacedShape::is_doubled)) return;

  // The corners of two deformed twins need not stay exactly together, so those are taken on trust.
  const auto needs_twins = [&](const PlacedShape& shape) {
    return shape.is_doubled && !scene.node(shape.node).deformation;
  };
  const auto is_drawn_mesh = [](const PlacedShape& shape) {
    return shape.mesh != nullptr && shape.is_drawn() && (*shape.mesh)->triangle_count() > 0;
  };
  std::map<TransformKey, std::vector<PlacedShape*>> spaces;
  for (const PlacedShape& shape : shapes) {
    if (needs_twins(shape) && is_drawn_mesh(shape)) spaces[transform_key_of(shape.world_from_shape)];
  }
  for (PlacedShape& shape : shapes) {
    const auto space = is_drawn_mesh(shape) ? spaces.find(transform_key_of(shape.world_from_shape)) : spaces.end();
    if (space != spaces.end()) space->second.push_back(&shape);
  }

  for (const auto& [space, members] : spaces) {
    Group group;
    for (const PlacedShape* shape : members) group.emplace_back(*shape->mesh, needs_twins(*shape));
    replacements_.insert(known.extract(group));
    const auto [entry, is_new] = replacements_.try_emplace(group);
    if (is_new) entry->second = with_twins(group);
    for (size_t index = 0; index < members.size(); ++index) {
      if (entry->second[index] != group[index].first) members[index]->mesh = &entry->second[index];
    }
  }
}

}  // namespace twinray
