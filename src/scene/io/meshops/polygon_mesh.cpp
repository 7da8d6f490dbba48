#include "scene/io/meshops/polygon_mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/image/color/srgb.h"
#include "scene/io/meshops/renumbering.h"
#include "scene/io/meshops/triangulate.h"

namespace twinray::io {
namespace {

using Corner = PolygonMesh::Corner;
constexpr uint32_t none = PolygonMesh::none;

/// Gives a vertex index to each distinct corner. Most positions have just one corner, so only the others pay for a hash
/// table.
class VertexTable {
 public:
  explicit VertexTable(size_t positions) : vertices_(positions) {}

  uint32_t index_of(const Corner& corner) {
    Corner& first = vertices_[corner.position];
    if (first.position == none) first = corner;
    if (first == corner) return corner.position;

    const auto [entry, is_new] = others_.try_emplace(corner, static_cast<uint32_t>(vertices_.size()));
    if (is_new) vertices_.push_back(corner);
    return entry->second;
  }

  std::vector<uint32_t> positions() const {
    std::vector<uint32_t> indices(vertices_.size());
    std::ranges::transform(vertices_, indices.begin(), &Corner::position);
    return indices;
  }

  /// Returns each vertex's value of one attribute, or nothing if no vertex has one.
  template <typename Value>
  std::vector<Value> gather(const std::vector<Value>& values, uint32_t Corner::* index) const {
    if (values.empty()) return {};
    if (std::ranges::all_of(vertices_, [&](const Corner& vertex) { return vertex.*index == none; })) return {};
    std::vector<Value> gathered;
    gathered.reserve(vertices_.size());
    for (const Corner& vertex : vertices_) gathered.push_back(vertex.*index == none ? Value(0) : values[vertex.*index]);
    return gathered;
  }

 private:
  struct Hash {
    size_t operator()(const Corner& corner) const {
      constexpr size_t odd = 0x9E3779B97F4A7C15;
      return (corner.position * odd + corner.uv) * odd + corner.normal;
    }
  };

  std::vector<Corner> vertices_;
  std::unordered_map<Corner, uint32_t, Hash> others_;
};

/// Removes the zeros and NaNs that exporters write where they have no normal. Returns whether any normal is left.
bool drop_unusable_normals(PolygonMesh& mesh) {
  bool any_left = false;
  for (Corner& corner : mesh.corners) {
    if (corner.normal == none) continue;
    const Vec3 normal = mesh.normals[corner.normal];
    if (is_finite(normal) && !is_zero(normal)) {
      any_left = true;
    } else {
      corner.normal = none;
    }
  }
  return any_left;
}

void fill_in_normals(std::span<Corner> face, std::span<const Vec3> outline, std::vector<Vec3>& normals) {
  if (std::ranges::find(face, none, &Corner::normal) == face.end()) return;
  for (Corner& corner : face) {
    if (corner.normal == none) corner.normal = static_cast<uint32_t>(normals.size());
  }
  normals.push_back(polygon_normal(outline));
}

}  // namespace

void PolygonMesh::add_corner(uint32_t vertex) {
  if (vertex >= positions.size()) {
    throw InputError(fmt::format("there is no vertex {}; the mesh has {}, counted from 0", vertex, positions.size()));
  }
  corners.push_back({vertex, uvs.empty() ? none : vertex, normals.empty() ? none : vertex});
}

void gather_attributes(std::vector<NamedAttribute>& attributes, bool of_faces, std::span<const uint32_t> indices) {
  for (auto& [name, is_per_face, channels, values] : attributes) {
    if (is_per_face != of_faces) continue;
    std::vector<float> gathered(indices.size() * channels);
    for (size_t index = 0; index < indices.size(); ++index) {
      if (indices[index] != none)
        std::copy_n(&values[size_t{indices[index]} * channels], channels, &gathered[index * channels]);
    }
    values = std::move(gathered);
  }
}

MeshData to_curves(const PolygonMesh& mesh, float model_size) {
  std::vector<uint32_t> points = mesh.line_points;
  MeshData curves{.attributes = mesh.attributes, .strands = {.basis = mesh.basis, .counts = mesh.line_sizes}};
  if (mesh.line_sizes.empty()) {
    for (uint32_t point = 0; point < mesh.positions.size(); ++point) {
      if (is_finite(mesh.positions[point])) points.push_back(point);  // Scanners write NaN where they saw nothing.
    }
    curves.strands.counts.assign(points.size(), 1);
  }
  Bounds bounds;
  for (const uint32_t point : points) {
    bounds.extend(curves.positions.emplace_back(mesh.positions[point]));
    if (mesh.uvs.size() == mesh.positions.size()) curves.uvs.push_back(mesh.uvs[point]);
    if (!mesh.second_uvs.empty()) curves.second_uvs.push_back(mesh.second_uvs[point]);
    if (!mesh.colors.empty()) curves.colors.push_back(mesh.colors[point]);
  }
  std::erase_if(curves.attributes, [](const NamedAttribute& attribute) { return attribute.is_per_face; });
  gather_attributes(curves.attributes, false, points);

  const auto given = std::ranges::find(curves.attributes, "radius", &NamedAttribute::name);
  if (given != curves.attributes.end() && given->channels == 1) {
    curves.strands.radii = std::move(given->values);
    curves.attributes.erase(given);
    return curves;
  }
  // Points that are spread over a surface just cover it.
  const float size = length(bounds.size()) > 0 ? length(bounds.size()) : 1;
  const bool are_points = points.size() == curves.strands.counts.size();
  const float radius =
      are_points ? size * min(0.6f / sqrt(static_cast<float>(points.size())), 0.01f) : 0.002f * max(size, model_size);
  curves.strands.radii.assign(points.size(), radius);
  return curves;
}

void face_colors_to_vertices(PolygonMesh& mesh) {
  std::vector<uint32_t> origins(mesh.corners.size());
  std::ranges::transform(mesh.corners, origins.begin(), &Corner::position);
  gather_attributes(mesh.attributes, false, origins);
  std::vector<uint32_t> copies(mesh.positions.size());
  for (uint32_t corner = 0; corner < origins.size(); ++corner) copies[origins[corner]] = corner;
  for (Crease& crease : mesh.creases) crease = {copies[crease.from], copies[crease.to], crease.sharpness};

  const std::vector<Vec3> shared = std::exchange(mesh.positions, {});
  mesh.second_uvs = {};
  mesh.tangents = {};
  mesh.colors = {};
  for (size_t face = 0; face < mesh.face_sizes.size(); ++face) {
    mesh.colors.insert(mesh.colors.end(), mesh.face_sizes[face], mesh.face_colors[face]);
  }
  for (Corner& corner : mesh.corners) {
    mesh.positions.push_back(shared[corner.position]);
    corner.position = static_cast<uint32_t>(mesh.positions.size() - 1);
  }
}

void decode_colors(std::span<Vec4> colors, Warnings& warnings, std::optional<float> white) {
  if (!white) {
    const auto count_above = [&](float level) {
      return std::ranges::count_if(colors, [&](Vec4 color) { return max_component(Rgb(color)) > level; });
    };
    const auto most_are_above = [&](float level) { return 2 * count_above(level) > count_above(0); };
    white = most_are_above(510) ? 65535.0f : (most_are_above(2) ? 255.0f : 1.0f);
    if (white != 255 && count_above(2) > 0) warnings.corrected(correction::vertex_colors);
  }
  for (Vec4& color : colors) color = {each_channel(clamp_to_unit(Rgb(color) / *white), srgb_to_linear), 1};
}

std::vector<PolygonMesh> split_into_parts(PolygonMesh mesh) {
  std::vector<PolygonMesh> parts;
  if (std::ranges::adjacent_find(mesh.face_parts, std::not_equal_to()) == mesh.face_parts.end()) {
    mesh.parts = {mesh.parts[mesh.face_parts.empty() ? 0 : mesh.face_parts.front()]};
    parts.push_back(std::move(mesh));
    return parts;
  }

  for (const PolygonMesh::Part& part : mesh.parts) parts.push_back({.parts = {part}});
  auto corner = mesh.corners.begin();
  std::vector<std::vector<uint32_t>> faces(parts.size());
  for (size_t face = 0; face < mesh.face_sizes.size(); corner += mesh.face_sizes[face++]) {
    PolygonMesh& part = parts[mesh.face_parts[face]];
    part.corners.insert(part.corners.end(), corner, corner + mesh.face_sizes[face]);
    part.face_sizes.push_back(mesh.face_sizes[face]);
    faces[mesh.face_parts[face]].push_back(static_cast<uint32_t>(face));
  }
  std::erase_if(faces, [](const auto& list) { return list.empty(); });
  std::erase_if(parts, [](const PolygonMesh& part) { return part.face_sizes.empty(); });

  Renumbering positions(mesh.positions.size());
  Renumbering uvs(mesh.uvs.size());
  Renumbering normals(mesh.normals.size());
  for (PolygonMesh& part : parts) {
    for (Corner& each : part.corners) each = {positions(each.position), uvs(each.uv), normals(each.normal)};
    part.positions = positions.gather(mesh.positions);
    part.second_uvs = positions.gather(mesh.second_uvs);
    part.colors = positions.gather(mesh.colors);
    part.tangents = positions.gather(mesh.tangents);
    gather_attributes(part.attributes = mesh.attributes, false, positions.used());
    gather_attributes(part.attributes, true, faces[&part - parts.data()]);
    for (const auto [from, to, sharpness] : mesh.creases) {
      if (positions.find(from) != none && positions.find(to) != none)
        part.creases.push_back({positions.find(from), positions.find(to), sharpness});
    }
    part.uvs = uvs.gather(mesh.uvs);
    part.normals = normals.gather(mesh.normals);
    for (Renumbering* numbers : {&positions, &uvs, &normals}) numbers->restart();
  }
  return parts;
}

MeshData to_triangles(PolygonMesh mesh) {
  const bool has_normals = drop_unusable_normals(mesh);
  MeshData result;
  result.indices.reserve(mesh.corners.size() - 2 * mesh.face_sizes.size());

  VertexTable vertices(mesh.positions.size());
  std::vector<Vec3> outline;
  std::span<Corner> remaining = mesh.corners;
  for (const uint32_t size : mesh.face_sizes) {
    const std::span<Corner> face = remaining.first(size);
    remaining = remaining.subspan(size);
    outline.clear();
    for (const Corner& corner : face) outline.push_back(mesh.positions[corner.position]);
    if (has_normals) fill_in_normals(face, outline, mesh.normals);

    const size_t first = result.indices.size();
    triangulate(outline, result.indices);
    for (UVec3& triangle : std::span(result.indices).subspan(first)) {
      for (int i = 0; i < 3; ++i) triangle[i] = vertices.index_of(face[triangle[i]]);
    }
  }

  result.positions = vertices.gather(mesh.positions, &Corner::position);
  result.uvs = vertices.gather(mesh.uvs, &Corner::uv);
  result.normals = vertices.gather(mesh.normals, &Corner::normal);
  result.second_uvs = vertices.gather(mesh.second_uvs, &Corner::position);
  result.colors = vertices.gather(mesh.colors, &Corner::position);
  result.tangents = vertices.gather(mesh.tangents, &Corner::position);
  if (result.indices.size() != mesh.face_sizes.size()) result.polygon_sizes = mesh.face_sizes;
  result.creases = std::move(mesh.creases);
  if (mesh.attributes.empty()) return result;

  result.attributes = std::move(mesh.attributes);
  std::vector<uint32_t> faces;
  for (uint32_t face = 0; face < mesh.face_sizes.size(); ++face)
    faces.insert(faces.end(), mesh.face_sizes[face] - 2, face);
  gather_attributes(result.attributes, true, faces);
  gather_attributes(result.attributes, false, vertices.positions());
  return result;
}

}  // namespace twinray::io
