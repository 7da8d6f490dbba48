#include "render/flatten/refine/refiner.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/error.h"
#include "render/flatten/geometry/attribute_store.h"
#include "render/flatten/refine/subdivision.h"
#include "render/flatten/shading/texture_store.h"
#include "render/kernel/textures/look_up.h"

namespace twinray {
namespace {

/// Evaluates a texture at each vertex of a mesh, with the kernels' own code.
std::vector<float> values_at_vertices(const Texture& texture, MeshData data, DVec3 size,
                                      const Affine& world_from_shape) {
  FlatArrays arrays;
  TextureStore textures(arrays);
  const uint32_t index = textures.add(texture, TextureUse::number);
  textures.commit();

  const SharedMesh mesh = std::make_shared<const Mesh>(std::move(data));
  AttributeStore attributes(arrays);
  attributes.update(std::array{PlacedShape{.mesh = &mesh}}, std::array{MeshNeeds{.graph_inputs = true}});
  kernel::Object object{.space = {rows_of(glm::inverse(world_from_shape.linear)), world_from_shape.translation,
                                  rows_of(world_from_shape.linear)}};
  attributes.bind(*mesh, object);
  arrays.objects.assign({&object, 1});
  const Run inputs = attributes.graph_inputs_of(*mesh);
  arrays.object_extras.assign(std::array{kernel::ObjectExtras{0, inputs.first, inputs.count, size}});

  std::vector<kernel::SurfacePoint> points(mesh->data().positions.size(), {0, 0, {1, 0, 0}});
  for (uint32_t face = 0; face < mesh->triangle_count(); ++face) {
    for (int corner = 0; corner < 3; ++corner)
      points[mesh->data().indices[face][corner]] = {0, face, glm::mat3(1)[corner]};
  }
  const kernel::SceneView scene = kernel::view_of(arrays, {});
  std::vector<float> values(points.size());
  tbb::parallel_for(size_t{0}, points.size(),
                    [&](size_t vertex) { values[vertex] = look_up(scene, index, points[vertex]).x; });
  return values;
}

bool reads_world(const Texture& node) {
  return node.coordinates == Coordinates::world || node.coordinates == Coordinates::normal;
}

}  // namespace

SharedMesh Refiner::refine(const Refinement& refinement, const Displacement& displacement) {
  WeldedMesh mesh = subdivide(*refinement.cage, refinement.levels, refinement.crease_angle);
  if (refinement.displaced_by != nullptr && !mesh.data.indices.empty()) {
    const auto& [height, midlevel, size, world_from_shape] = displacement;
    const std::vector<Vec3> normals = mesh.point_normals();
    std::vector<float> values(mesh.points.size(), 1);
    if (height.texture) {
      MeshData smooth = mesh.data;
      for (const uint32_t point : mesh.points) smooth.normals.push_back(normals[point]);
      values = values_at_vertices(*height.texture, std::move(smooth), size, world_from_shape);
    }

    // Where the texture has a seam, the vertices of a point move by their mean, so that no crack opens.
    std::vector<glm::dvec2> sums(normals.size(), glm::dvec2(0));
    for (size_t vertex = 0; vertex < values.size(); ++vertex)
      sums[mesh.points[vertex]] += glm::dvec2(values[vertex], 1);
    for (size_t vertex = 0; vertex < values.size(); ++vertex) {
      const uint32_t point = mesh.points[vertex];
      if (is_zero(normals[point])) continue;
      const double distance = height.value * (sums[point].x / sums[point].y - midlevel);
      mesh.data.positions[vertex] += glm::normalize(DVec3(normals[point]) / size) * distance / size;
    }
  }
  auto refined = std::make_shared<const Mesh>(std::move(mesh).with_normals());
  if (!refined->bounds().is_empty() && !(refined->bounds().reach() <= limits::coordinate))
    throw InputError(
        fmt::format("a displacement reaches past the limit of {:g} units from the origin", limits::coordinate));
  return refined;
}

void Refiner::supply(const Scene& scene, std::span<PlacedShape> shapes) {
  check_refinements(scene, shapes);
  auto known = std::exchange(results_, {});
  uint64_t triangles = 0;
  for (PlacedShape& shape : shapes) {
    const std::optional<Refinement> refinement = refinement_of(scene, shape);
    if (!refinement) continue;
    Displacement displacement;
    if (const Material* material = refinement->displaced_by) {
      displacement = {material->displacement, material->displacement_midlevel,
                      scale_of(scene.node(shape.node).shape.value())};
      if (material->displacement.texture && material->displacement.texture->any_node(reads_world))
        displacement.world_from_shape = shape.world_from_shape;
    }

    const std::tuple key(refinement->cage, refinement->levels, refinement->crease_angle);
    std::list<Result>& results = results_[key];
    auto result = std::ranges::find(results, displacement, &Result::displacement);
    if (result == results.end()) {
      // Instances that are displaced in the world's space each get a mesh, which check_refinements() does not count.
      triangles += refinement->triangles();
      if (triangles > limits::subdivided_triangles)
        throw InputError(
            fmt::format("the displaced instances are over the limit of {} triangles", limits::subdivided_triangles));
      const auto earlier = std::ranges::find(known[key], displacement, &Result::displacement);
      result = results.insert(results.end(), earlier != known[key].end()
                                                 ? *earlier
                                                 : Result{displacement, refine(*refinement, displacement)});
    }
    shape.mesh = &result->mesh;
    shape.analytic = nullptr;
  }
}

}  // namespace twinray
