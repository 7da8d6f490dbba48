#include "render/flatten/refine/welded_mesh.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <map>
#include <numeric>

#include "render/flatten/refine/cage.h"

namespace twinray {
namespace {

Triangle triangle_of(const MeshData& mesh, UVec3 corners) {
  return {mesh.positions[corners.x], mesh.positions[corners.y], mesh.positions[corners.z]};
}

}  // namespace

std::vector<Vec3> WeldedMesh::point_normals() const {
  std::vector<DVec3> sums(is_sharp.size(), DVec3(0));
  for (const UVec3 corners : data.indices) {
    for (int corner = 0; corner < 3; ++corner)
      sums[points[corners[corner]]] += triangle_of(data, corners).area_normal();
  }
  std::vector<Vec3> normals(sums.size());
  std::ranges::transform(sums, normals.begin(),
                         [](DVec3 total) { return total != DVec3(0) ? Vec3(glm::normalize(total)) : Vec3(0); });
  return normals;
}

MeshData WeldedMesh::with_normals() && {
  constexpr float least_smooth_cosine = 0.8f;
  const std::vector<Vec3> smooth = point_normals();
  for (const uint32_t point : points) data.normals.push_back(smooth[point]);

  std::map<uint32_t, std::vector<Vec3>> around;
  const auto normal_of = [&](UVec3 corners) { return normalize_or(triangle_of(data, corners).area_normal(), Vec3(0)); };
  for (const UVec3 corners : data.indices) {
    for (int corner = 0; corner < 3; ++corner) {
      if (is_sharp[points[corners[corner]]]) around[points[corners[corner]]].push_back(normal_of(corners));
    }
  }
  // On a crease, a corner takes the mean of the faces that are on its own side, and gets a vertex of its own for that.
  for (UVec3& corners : data.indices) {
    const Vec3 own = normal_of(corners);
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t vertex = corners[corner];
      if (!is_sharp[points[vertex]]) continue;
      const std::vector<Vec3>& faces = around.at(points[vertex]);
      const auto is_alike = [&](Vec3 normal) { return dot(normal, own) > least_smooth_cosine; };
      if (faces.size() > 64 || std::ranges::all_of(faces, is_alike)) continue;
      corners[corner] = static_cast<uint32_t>(data.positions.size());
      data.positions.push_back(data.positions[vertex]);
      data.normals.push_back(std::accumulate(faces.begin(), faces.end(), Vec3(0), [&](Vec3 total, Vec3 normal) {
        return is_alike(normal) ? total + normal : total;
      }));
      for_each_varying(data, [&]<typename Item>(std::vector<Item>& array, uint32_t channels) {
        const size_t items = channels * sizeof(float) / sizeof(Item);
        for (size_t item = 0; item < items && !array.empty(); ++item)
          array.push_back(Item(array[vertex * items + item]));
      });
    }
  }
  return std::move(data);
}

}  // namespace twinray
