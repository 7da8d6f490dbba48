#include "scene/io/formats/off/reader.h"

#include <fmt/format.h>

#include "scene/io/common/scanner.h"

namespace twinray::io {
namespace {

struct OffHeader {
  bool has_uvs = false, has_colors = false, has_normals = false;
  uint32_t vertices = 0, faces = 0;
};

/// The keyword is [ST][C][N]OFF, and is optional. Many of ModelNet's files have no line break after it.
OffHeader read_off_header(Scanner& scanner) {
  OffHeader header;
  std::string_view word = scanner.word_on_any_line();
  if (const size_t end = word.find("OFF"); end != std::string_view::npos) {
    const std::string_view letters = word.substr(0, end);
    if (letters.find_first_not_of("STCN") != std::string_view::npos)
      scanner.fail_expecting("OFF in 3 dimensions", word);
    const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
    header = {.has_uvs = has('S'), .has_colors = has('C'), .has_normals = has('N')};
    word = word.size() > end + 3 ? word.substr(end + 3) : scanner.word_on_any_line();
  }
  header.vertices = scanner.to_number<uint32_t>(word);
  header.faces = scanner.number<uint32_t>();
  scanner.next_line();
  return header;
}

/// Reads the numbers that are left on a line.
void read_rest_of_row(Scanner& scanner, std::vector<float>& row) {
  row.clear();
  while (scanner.has_word()) row.push_back(scanner.number<float>());
}

}  // namespace

PolygonMesh read_off(const SourceFile& file, Warnings& warnings, DVec3 origin) {
  Scanner scanner(file);
  const OffHeader header = read_off_header(scanner);
  if (uint64_t{header.vertices} + header.faces > file.contents().size() / 2)
    file.fail(fmt::format("the file is too short for its {} vertices and {} faces", header.vertices, header.faces));

  PolygonMesh mesh;
  std::vector<float> row;
  const size_t color_at = header.has_normals ? 3 : 0;
  const size_t uv_size = header.has_uvs ? 2 : 0;
  for (uint32_t vertex = 0; vertex < header.vertices; ++vertex) {
    const auto x = scanner.to_number<double>(scanner.word_on_any_line());
    mesh.positions.emplace_back(DVec3{x, scanner.number<double>(), scanner.number<double>()} - origin);
    read_rest_of_row(scanner, row);
    if (row.size() < color_at + uv_size) scanner.fail_expecting("a number", scanner.word());
    if (header.has_normals) mesh.normals.emplace_back(row[0], row[1], row[2]);
    if (header.has_uvs) mesh.uvs.emplace_back(row[row.size() - 2], row.back());
    if (header.has_colors && row.size() >= color_at + 3 + uv_size)
      mesh.colors.emplace_back(row[color_at], row[color_at + 1], row[color_at + 2], 1);
  }
  if (mesh.colors.size() < mesh.positions.size()) mesh.colors.clear();

  std::vector<bool> has_color;
  for (uint32_t face = 0; face < header.faces; ++face) {
    const std::string_view first = scanner.word_on_any_line();
    const auto size = scanner.to_number<uint32_t>(first);
    for (uint32_t corner = 0; corner < size; ++corner) {
      const auto vertex = scanner.to_number<uint32_t>(scanner.word_on_any_line());
      scanner.location().with_error_context([&] { mesh.add_corner(vertex); });
    }
    read_rest_of_row(scanner, row);
    if (size < 3) {
      warnings.add(file.location_of(first), "faces with fewer than 3 corners are ignored");
      mesh.corners.resize(mesh.corners.size() - size);
      continue;
    }
    mesh.face_sizes.push_back(size);
    has_color.push_back(row.size() >= 3);
    mesh.face_colors.push_back(has_color.back() ? Vec4(row[0], row[1], row[2], 1) : Vec4(0));
  }

  if (std::ranges::count(has_color, true) == 0) mesh.face_colors.clear();
  decode_colors(mesh.colors, warnings);
  decode_colors(mesh.face_colors, warnings);
  for (size_t face = 0; face < mesh.face_colors.size(); ++face) {
    if (!has_color[face]) mesh.face_colors[face] = Vec4(0.8f, 0.8f, 0.8f, 1);
  }
  return mesh;
}

}  // namespace twinray::io
