#include "scene/io/formats/obj/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/lowercase.h"
#include "scene/common/limits.h"
#include "scene/io/common/scanner.h"

namespace twinray::io {
namespace {

/// Turns a file's references to one kind of vertex data into indices. A face may come before the data that it names,
/// so the highest reference is checked at the end.
class IndexResolver {
 public:
  IndexResolver(const SourceFile& file, std::string_view kind) : file_(file), kind_(kind) {}

  /// Returns the index for a reference, which counts from 1 or, if it is negative, backwards from the last of the
  /// `defined` entries.
  uint32_t resolve(int64_t reference, std::string_view word, size_t defined) {
    int64_t index = reference < 0 ? static_cast<int64_t>(defined) + reference : reference - 1;
    if (index < 0 || index > PolygonMesh::none) index = PolygonMesh::none;
    if (index > highest_) {
      highest_ = index;
      highest_word_ = word;
    }
    return static_cast<uint32_t>(index);
  }

  /// If a reference is out of range, returns its location and what is wrong with it.
  std::optional<std::pair<SourceLocation, std::string>> find_error(size_t defined) const {
    if (highest_ < static_cast<int64_t>(defined)) return std::nullopt;
    return std::pair(file_.location_of(highest_word_),
                     fmt::format("there is no {} {}; the file has {}, counted from 1", kind_, highest_word_, defined));
  }

 private:
  const SourceFile& file_;
  std::string_view kind_;
  int64_t highest_ = -1;
  std::string_view highest_word_;
};

class ObjReader {
 public:
  ObjReader(const SourceFile& file, Warnings& warnings, DVec3 origin)
      : file_(file),
        origin_(origin),
        warnings_(warnings),
        scanner_(file),
        positions_(file, "vertex"),
        uvs_(file, "texture coordinate"),
        normals_(file, "normal") {}

  PolygonMesh read() && {
    for (; !scanner_.at_end(); scanner_.next_line()) {
      const std::string_view keyword = scanner_.word();
      read_statement(keyword, file_.location_of(keyword));
    }
    if (const auto error = positions_.find_error(mesh_.positions.size())) error->first.fail(error->second);
    drop_invalid_indices(uvs_, mesh_.uvs.size(), &PolygonMesh::Corner::uv);
    drop_invalid_indices(normals_, mesh_.normals.size(), &PolygonMesh::Corner::normal);
    decode_colors(mesh_.colors, warnings_);
    for (const size_t index : uncolored_) mesh_.colors[index] = Vec4(1);
    if (first_point_or_line_ && !mesh_.face_sizes.empty())
      warnings_.add(*first_point_or_line_, "lines and points are ignored in a file that has faces");
    smooth_only_faces_without_normals();
    if (!mesh_.colors.empty()) mesh_.colors.resize(mesh_.positions.size(), Vec4(1));
    return std::move(mesh_);
  }

 private:
  /// Removes the UV or normal indices that are out of range, with a warning. The positions are intact, so the faces can
  /// still be drawn.
  void drop_invalid_indices(const IndexResolver& references, size_t defined, uint32_t PolygonMesh::Corner::* index) {
    const auto error = references.find_error(defined);
    if (!error) return;
    warnings_.add(error->first, error->second + ", so such corners go without");
    for (PolygonMesh::Corner& corner : mesh_.corners) {
      if (corner.*index >= defined) corner.*index = PolygonMesh::none;
    }
  }

  void smooth_only_faces_without_normals() {
    std::vector<uint32_t>& groups = mesh_.smoothing_groups;
    if (!groups.empty()) groups.resize(mesh_.face_sizes.size());
    size_t end = 0;
    for (size_t face = 0; face < groups.size(); ++face) {
      end += mesh_.face_sizes[face];
      if (mesh_.corners[end - 1].normal != PolygonMesh::none) groups[face] = 0;
    }
    if (std::ranges::count(groups, 0U) == std::ssize(groups)) groups = {};
  }

  /// Whether a word in capitals starts a statement, and not a line of prose.
  bool is_statement(const std::string& keyword) const {
    if (keyword == "mtllib" || keyword == "usemtl") return true;
    const std::string_view next = Scanner(scanner_).word();
    const bool takes_numbers = keyword == "v" || keyword == "vt" || keyword == "vn" || keyword == "f" || keyword == "s";
    return (takes_numbers && parse_loose_number<float>(next.substr(0, next.find('/')))) || keyword == "o" ||
           keyword == "g";
  }

  void read_statement(std::string_view keyword, const SourceLocation& location) {
    if (keyword == "v") {
      read_position();
    } else if (keyword == "vt") {
      const float u = scanner_.has_word() ? scanner_.number<float>() : 0;
      mesh_.uvs.emplace_back(u, scanner_.number_if_any().value_or(0));
    } else if (keyword == "vn") {
      mesh_.normals.push_back(read_normal(location));
    } else if (keyword == "f") {
      read_face(location);
    } else if (keyword == "mtllib") {
      if (scanner_.has_word()) mesh_.named_files.push_back(scanner_.rest_of_line());
    } else if (keyword == "usemtl" || keyword == "o" || keyword == "g") {
      (keyword == "usemtl" ? part_.material : part_.name) = scanner_.rest_of_line();
      part_index_.reset();
    } else if (keyword == "s") {
      const std::string_view group = scanner_.word();
      smoothing_group_ = parse_number<uint32_t>(group).value_or(group == "on" ? 1 : 0);
    } else if (keyword == "l" || keyword == "p") {
      first_point_or_line_ = first_point_or_line_.value_or(location);
      read_points(keyword == "l");
    } else if (const std::string lowered = lowercase(std::string(keyword));
               lowered != keyword && is_statement(lowered)) {
      warnings_.corrected(correction::obj_statements);
      read_statement(lowered, location);
    } else if (!keyword.empty()) {
      warnings_.add(location, "OBJ statements that do not describe polygons are ignored");
    }
  }

  /// Reads a normal. One with too few numbers becomes zero, which stands for the face's own normal.
  Vec3 read_normal(const SourceLocation& location) {
    Vec3 normal(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (!scanner_.has_word()) {
        warnings_.add(location, "normals with fewer than three numbers are ignored");
        return Vec3(0);
      }
      normal[axis] = scanner_.number<float>();
    }
    return normal;
  }

  void read_position() {
    Vec3& position = mesh_.positions.emplace_back();
    const bool is_shifted = origin_ != DVec3(0);
    for (int axis = 0; axis < 3; ++axis)
      position[axis] =
          is_shifted ? static_cast<float>(scanner_.number<double>() - origin_[axis]) : scanner_.number<float>();
    if (!scanner_.has_word()) return;
    Vec4 extra(1);
    int count = 0;
    for (std::optional<float> number; count < 4 && (number = scanner_.number_if_any());) extra[count++] = *number;
    if (count < 3) return;  // A single further number is a weight, which only curves use.
    for (size_t index = mesh_.colors.size(); index + 1 < mesh_.positions.size(); ++index) uncolored_.push_back(index);
    mesh_.colors.resize(mesh_.positions.size(), Vec4(0));
    mesh_.colors.back() = extra;
  }

  uint32_t part_index() {
    if (part_index_) return *part_index_;
    const auto [entry, is_new] = part_indices_.try_emplace(part_, static_cast<uint32_t>(mesh_.parts.size()));
    if (is_new) mesh_.parts.push_back(part_);
    return *(part_index_ = entry->second);
  }

  void read_points(bool are_joined) {
    uint32_t size = 0;
    for (; scanner_.has_word(); ++size) mesh_.line_points.push_back(read_corner(scanner_.word()).position);
    if (size > 0) mesh_.line_sizes.insert(mesh_.line_sizes.end(), are_joined ? 1 : size, are_joined ? size : 1);
  }

  void read_face(const SourceLocation& location) {
    uint32_t size = 0;
    for (; scanner_.has_word(); ++size) mesh_.corners.push_back(read_corner(scanner_.word()));
    if (size < 3) {
      mesh_.corners.resize(mesh_.corners.size() - size);
      return warnings_.add(location, "faces of fewer than 3 corners are ignored");
    }
    mesh_.face_sizes.push_back(size);
    mesh_.face_parts.push_back(part_index());
    if (mesh_.corners.size() - 2 * mesh_.face_sizes.size() > limits::triangles)
      location.fail(fmt::format("the mesh is over the limit of {} triangles", limits::triangles));
    if (smoothing_group_ != 0) {
      mesh_.smoothing_groups.resize(mesh_.face_sizes.size());
      mesh_.smoothing_groups.back() = smoothing_group_;
    }
  }

  /// Reads a corner in one of the forms position, position/uv, position//normal and position/uv/normal.
  PolygonMesh::Corner read_corner(std::string_view word) {
    const auto next_part = [&] {
      const std::string_view part(word.begin(), std::ranges::find(word, '/'));
      word.remove_prefix(min(part.size() + 1, word.size()));
      return part;
    };
    const auto index = [&](std::string_view part, IndexResolver& references, size_t defined) {
      return references.resolve(scanner_.to_number<int64_t>(part), part, defined);
    };

    PolygonMesh::Corner corner{.position = index(next_part(), positions_, mesh_.positions.size())};
    if (const std::string_view part = next_part(); !part.empty()) corner.uv = index(part, uvs_, mesh_.uvs.size());
    if (const std::string_view part = next_part(); !part.empty())
      corner.normal = index(part, normals_, mesh_.normals.size());
    return corner;
  }

  const SourceFile& file_;
  DVec3 origin_;
  Warnings& warnings_;
  Scanner scanner_;
  IndexResolver positions_, uvs_, normals_;
  PolygonMesh mesh_;
  std::optional<SourceLocation> first_point_or_line_;
  std::vector<size_t> uncolored_;  ///< Positions that come before the last one with a colour, and have none.

  // These say what the next face belongs to.
  PolygonMesh::Part part_;
  std::optional<uint32_t> part_index_;
  std::map<PolygonMesh::Part, uint32_t> part_indices_;
  uint32_t smoothing_group_ = 0;
};

}  // namespace

PolygonMesh read_obj(const SourceFile& file, Warnings& warnings, DVec3 origin) {
  file.require_text();
  return ObjReader(file, warnings, origin).read();
}

}  // namespace twinray::io
