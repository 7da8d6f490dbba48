#include "render/flatten/refine/cage.h"

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>

#include "base/math/portable.h"
#include "scene/elements/polygons.h"

namespace twinray {
namespace {

/// Returns the vertices around some triangles that make up a polygon, or nothing if they do not.
std::vector<uint32_t> outline_of(Polygon triangles) {
  if (triangles.size() == 1) return {triangles[0].x, triangles[0].y, triangles[0].z};
  std::map<uint32_t, uint32_t> next;
  for_each_edge(triangles, [&](uint32_t from, uint32_t to) { next[from] = to; });
  std::vector<uint32_t> outline;
  for (auto edge = next.find(triangles[0].x); edge != next.end();) {
    outline.push_back(edge->first);
    edge = next.find(next.extract(edge).mapped());
  }
  return outline.size() == triangles.size() + 2 ? outline : std::vector<uint32_t>();
}

/// Gives equal rows one index.
class RowTable {
 public:
  explicit RowTable(Rows& rows) : rows_(rows) {}

  /// Rows are told apart by their `tag` too.
  int index_of(std::span<const float> row, int tag) {
    std::string key(reinterpret_cast<const char*>(row.data()), row.size_bytes());
    key.append(reinterpret_cast<const char*>(&tag), sizeof tag);
    const auto [entry, is_new] = indices_.try_emplace(std::move(key), size());
    if (is_new) rows_.values.insert(rows_.values.end(), row.begin(), row.end());
    return entry->second;
  }

  int size() const { return static_cast<int>(indices_.size()); }

 private:
  Rows& rows_;
  std::unordered_map<std::string, int> indices_;
};

}  // namespace

Cage::Cage(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  RowTable position_table(positions);
  RowTable attribute_table(attributes);
  std::vector<std::pair<int, int>> vertices;
  std::vector<float> row;
  for (size_t vertex = 0; vertex < data.positions.size(); ++vertex) {
    const Vec3 position = data.positions[vertex] + 0.0f;  // No negative zeros.
    const int point = position_table.index_of({&position.x, 3}, 0);
    row.clear();
    for_each_varying(data, [&](const auto& array, uint32_t channels) {
      if (!array.empty())
        std::copy_n(reinterpret_cast<const float*>(array.data()) + vertex * channels, channels,
                    std::back_inserter(row));
    });
    vertices.emplace_back(point, attribute_table.index_of(row, point));
  }
  attributes.width = row.size();
  attribute_count = attribute_table.size();

  const auto add_face = [&](std::vector<uint32_t> outline, size_t first_triangle) {
    const auto is_same = [&](uint32_t a, uint32_t b) { return vertices[a].first == vertices[b].first; };
    outline.erase(std::ranges::unique(outline, is_same).begin(), outline.end());
    if (is_same(outline.front(), outline.back())) outline.pop_back();
    if (outline.size() < 3 ||
        !std::ranges::all_of(outline, [&](uint32_t vertex) { return is_finite(data.positions[vertex]); }))
      return;
    face_sizes.push_back(static_cast<int>(outline.size()));
    first_triangles.push_back(static_cast<int>(first_triangle));
    for (const uint32_t vertex : outline) {
      corner_positions.push_back(vertices[vertex].first);
      corner_attributes.push_back(vertices[vertex].second);
    }
  };
  for_each_polygon(data, [&](Polygon triangles) {
    const auto first = static_cast<size_t>(triangles.data() - data.indices.data());
    if (const std::vector<uint32_t> outline = outline_of(triangles); !outline.empty()) {
      add_face(outline, first);
    } else {
      for (size_t index = 0; index < triangles.size(); ++index)
        add_face(outline_of(triangles.subspan(index, 1)), first + index);
    }
  });
  for (const auto [from, to, sharpness] : data.creases) {
    if (from == to) {
      sharp_points.push_back(vertices[from].first);
      point_sharpness.push_back(sharpness);
      continue;
    }
    crease_ends.insert(crease_ends.end(), {vertices[from].first, vertices[to].first});
    crease_sharpness.push_back(sharpness);
  }
}

void Cage::crease_by_angle(float degrees) {
  if (degrees >= 180) return;
  const auto flattest = static_cast<float>(portable::sin_cos_degrees(degrees).cosine) + 1e-6f;
  const auto position = [&](int point) { return Vec3(positions[point][0], positions[point][1], positions[point][2]); };
  std::map<std::pair<int, int>, Vec3> normals;
  std::span<const int> rest = corner_positions;
  for (const int size : face_sizes) {
    const std::span face = rest.first(size);
    rest = rest.subspan(size);
    Vec3 normal(0);
    for (int corner = 2; corner < size; ++corner)
      normal += Triangle{position(face[0]), position(face[corner - 1]), position(face[corner])}.area_normal();
    normal = normalize_or(normal, Vec3(0));
    for (int corner = 0; corner < size; ++corner) {
      const auto [edge, is_new] = normals.try_emplace(std::minmax(face[corner], face[(corner + 1) % size]), normal);
      if (is_new || dot(edge->second, normal) > flattest) continue;
      crease_ends.insert(crease_ends.end(), {edge->first.first, edge->first.second});
      crease_sharpness.push_back(10);
    }
  }
}

}  // namespace twinray
