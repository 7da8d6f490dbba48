#include "scene/query/summary.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/lowercase.h"
#include "base/printable.h"
#include "scene/query/placement.h"

namespace twinray {
namespace {

/// Adds the attributes that the textures of a material, or of one of its fields, read.
template <typename Value>
void list_attributes(const Value& value, std::set<std::string>& names) {
  if constexpr (std::is_same_v<Value, Boxed<Texture>>) {
    if (!value) return;
    value->any_node([&](const Texture& node) {
      if (!node.attribute.empty()) names.insert(node.attribute);
      return false;
    });
  } else if constexpr (requires { value.texture; }) {
    list_attributes(value.texture, names);
  } else if constexpr (HasFields<Value>) {
    for_each_field(value, [&](const auto& /*field*/, const auto& member) { list_attributes(member, names); });
  }
}

std::set<std::string> find_missing_attributes(const Scene& scene, const Placements& placements) {
  std::set<MaterialId> materials;
  std::set<const Mesh*> meshes;
  for (const PlacedShape& shape : placements.shapes) {
    if (shape.material) materials.insert(*shape.material);
    if (shape.mesh != nullptr && !(*shape.mesh)->data().attributes.empty()) meshes.insert(shape.mesh->get());
  }
  std::set<std::string> names;
  for (const MaterialId id : materials) {
    scene.any_part(scene.material(id), [&](const Material& part) {
      list_attributes(part, names);
      std::visit([&](const auto& bsdf) { list_attributes(bsdf, names); }, part.bsdf_params);
      return false;
    });
  }
  for (const Mesh* mesh : meshes) {
    // A texture may name an attribute in any letter case.
    for (const NamedAttribute& attribute : mesh->data().attributes)
      std::erase_if(names, [&](const std::string& name) { return lowercase(name) == attribute.name; });
  }
  return names;
}

uint64_t count_not_finite(const Mesh& mesh) {
  uint64_t count = 0;
  for (uint32_t index = 0; index < mesh.triangle_count() && count < mesh.unusable_count(); ++index) {
    const auto [a, b, c] = mesh.triangle(index);
    if (!is_finite(a) || !is_finite(b) || !is_finite(c)) ++count;
  }
  return count;
}

}  // namespace

SceneSummary summarize(const Scene& scene) {
  const Placements placements = place(scene);
  SceneSummary summary{
      .materials = scene.materials().size(), .lights = placements.lights.size(), .bounds = bounds_of(placements)};
  if (scene.environment.gives_light()) ++summary.lights;

  uint64_t collapsed_shapes = 0;
  uint64_t unrefined_shapes = 0;
  uint64_t non_finite_triangles = 0;
  std::vector<const PlacedShape*> world_shapes;
  std::unordered_map<const Mesh*, uint64_t> non_finite_by_mesh;
  const std::vector<bool> in_world = find_sole_placements(placements.shapes);
  for (size_t index = 0; index < placements.shapes.size(); ++index) {
    const PlacedShape& shape = placements.shapes[index];
    if (!shape.visible) continue;
    ++summary.shapes;
    if (const auto* mesh = std::get_if<SharedMesh>(&scene.node(shape.node).shape.value())) {
      summary.triangles += (*mesh)->triangle_count();
      summary.strands += (*mesh)->data().strands.counts.size();
      const auto [non_finite, is_new] = non_finite_by_mesh.try_emplace(mesh->get());
      if (is_new) non_finite->second = count_not_finite(**mesh);
      non_finite_triangles += non_finite->second;
      summary.empty_triangles += (*mesh)->unusable_count() - non_finite->second;
    }
    const bool is_refined = shape.subdivision.levels.value_or(0) > 0 ||
                            (shape.material && !scene.material(*shape.material).displacement.is_always(0));
    if (is_refined && scene.node(shape.node).deformation) ++unrefined_shapes;
    if (shape.is_collapsed()) {
      ++collapsed_shapes;
      continue;
    }
    if (in_world[index]) world_shapes.push_back(&shape);
    if (shape.material && scene.gives_light(*shape.material)) ++summary.lights;
  }

  std::atomic<uint64_t> degenerate_triangles = 0;
  tbb::parallel_for_each(
      world_shapes, [&](const PlacedShape* shape) { degenerate_triangles += shape->measure_triangles().degenerate; });

  const auto warn = [&](uint64_t count, std::string_view thing, std::string_view reason) {
    if (count != 0)
      summary.warnings.push_back(fmt::format("dropped {} {}{} {}", count, thing, count == 1 ? "" : "s", reason));
  };
  warn(non_finite_triangles, "triangle", "with a corner that is not a number");
  warn(degenerate_triangles, "triangle", "too small for floats at that size and place");
  warn(collapsed_shapes, "shape", "with a scale or size of zero");
  warn(unrefined_shapes, "subdivision", "or displacement of a skinned or morphed mesh");
  const auto has_idle_grid = [](const Material& material) {
    return material.medium && is_zero(material.medium->emission) &&
           (material.medium->emission_grid || material.medium->temperature_grid);
  };
  warn(std::ranges::count_if(scene.materials(), has_idle_grid), "grid",
       "of emission or temperature, as the medium's \"emission\" is 0");
  const auto is_bypassed = [&](const Material& material) {
    return material.medium && !material.opacity.is_always(1) && !scene.is_porous(material) &&
           !scene.any_part(material, &Material::encloses_solid);
  };
  warn(std::ranges::count_if(scene.materials(), is_bypassed), "medium",
       "that rays miss where they pass an emitter by its opacity; bound it by a dielectric with an ior of 1");
  for (const std::string& name : find_missing_attributes(scene, placements))
    summary.warnings.push_back(
        printable(fmt::format("no shape has the attribute \"{}\" that its material reads, so it is 0", name)));
  return summary;
}

}  // namespace twinray
