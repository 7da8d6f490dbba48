#include "scene/io/formats/ply/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>

#include "scene/io/formats/ply/header.h"

namespace twinray::io {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(Vec3) == 3 * sizeof(float));

std::string header_of(const MeshData& mesh) {
  std::string header = "ply\nformat binary_little_endian 1.0\n";
  if (!mesh.uvs.empty()) header += "comment The UV origin is at the top left.\n";
  header += fmt::format("element vertex {}\n", mesh.positions.size());
  header += "property float x\nproperty float y\nproperty float z\n";
  if (!mesh.normals.empty()) header += "property float nx\nproperty float ny\nproperty float nz\n";
  if (!mesh.uvs.empty()) header += "property float u\nproperty float v\n";
  const auto declare = [&](const auto& array, const auto& names) {
    if (!array.empty()) header += fmt::format("property float {}\n", fmt::join(names, "\nproperty float "));
  };
  declare(mesh.second_uvs, ply::second_uv_names);
  declare(mesh.colors, ply::color_names);
  declare(mesh.tangents, ply::tangent_names);
  header += fmt::format("element face {}\n", mesh.indices.size());
  return header + "property list uchar uint vertex_indices\nend_header\n";
}

template <typename Value>
void append(std::string& bytes, const Value& value) {
  bytes.append(std::bit_cast<std::array<char, sizeof(Value)>>(value).data(), sizeof(Value));
}

}  // namespace

std::string write_ply(const MeshData& mesh) {
  std::string bytes = header_of(mesh);
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    append(bytes, mesh.positions[vertex]);
    for_each_attribute(mesh, [&](const char* /*name*/, const auto& array) {
      if (!array.empty()) append(bytes, array[vertex]);
    });
  }
  for (const UVec3& corners : mesh.indices) {
    append(bytes, uint8_t{3});
    append(bytes, corners);
  }
  return bytes;
}

}  // namespace twinray::io
