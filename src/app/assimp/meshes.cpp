#include "app/assimp/meshes.h"

#include <fmt/format.h>

namespace twinray::assimp {
namespace {

/// Adds an accessor with value_at(vertex) for each vertex.
std::string add_vertices(Glb& glb, const aiMesh& mesh, const auto& value_at) {
  std::vector<float> values;
  for (uint32_t vertex = 0; vertex < mesh.mNumVertices; ++vertex)
    std::ranges::copy(value_at(vertex), std::back_inserter(values));
  return glb.add_floats(values, static_cast<uint32_t>(value_at(0).size()));
}

std::array<float, 3> array_of(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

/// Adds as many sets of four bones as any vertex needs.
void add_influences(const aiMesh& mesh, Glb& glb, ObjectText& attributes) {
  struct Set {
    std::vector<uint32_t> joints;
    std::vector<float> weights;
  };
  std::vector<Set> sets;
  std::vector<uint32_t> used(mesh.mNumVertices);
  for (uint32_t bone = 0; bone < mesh.mNumBones; ++bone) {
    for (const aiVertexWeight& weight : std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights)) {
      const uint32_t slot = used.at(weight.mVertexId)++;
      if (slot / 4 == sets.size())
        sets.push_back({std::vector<uint32_t>(4 * used.size()), std::vector<float>(4 * used.size())});
      sets[slot / 4].joints[size_t{4} * weight.mVertexId + slot % 4] = bone;
      sets[slot / 4].weights[size_t{4} * weight.mVertexId + slot % 4] = weight.mWeight;
    }
  }
  for (size_t set = 0; set < sets.size(); ++set) {
    attributes.add(fmt::format("JOINTS_{}", set), glb.add_indices(sets[set].joints, 4));
    attributes.add(fmt::format("WEIGHTS_{}", set), glb.add_floats(sets[set].weights, 4));
  }
}

std::string targets_of(const aiMesh& mesh, Glb& glb) {
  std::vector<std::string> targets;
  for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    ObjectText target;
    const auto add = [&](std::string_view name, const aiVector3D* morphed, const aiVector3D* base) {
      if (morphed == nullptr || base == nullptr || shape->mNumVertices != mesh.mNumVertices) return;
      target.add(name,
                 add_vertices(glb, mesh, [&](uint32_t vertex) { return array_of(morphed[vertex] - base[vertex]); }));
    };
    add("POSITION", shape->mVertices, mesh.mVertices);
    add("NORMAL", shape->mNormals, mesh.mNormals);
    targets.push_back(target.text());
  }
  return io::json::list_text(targets);
}

}  // namespace

ObjectText primitive_of(const aiMesh& mesh, Glb& glb) {
  ObjectText attributes;
  const auto add = [&](std::string_view name, const auto& value_at) {
    attributes.add(name, add_vertices(glb, mesh, value_at));
  };
  add("POSITION", [&](uint32_t vertex) { return array_of(mesh.mVertices[vertex]); });
  if (mesh.HasNormals()) add("NORMAL", [&](uint32_t vertex) { return array_of(mesh.mNormals[vertex]); });
  for (uint32_t set = 0; set < 2 && mesh.HasTextureCoords(set); ++set) {
    const aiVector3D* uvs = mesh.mTextureCoords[set];
    add(fmt::format("TEXCOORD_{}", set), [&](uint32_t vertex) { return std::array{uvs[vertex].x, 1 - uvs[vertex].y}; });
  }
  if (const aiColor4D* colors = mesh.mColors[0])
    add("COLOR_0", [&](uint32_t vertex) { return std::array{colors[vertex].r, colors[vertex].g, colors[vertex].b}; });
  add_influences(mesh, glb, attributes);

  // Importing has left each mesh with points, lines or triangles alone.
  const uint32_t corners = mesh.mFaces[0].mNumIndices;
  std::vector<uint32_t> indices;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
    indices.insert(indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
  return object({{"attributes", attributes.text()},
                 {"indices", glb.add_indices(indices)},
                 {"mode", corners == 3 ? "4" : std::to_string(corners - 1)},
                 {"targets", targets_of(mesh, glb)}});
}

std::vector<float> columns_of(const aiMatrix4x4& matrix) {
  std::vector<float> values(16);
  for (uint32_t index = 0; index < 16; ++index) values[index] = matrix[index % 4][index / 4];
  return values;
}

}  // namespace twinray::assimp
