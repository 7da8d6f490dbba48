#include "scene/io/formats/ply/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "scene/io/formats/ply/columns.h"
#include "scene/io/formats/ply/values.h"

namespace twinray::io {
namespace ply {
namespace {

/// The basis of an element that is named BASIS_curve.
std::optional<CurveBasis> basis_of(const Element& element) {
  for (uint8_t index = 0; const std::string_view name : names_of(CurveBasis{})) {
    if (element.name == std::string(name) + "_curve") return static_cast<CurveBasis>(index);
    ++index;
  }
  return std::nullopt;
}

template <typename Values>
class BodyReader {
 public:
  BodyReader(const SourceFile& file, const Header& header, Warnings& warnings, const PlyOptions& options)
      : file_(file), header_(header), warnings_(warnings), options_(options), values_(file, header) {}

  PolygonMesh read() && {
    const Element& vertices = require_element("vertex");
    for (const Element& element : header_.elements) {
      if (&element == &vertices) {
        read_vertices(element);
      } else if (element.name == "face" || element.name == "tristrips") {
        read_faces(element, vertices.count);
      } else if (element.name == "edge" && find_column(element, {"vertex1"}) && find_column(element, {"vertex2"})) {
        read_edges(element, vertices.count);
      } else if (element.name == "polygon" && find_column(element, {"corners"})) {
        mesh_.polygon_sizes = read_counts(element, "corners");
      } else if (basis_of(element) && find_column(element, {"points"})) {
        read_curves(element, vertices.count);
      } else {
        skip_element(element);
      }
    }
    values_.require_end(warnings_);
    if (!options_.color_attribute.empty() &&
        (options_.color_attribute.starts_with("face_") ? mesh_.face_colors : mesh_.colors).empty())
      warnings_.add(file_.path().string(),
                    fmt::format("the mesh has no attribute {}", quote(options_.color_attribute)));
    index_attributes();
    // A file may have several elements of faces, of which only some have an attribute.
    std::erase_if(mesh_.attributes, [&](const NamedAttribute& attribute) {
      return attribute.is_per_face && attribute.values.size() != mesh_.face_sizes.size() * attribute.channels;
    });
    mesh_.named_files = header_.images;
    for (const std::string_view image : header_.images) mesh_.parts.push_back({.material = std::string(image)});
    return std::move(mesh_);
  }

 private:
  /// Gives each corner its vertex's normal, and its vertex's UV unless its face gave it one.
  void index_attributes() {
    const bool has_vertex_uvs = !mesh_.uvs.empty();
    const auto first_face_uv = static_cast<uint32_t>(mesh_.uvs.size());
    mesh_.uvs.insert(mesh_.uvs.end(), face_uvs_.begin(), face_uvs_.end());
    for (PolygonMesh::Corner& corner : mesh_.corners) {
      if (!mesh_.normals.empty()) corner.normal = corner.position;
      if (corner.uv != PolygonMesh::none) {
        corner.uv += first_face_uv;
      } else if (has_vertex_uvs) {
        corner.uv = corner.position;
      }
    }
  }

  const Element& require_element(std::string_view name) const {
    const auto found = std::ranges::find(header_.elements, name, &Element::name);
    if (found == header_.elements.end()) file_.fail(fmt::format("the file has no \"{}\" element", name));
    return *found;
  }

  void read_vertices(const Element& element) {
    const auto column = [&](Names names) { return find_column(element, names); };
    const std::array position{column({"x"}), column({"y"}), column({"z"})};
    const std::array normal{column({"nx"}), column({"ny"}), column({"nz"})};
    const std::array uv{column({"u", "s", "texture_u", "texture_s"}), column({"v", "t", "texture_v", "texture_t"})};
    const bool has_normals = normal[0] && normal[1] && normal[2];
    const bool has_uvs = uv[0] && uv[1];

    if (!(position[0] && position[1] && position[2])) element.location.fail("vertices need the properties x, y and z");

    const VectorColumns second_uv(element, second_uv_names);
    const VectorColumns color(element, color_names);
    ColorColumns encoded_color(element, options_.color_attribute);
    const VectorColumns tangent(element, tangent_names);
    AttributeColumns named(element);

    std::vector<double> shifts(element.properties.size());
    for (int axis = 0; axis < 3; ++axis) shifts[position[axis].value()] = options_.origin[axis];

    mesh_.positions.reserve(element.count);
    std::vector<float> row(element.properties.size());
    for (uint64_t index = 0; index < element.count; ++index) {
      for (size_t i = 0; i < row.size(); ++i) {
        const Property& property = element.properties[i];
        row[i] = static_cast<float>(shifts[i] != 0 ? values_.next_unrounded(property.type) - shifts[i]
                                                   : read_or_skip(property));
        encoded_color.note_spelling(i, row[i], values_);
      }
      values_.end_row(warnings_);
      mesh_.positions.emplace_back(row[*position[0]], row[*position[1]], row[*position[2]]);
      if (has_normals) mesh_.normals.emplace_back(row[*normal[0]], row[*normal[1]], row[*normal[2]]);
      if (has_uvs) mesh_.uvs.emplace_back(row[*uv[0]], row[*uv[1]]);
      second_uv.append(row, mesh_.second_uvs);
      color.append(row, mesh_.colors);
      if (!color.exists()) encoded_color.append(row, mesh_.colors);
      tangent.append(row, mesh_.tangents);
      named.append(row);
    }
    named.move_to(mesh_.attributes);
    if (!color.exists()) encoded_color.decode(mesh_.colors, options_.are_floats_linear, warnings_);
  }

  void read_faces(const Element& element, uint64_t vertex_count) {
    const auto indices = find_column(element, {"vertex_indices", "vertex_index"}, Arity::list);
    const auto uvs = find_column(element, {"texcoord"}, Arity::list);

    const SourceLocation& location = element.location;
    if (!indices) location.fail("faces need the list property vertex_indices");
    const auto image = find_column(element, {"texnumber"});
    ColorColumns color(element, options_.color_attribute);
    AttributeColumns named(element);
    std::vector<float> row(element.properties.size());

    std::vector<Vec4> colors;
    mesh_.face_sizes.reserve(element.count);
    for (uint64_t index = 0; index < element.count; ++index) {
      const size_t first_corner = mesh_.corners.size();
      const size_t first_face = mesh_.face_sizes.size();
      const size_t first_uv = face_uvs_.size();
      for (size_t column = 0; column < element.properties.size(); ++column) {
        const Property& property = element.properties[column];
        if (column == indices) {
          element.name == "face" ? read_corners(property, vertex_count, location) : read_strips(property, vertex_count);
        } else if (column == uvs) {
          read_face_uvs(property);
        } else {
          row[column] = static_cast<float>(read_or_skip(property));
          color.note_spelling(column, row[column], values_);
        }
      }
      values_.end_row(warnings_);
      for (size_t face = first_face; face < mesh_.face_sizes.size(); ++face) {
        color.append(row, colors);
        named.append(row);
      }
      if (!header_.images.empty())
        mesh_.face_parts.resize(mesh_.face_sizes.size(), part_with_image(image ? row[*image] : 0));
      give_uvs(std::span(mesh_.corners).subspan(first_corner), first_uv);
    }
    named.move_to(mesh_.attributes);
    if (colors.empty() && mesh_.face_colors.empty()) return;
    color.decode(colors, options_.are_floats_linear, warnings_);
    mesh_.face_colors.resize(mesh_.face_sizes.size() - colors.size(), Vec4(1));
    mesh_.face_colors.insert(mesh_.face_colors.end(), colors.begin(), colors.end());
  }

  /// Gives the corners the face UVs that were read last, from index `first` on, if there are any.
  void give_uvs(std::span<PolygonMesh::Corner> corners, size_t first) {
    if (first == face_uvs_.size() || corners.empty()) return;
    if (face_uvs_.size() - first != corners.size()) values_.fail("texcoord needs a UV for each corner");
    for (PolygonMesh::Corner& corner : corners) corner.uv = static_cast<uint32_t>(first++);
  }

  /// Returns the index of the part for a "texnumber". Part 0 has no image.
  uint32_t part_with_image(float number) const {
    return number >= 0 && number < static_cast<float>(header_.images.size()) ? static_cast<uint32_t>(number) + 1 : 0;
  }

  void read_corners(const Property& list, uint64_t vertex_count, const SourceLocation& element) {
    const uint32_t size = read_length(list);
    for (uint32_t i = 0; i < size; ++i)
      mesh_.corners.push_back({.position = vertex_at(values_.next(list.type), vertex_count)});
    if (size >= 3) return mesh_.face_sizes.push_back(size);
    mesh_.corners.resize(mesh_.corners.size() - size);
    warnings_.add(element, "faces of fewer than 3 corners are ignored");
  }

  /// Reads a list of triangle strips. An index of -1 ends a strip.
  void read_strips(const Property& list, uint64_t vertex_count) {
    UVec3 last(0);
    for (uint32_t left = read_length(list), length = 0; left > 0; --left) {
      const double value = values_.next(list.type);
      length = value == -1 ? 0 : length + 1;
      if (length > 0) last = {last.y, last.z, vertex_at(value, vertex_count)};
      if (length < 3) continue;
      const bool is_turned = length % 2 == 0;
      mesh_.corners.insert(mesh_.corners.end(),
                           {{is_turned ? last.y : last.x}, {is_turned ? last.x : last.y}, {last.z}});
      mesh_.face_sizes.push_back(3);
    }
  }

  uint32_t vertex_at(double index, uint64_t vertex_count) const {
    const uint32_t vertex = whole_number(index, "a vertex index");
    if (vertex >= vertex_count) {
      values_.fail(fmt::format("there is no vertex {}; the file has {}, counted from 0", vertex, vertex_count));
    }
    return vertex;
  }

  void read_face_uvs(const Property& list) {
    const uint32_t length = read_length(list);
    if (length % 2 != 0) values_.fail("texcoord must hold pairs of numbers");
    for (uint32_t i = 0; i < length; i += 2) {
      const double u = values_.next(list.type);
      face_uvs_.emplace_back(u, values_.next(list.type));
    }
  }

  /// Calls take(row) for each row of an element. A list reads as 0.
  void for_each_row(const Element& element, const auto& take) {
    std::vector<double> row(element.properties.size());
    for (uint64_t index = 0; index < element.count; ++index) {
      std::ranges::transform(element.properties, row.begin(),
                             [&](const Property& property) { return read_or_skip(property); });
      take(row);
      values_.end_row(warnings_);
    }
  }

  /// Reads edges as creases if they have a sharpness, and else as lines.
  void read_edges(const Element& element, uint64_t vertex_count) {
    const std::array ends{find_column(element, {"vertex1"}).value(), find_column(element, {"vertex2"}).value()};
    const auto sharpness = find_column(element, {"crease"});
    for_each_row(element, [&](std::span<const double> row) {
      const uint32_t from = vertex_at(row[ends[0]], vertex_count);
      const uint32_t to = vertex_at(row[ends[1]], vertex_count);
      if (sharpness)
        return mesh_.creases.push_back({from, to, clamp(static_cast<float>(row[*sharpness]), 0.0f, 1e30f)});
      mesh_.line_points.insert(mesh_.line_points.end(), {from, to});
      mesh_.line_sizes.push_back(2);
    });
  }

  std::vector<uint32_t> read_counts(const Element& element, std::string_view property) {
    const size_t column = find_column(element, {property}).value();
    std::vector<uint32_t> counts;
    for_each_row(element, [&](std::span<const double> row) { counts.push_back(whole_number(row[column], "a count")); });
    return counts;
  }

  void read_curves(const Element& element, uint64_t vertex_count) {
    mesh_.basis = basis_of(element).value();
    mesh_.line_sizes = read_counts(element, "points");
    mesh_.line_points.resize(vertex_count);
    std::iota(mesh_.line_points.begin(), mesh_.line_points.end(), 0);
  }

  void skip_element(const Element& element) {
    if (element.count == 0 || element.properties.empty()) return;
    warnings_.add(element.location, fmt::format("PLY element {} is ignored", quote(element.name)));
    for_each_row(element, [](std::span<const double> /*row*/) {});
  }

  /// Returns a single value, or skips a list and returns 0.
  double read_or_skip(const Property& property) {
    if (!property.length_type) return values_.next(property.type);
    for (uint32_t left = read_length(property); left > 0; --left) values_.next(property.type);
    return 0;
  }

  uint32_t read_length(const Property& list) {
    return whole_number(values_.next(*list.length_type), "the length of a list");
  }

  uint32_t whole_number(double value, std::string_view meaning) const {
    if (!(value >= 0 && value < PolygonMesh::none && value == floor(value))) {
      values_.fail(fmt::format("expected {}, but found {}", meaning, value));
    }
    return static_cast<uint32_t>(value);
  }

  const SourceFile& file_;
  const Header& header_;
  Warnings& warnings_;
  const PlyOptions& options_;
  Values values_;
  PolygonMesh mesh_;
  std::vector<Vec2> face_uvs_;  ///< These are kept apart from the vertices' UVs, which may come later in the file.
};

}  // namespace
}  // namespace ply

PolygonMesh read_ply(const SourceFile& file, Warnings& warnings, const PlyOptions& options) {
  const ply::Header header = ply::read_header(file, warnings);
  ply::check_counts(file, header);
  if (header.encoding == ply::Encoding::ascii)
    return ply::BodyReader<ply::TextValues>(file, header, warnings, options).read();
  return ply::BodyReader<ply::BinaryValues>(file, header, warnings, options).read();
}

}  // namespace twinray::io
