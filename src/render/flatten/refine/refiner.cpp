#include "render/flatten/refine/refiner.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "render/flatten/geometry/attribute_store.h"
#include "render/flatten/geometry/transforms.h"
#include "render/flatten/refine/joined_meshes.h"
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
  kernel::Object object{.space = object_space_of(world_from_shape)};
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

struct RefinedShape {
  PlacedShape* shape;
  Refinement refinement;
};

/// Groups the meshes that have the same transform and the same subdivision. A mesh is in a group only once.
std::vector<std::vector<RefinedShape>> find_models(const Scene& scene, std::span<PlacedShape> shapes) {
  std::vector<std::vector<RefinedShape>> models;
  std::map<std::tuple<TransformKey, uint32_t, float>, std::pair<size_t, std::set<const Mesh*>>> places;
  for (PlacedShape& shape : shapes) {
    const std::optional<Refinement> refinement = refinement_of(scene, shape);
    if (!refinement) continue;
    size_t model = models.size();
    if (shape.mesh != nullptr) {
      auto& [last, meshes] =
          places[{transform_key_of(shape.world_from_shape), refinement->levels, refinement->crease_angle}];
      if (meshes.empty() || !meshes.insert(refinement->cage.get()).second) {
        last = model;
        meshes = {refinement->cage.get()};
      }
      model = last;
    }
    models.resize(max(models.size(), model + 1));
    models[model].push_back({&shape, *refinement});
  }
  return models;
}

bool reads_world(const Texture& node) {
  return node.coordinates == Coordinates::world || node.coordinates == Coordinates::normal;
}

}  // namespace

Refiner::Displacement Refiner::displacement_of(const Scene& scene, const PlacedShape& shape,
                                               const Refinement& refinement) {
  const Material* material = refinement.displaced_by;
  if (material == nullptr) return {};
  const bool is_in_world = material->displacement.texture && material->displacement.texture->any_node(reads_world);
  return {material->displacement, material->displacement_midlevel, scale_of(scene.node(shape.node).shape.value()),
          is_in_world ? shape.world_from_shape : Affine()};
}

void Refiner::displace(WeldedMesh& mesh, std::span<const SharedMesh> cages,
                       std::span<const Displacement> displacements) {
  const std::vector<Vec3> normals = mesh.point_normals();
  for (const uint32_t point : mesh.points) mesh.data.normals.push_back(normals[point]);
  std::vector<MeshPart> parts = split_meshes(mesh.data, cages);
  mesh.data.normals.clear();

  // Where a texture has a seam, or materials meet, the vertices of a point move by their mean, so that no crack opens.
  std::vector<glm::dvec2> sums(normals.size(), glm::dvec2(0));
  for (size_t index = 0; index < parts.size(); ++index) {
    const auto& [height, midlevel, size, world_from_shape] = displacements[index];
    auto& [data, vertices] = parts[index];
    std::vector<float> values(vertices.size(), 1);
    if (height.texture && !vertices.empty())
      values = values_at_vertices(*height.texture, std::move(data), size, world_from_shape);
    for (size_t vertex = 0; vertex < values.size(); ++vertex)
      sums[mesh.points[vertices[vertex]]] += glm::dvec2(height.value * (double{values[vertex]} - midlevel), 1);
  }
  const DVec3 size = displacements.front().size;
  for (size_t vertex = 0; vertex < mesh.points.size(); ++vertex) {
    const uint32_t point = mesh.points[vertex];
    if (!is_zero(normals[point]))
      mesh.data.positions[vertex] +=
          glm::normalize(DVec3(normals[point]) / size) * (sums[point].x / sums[point].y) / size;
  }
}

std::vector<SharedMesh> Refiner::refine(const Cages& cages, std::span<const Displacement> displacements) {
  const auto& [parts, levels, crease_angle] = cages;
  WeldedMesh mesh = subdivide(Mesh(join_meshes(parts)), levels, crease_angle);
  if (std::ranges::any_of(displacements, [](const Displacement& each) { return !each.height.is_always(0); }))
    displace(mesh, parts, displacements);

  std::vector<SharedMesh> refined;
  for (MeshPart& part : split_meshes(std::move(mesh).with_normals(), parts)) {
    const Bounds& bounds = refined.emplace_back(std::make_shared<const Mesh>(std::move(part.data)))->bounds();
    if (!bounds.is_empty() && !(bounds.reach() <= limits::coordinate))
      throw InputError(
          fmt::format("a displacement reaches past the limit of {:g} units from the origin", limits::coordinate));
  }
  return refined;
}

void Refiner::supply(const Scene& scene, std::span<PlacedShape> shapes) {
  check_refinements(scene, shapes);
  auto known = std::exchange(results_, {});
  uint64_t triangles = 0;
  for (const std::vector<RefinedShape>& model : find_models(scene, shapes)) {
    Cages cages{{}, model.front().refinement.levels, model.front().refinement.crease_angle};
    std::vector<Displacement> displacements;
    for (const auto& [shape, refinement] : model) {
      std::get<0>(cages).push_back(refinement.cage);
      displacements.push_back(displacement_of(scene, *shape, refinement));
    }
    std::list<Result>& results = results_[cages];
    auto result = std::ranges::find(results, displacements, &Result::displacements);
    if (result == results.end()) {
      // Instances that are displaced in the world's space each get a mesh, which check_refinements() does not count.
      for (const RefinedShape& member : model) triangles += member.refinement.triangles();
      if (triangles > limits::subdivided_triangles)
        throw InputError(
            fmt::format("the displaced instances are over the limit of {} triangles", limits::subdivided_triangles));
      const auto earlier = std::ranges::find(known[cages], displacements, &Result::displacements);
      result = results.insert(results.end(), earlier != known[cages].end()
                                                 ? *earlier
                                                 : Result{displacements, refine(cages, displacements)});
    }
    for (size_t index = 0; index < model.size(); ++index) {
      model[index].shape->mesh = &result->meshes[index];
      model[index].shape->analytic = nullptr;
    }
  }
}

}  // namespace twinray
