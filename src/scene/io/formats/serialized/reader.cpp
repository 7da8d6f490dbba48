#include "scene/io/formats/serialized/reader.h"

#include <fmt/format.h>

#include "base/inflate.h"
#include "scene/io/common/bytes.h"

// Each mesh is a magic number, a version and a zlib stream. The file ends with their offsets and their count.

namespace twinray::io {
namespace {

enum Flag : uint32_t { has_normals = 1, has_uvs = 2, has_colors = 8, is_flat = 0x10, is_double = 0x2000 };

/// Checks the magic number, and returns the version.
uint16_t take_header(ByteReader& bytes) {
  if (bytes.take<uint16_t>() != 0x041C) throw InputError("this is not a Mitsuba mesh: it has the wrong magic number");
  const auto version = bytes.take<uint16_t>();
  if (version != 3 && version != 4) throw InputError(fmt::format("its version is {}, but must be 3 or 4", version));
  return version;
}

uint64_t offset_of_mesh(std::string_view file, uint32_t index) {
  ByteReader start(file);
  const size_t entry_size = take_header(start) == 4 ? 8 : 4;
  if (index == 0) return 0;
  const auto count = ByteReader(file.substr(file.size() - 4)).take<uint32_t>();
  if (count > (file.size() - 4) / entry_size) throw InputError("the file is cut short");
  if (index >= count)
    throw InputError(fmt::format("there is no shape {}; the file has {}, counted from 0", index, count));
  ByteReader entry(file.substr(file.size() - 4 - (count - index) * entry_size));
  return entry_size == 8 ? entry.take<uint64_t>() : entry.take<uint32_t>();
}

template <int size>
std::vector<glm::vec<size, float>> take_vectors(ByteReader& bytes, uint64_t count, uint32_t flags) {
  const bool is_wide = (flags & is_double) != 0;
  ByteReader array(bytes.take_bytes(count, size * (is_wide ? sizeof(double) : sizeof(float))));
  std::vector<glm::vec<size, float>> vectors(count);
  for (auto& vector : vectors) {
    for (int i = 0; i < size; ++i) vector[i] = is_wide ? static_cast<float>(array.take<double>()) : array.take<float>();
  }
  return vectors;
}

PolygonMesh read_mesh(ByteReader bytes, uint16_t version) {
  const auto flags = bytes.take<uint32_t>();
  while (version == 4 && bytes.take<char>() != '\0') {
  }  // The loop skips the mesh's name.
  const auto vertices = bytes.take<uint64_t>();
  const auto triangles = bytes.take<uint64_t>();

  PolygonMesh mesh{.positions = take_vectors<3>(bytes, vertices, flags)};
  if ((flags & has_normals) != 0) mesh.normals = take_vectors<3>(bytes, vertices, flags);
  if ((flags & has_uvs) != 0) mesh.uvs = take_vectors<2>(bytes, vertices, flags);
  for (const Rgb color : take_vectors<3>(bytes, (flags & has_colors) != 0 ? vertices : 0, flags)) {
    mesh.colors.emplace_back(color, 1);
  }

  ByteReader indices(bytes.take_bytes(triangles, 3 * sizeof(uint32_t)));
  while (!indices.rest().empty()) mesh.add_corner(indices.take<uint32_t>());
  mesh.face_sizes.assign(triangles, 3);
  mesh.is_faceted = (flags & is_flat) != 0;
  return mesh;
}

}  // namespace

PolygonMesh read_serialized(const SourceFile& file, uint32_t index) {
  return file.with_error_context([&] {
    ByteReader bytes(file.contents());
    bytes.take_bytes(offset_of_mesh(file.contents(), index));
    const uint16_t version = take_header(bytes);
    return read_mesh(ByteReader(inflate_stream(bytes.rest())), version);
  });
}

}  // namespace twinray::io
