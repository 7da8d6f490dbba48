#include "scene/io/obj/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "scene/io/scanner.h"

namespace twinray::io {
namespace {

/// Turns a file's references to one kind of vertex data into indices. A face may come before the data that it names,
/// so the highest reference is checked at the end.
class References {
 public:
  References(const SourceFile& file, std::string_view kind) : file_(file), kind_(kind) {}

  /// References count from 1, or backwards from the latest of the `defined` entries.
  uint32_t resolve(int64_t reference, std::string_view word, size_t defined) {
    if (reference > highest_) {
      highest_ = reference;
      highest_word_ = word;
    }
    const int64_t index = reference < 0 ? static_cast<int64_t>(defined) + reference : reference - 1;
    if (index < 0) fail(word, defined);
    return static_cast<uint32_t>(index);
  }

  void check(size_t defined) const {
    if (highest_ > static_cast<int64_t>(defined)) fail(highest_word_, defined);
  }

 private:
  [[noreturn]] void fail(std::string_view word, size_t defined) const {
    file_.place_of(word).fail(fmt::format("there is no {} {}; the file has {}, counted from 1", kind_, word, defined));
  }

  const SourceFile& file_;
  std::string_view kind_;
  int64_t highest_ = 0;
  std::string_view highest_word_;
};

class ObjReader {
 public:
  ObjReader(const SourceFile& file, Warnings& warnings)
      : file_(file),
        warnings_(warnings),
        scanner_(file),
        positions_(file, "vertex"),
        uvs_(file, "texture coordinate"),
        normals_(file, "normal") {}

  PolygonMesh read() && {
    for (; !scanner_.at_end(); scanner_.next_line()) read_statement(scanner_.word());
    positions_.check(mesh_.positions.size());
    uvs_.check(mesh_.uvs.size());
    normals_.check(mesh_.normals.size());
    decode_colors(mesh_.colors);
    if (!mesh_.colors.empty()) mesh_.colors.resize(mesh_.positions.size(), Vec4(1));
    if (!mesh_.smoothing_groups.empty()) mesh_.smoothing_groups.resize(mesh_.face_sizes.size());
    return std::move(mesh_);
  }

 private:
  void read_statement(std::string_view keyword) {
    const Place place = file_.place_of(keyword);
    if (keyword == "v") {
      read_position();
    } else if (keyword == "vt") {
      const auto u = scanner_.number<float>();
      mesh_.uvs.emplace_back(u, scanner_.has_word() ? scanner_.number<float>() : 0.0f);
    } else if (keyword == "vn") {
      mesh_.normals.push_back(read_vector());
    } else if (keyword == "f") {
      read_face(place);
    } else if (keyword == "mtllib") {
      if (scanner_.has_word()) mesh_.named_files.push_back(scanner_.rest_of_line());
    } else if (keyword == "usemtl" || keyword == "o" || keyword == "g") {
      (keyword == "usemtl" ? part_.material : part_.name) = scanner_.rest_of_line();
      part_index_.reset();
    } else if (keyword == "s") {
      const std::string_view group = scanner_.word();
      smoothing_group_ = parse_number<uint32_t>(group).value_or(group == "on" ? 1 : 0);
    } else if (keyword == "l" || keyword == "p") {
      warnings_.add(place, "lines and points are ignored");
    } else if (!keyword.empty()) {
      warnings_.add(place, "OBJ statements that do not describe polygons are ignored");
    }
  }

  Vec3 read_vector() {
    Vec3 vector;
    for (int axis = 0; axis < 3; ++axis) vector[axis] = scanner_.number<float>();
    return vector;
  }

  void read_position() {
    mesh_.positions.push_back(read_vector());
    if (!scanner_.has_word()) return;
    Vec4 extra(1);
    int count = 0;
    for (; count < 4 && scanner_.has_word(); ++count) extra[count] = scanner_.number<float>();
    if (count < 3) return;  // A weight, which only curves use.
    mesh_.colors.resize(mesh_.positions.size(), Vec4(1));
    mesh_.colors.back() = extra;
  }

  uint32_t part_index() {
    if (part_index_) return *part_index_;
    const auto [entry, is_new] = part_indices_.try_emplace(part_, static_cast<uint32_t>(mesh_.parts.size()));
    if (is_new) mesh_.parts.push_back(part_);
    return *(part_index_ = entry->second);
  }

  void read_face(const Place& place) {
    uint32_t size = 0;
    for (; scanner_.has_word(); ++size) mesh_.corners.push_back(read_corner(scanner_.word()));
    if (size < 3) {
      mesh_.corners.resize(mesh_.corners.size() - size);
      return warnings_.add(place, "faces of fewer than 3 corners are ignored");
    }
    mesh_.face_sizes.push_back(size);
    mesh_.face_parts.push_back(part_index());
    if (smoothing_group_ != 0 && mesh_.corners.back().normal == PolygonMesh::none) {
      mesh_.smoothing_groups.resize(mesh_.face_sizes.size());
      mesh_.smoothing_groups.back() = smoothing_group_;
    }
  }

  /// One of: position, position/uv, position//normal, position/uv/normal.
  PolygonMesh::Corner read_corner(std::string_view word) {
    const auto next_part = [&] {
      const std::string_view part(word.begin(), std::ranges::find(word, '/'));
      word.remove_prefix(min(part.size() + 1, word.size()));
      return part;
    };
    const auto index = [&](std::string_view part, References& references, size_t defined) {
      return references.resolve(scanner_.to_number<int64_t>(part), part, defined);
    };

    PolygonMesh::Corner corner{.position = index(next_part(), positions_, mesh_.positions.size())};
    if (const std::string_view part = next_part(); !part.empty()) corner.uv = index(part, uvs_, mesh_.uvs.size());
    if (!word.empty()) corner.normal = index(word, normals_, mesh_.normals.size());
    return corner;
  }

  const SourceFile& file_;
  Warnings& warnings_;
  Scanner scanner_;
  References positions_, uvs_, normals_;
  PolygonMesh mesh_;

  // What the next face belongs to.
  PolygonMesh::Part part_;
  std::optional<uint32_t> part_index_;
  std::map<PolygonMesh::Part, uint32_t> part_indices_;
  uint32_t smoothing_group_ = 0;
};

}  // namespace

PolygonMesh read_obj(const SourceFile& file, Warnings& warnings) {
  file.require_text();
  return ObjReader(file, warnings).read();
}

}  // namespace twinray::io
