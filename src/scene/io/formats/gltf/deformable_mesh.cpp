#include "scene/io/formats/gltf/deformable_mesh.h"

namespace twinray::io::gltf {
namespace {

template <int size>
std::vector<glm::vec<size, float>> morphed(const Morphable& attribute, std::span<const float> weights) {
  std::vector vectors = attribute.base.vectors<size>();
  for (size_t index = 0; index < min(attribute.targets.size(), weights.size()); ++index) {
    if (weights[index] == 0) continue;
    const auto& [width, changes] = attribute.targets[index];
    for (size_t i = 0; i < changes.size(); ++i)
      vectors[i / width][static_cast<int>(i % width)] += weights[index] * changes[i];
  }
  return vectors;
}

/// Returns each vertex's transform by linear blend skinning. The weights need not add up to 1, and a vertex that has
/// none stays where it is.
std::vector<Affine> blend(const Skin& skin, std::vector<Affine> joints, size_t vertices) {
  for (size_t joint = 0; joint < skin.inverse_binds.size(); ++joint)
    joints[joint] = joints[joint] * skin.inverse_binds[joint];
  std::vector<Affine> blended(vertices, Affine{glm::dmat3(0)});
  std::vector<double> totals(vertices);
  for (const auto& [indices, weights] : skin.influences) {
    for (size_t i = 0; i < weights.values.size(); ++i) {
      const double weight = weights.values[i];
      if (weight == 0) continue;
      const Affine& joint = joints[static_cast<size_t>(indices.values[i])];
      blended[i / weights.width].linear += joint.linear * weight;
      blended[i / weights.width].translation += joint.translation * weight;
      totals[i / weights.width] += weight;
    }
  }
  for (size_t vertex = 0; vertex < vertices; ++vertex) {
    blended[vertex] = totals[vertex] > 0 ? Affine::scaling(DVec3(1 / totals[vertex])) * blended[vertex] : Affine();
  }
  return blended;
}

void transform_vertices(MeshData& mesh, std::span<const Affine> transforms) {
  for (size_t vertex = 0; vertex < transforms.size(); ++vertex) {
    const Affine& transform = transforms[vertex];
    mesh.positions[vertex] = transform.point(mesh.positions[vertex]);
    if (!mesh.normals.empty()) {
      const DVec3 normal = DVec3(mesh.normals[vertex]) * glm::inverse(transform.linear);
      mesh.normals[vertex] = is_finite(Vec3(glm::normalize(normal))) ? Vec3(glm::normalize(normal)) : Vec3(0);
    }
    if (!mesh.tangents.empty()) {
      Vec4& tangent = mesh.tangents[vertex];
      tangent = {Vec3(transform.linear * DVec3(tangent)), transform.determinant() < 0 ? -tangent.w : tangent.w};
    }
  }
  for (UVec3& corners : mesh.indices) {
    if (transforms[corners.x].determinant() < 0) std::swap(corners.y, corners.z);
  }
}

}  // namespace

MeshData DeformableMesh::posed(const Rig& rig, uint32_t node, Moment moment) const {
  const std::vector<float> weights = rig.state(node, moment).weights;
  MeshData mesh;
  mesh.positions = morphed<3>(positions, weights);
  mesh.indices = triangles;
  mesh.polygon_sizes = topology.polygon_sizes;
  mesh.creases = topology.creases;
  mesh.normals = morphed<3>(normals, weights);
  mesh.tangents = morphed<4>(tangents, weights);
  mesh.uvs = morphed<2>(uvs, weights);
  mesh.second_uvs = morphed<2>(second_uvs, weights);
  mesh.colors = morphed<4>(colors, weights);
  if (skin) transform_vertices(mesh, blend(*skin, rig.world_from(skin->joints, moment), mesh.positions.size()));
  return mesh;
}

}  // namespace twinray::io::gltf
