#include "scene/io/formats/ply/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>

#include "scene/io/formats/ply/columns.h"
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
  const auto declare_named = [&](bool of_faces) {
    for (const auto& [name, is_per_face, channels, values] : mesh.attributes) {
      for (uint32_t channel = 0; is_per_face == of_faces && channel < channels; ++channel)
        header += fmt::format("property float {}{}{}\n", ply::attribute_prefix, name,
                              channels == 1 ? "" : fmt::format("_{}", channel));
    }
  };
  const auto& [basis, radii, counts] = mesh.strands;
  if (!counts.empty()) header += "property float radius\n";
  declare_named(false);
  if (!counts.empty()) {
    header += fmt::format("element {}_curve {}\nproperty uint points\n", names_of(basis)[static_cast<size_t>(basis)],
                          counts.size());
    return header + "end_header\n";
  }
  header += fmt::format("element face {}\nproperty list uchar uint vertex_indices\n", mesh.indices.size());
  declare_named(true);
  if (!mesh.polygon_sizes.empty())
    header += fmt::format("element polygon {}\nproperty uint corners\n", mesh.polygon_sizes.size());
  if (!mesh.creases.empty())
    header += fmt::format("element edge {}\nproperty uint vertex1\nproperty uint vertex2\nproperty float crease\n",
                          mesh.creases.size());
  return header + "end_header\n";
}

template <typename Value>
void append(std::string& bytes, const Value& value) {
  bytes.append(std::bit_cast<std::array<char, sizeof(Value)>>(value).data(), sizeof(Value));
}

}  // namespace

std::string write_ply(const MeshData& mesh) {
  std::string bytes = header_of(mesh);
  const auto append_named = [&](bool of_faces, size_t item) {
    for (const auto& [name, is_per_face, channels, values] : mesh.attributes) {
      for (uint32_t channel = 0; is_per_face == of_faces && channel < channels; ++channel)
        append(bytes, values[item * channels + channel]);
    }
  };
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    append(bytes, mesh.positions[vertex]);
    for_each_attribute(mesh, [&](const char* /*name*/, const auto& array) {
      if (!array.empty()) append(bytes, array[vertex]);
    });
    if (!mesh.strands.counts.empty()) append(bytes, mesh.strands.radii[vertex]);
    append_named(false, vertex);
  }
  for (const UVec3& corners : mesh.indices) {
    append(bytes, uint8_t{3});
    append(bytes, corners);
    append_named(true, &corners - mesh.indices.data());
  }
  for (const uint32_t count : mesh.strands.counts) append(bytes, count);
  for (const uint32_t size : mesh.polygon_sizes) append(bytes, size);
  for (const Crease& crease : mesh.creases) append(bytes, crease);
  return bytes;
}

}  // namespace twinray::io
