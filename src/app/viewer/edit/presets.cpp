#include "app/viewer/edit/presets.h"

#include <glm/geometric.hpp>

#include "app/viewer/edit/operations.h"

namespace twinray::viewer {

namespace {

/// Gives a finish the colour, the relief and the cut-outs of the material that it replaces.
void take_look(const Material& old, Material& finish) {
  auto& surface = std::get<Principled>(finish.bsdf_params);
  const auto take_color = [&](const auto& bsdf) {
    if constexpr (requires { bsdf.color; }) surface.color = bsdf.color;
  };
  std::visit(take_color, old.bsdf_params);
  // Dark cloth often has all of its colour in its sheen.
  if (const auto* cloth = std::get_if<Principled>(&old.bsdf_params);
      cloth != nullptr && !cloth->sheen.is_always(Rgb(0))) {
    if (!surface.sheen.is_always(Rgb(0))) {
      std::tie(surface.sheen, surface.sheen_roughness) = std::tie(cloth->sheen, cloth->sheen_roughness);
    } else if (max_component(cloth->sheen.value) > 4 * max_component(cloth->color.value)) {
      surface.color = cloth->sheen;
    }
  }
  const auto take = [&](auto... members) { ((finish.*members = old.*members), ...); };
  take(&Material::normal_map, &Material::normal_strength, &Material::normal_map_follows_v, &Material::bump,
       &Material::bump_strength, &Material::bump_scales, &Material::opacity, &Material::opacity_cutoff);
}

Texture marble() {
  return {.noise = Noise{.scale = 3, .distortion = 1},
          .coordinates = Coordinates::object,
          .ramp = Ramp{.stops = {{0.35f, Rgb(0.08f, 0.09f, 0.12f)}, {0.5f, Rgb(0.8f)}}}};
}

}  // namespace

std::span<const MaterialPreset> material_presets() {
  const Rgb red(0.5f, 0.04f, 0.03f);
  static const std::vector<MaterialPreset> presets{
      {{"Matte paint", Principled{.color = {red}, .roughness = {0.8f}}}, true},
      {{"Glossy plastic", Principled{.color = {red}, .roughness = {0.15f}}}, true},
      {{"Car paint", Principled{.color = {red}, .metallic = {0.7f}, .roughness = {0.4f}, .clearcoat = {1}}}, true},
      {{"Velvet", Principled{.color = {red}, .roughness = {1}, .specular = {0}, .sheen = {Rgb(0.35f)}}}, true},
      {{"Rubber", Principled{.color = {Rgb(0.025f)}, .roughness = {0.65f}}}},
      {{"Chrome", Conductor{.roughness = {0.03f}, .metal = Metal::chromium}}},
      {{"Satin aluminium", Conductor{.roughness = {0.4f}, .metal = Metal::aluminium}}},
      {{"Gold", Conductor{.roughness = {0.2f}, .metal = Metal::gold}}},
      {{"Solid glass", Dielectric{}}},
      {{"Frosted glass", Dielectric{.roughness = {0.3f}}}},
      {{"Window pane", Dielectric{.thin = true}}},
      {{"Glow", Diffuse{Rgb(0)}, {Rgb(5)}}},
      {{"Flint glass", Dielectric{.ior = 1.62f, .dispersion = 0.6f}}},
      {{.name = "Smoke",
        .bsdf_params = Dielectric{.ior = 1},
        .medium = Medium{.absorption = Rgb(0.5f), .scattering = Rgb(3.5f)}}},
      {{"Wax", Principled{.color = {Rgb(0.9f, 0.7f, 0.4f)},
                          .roughness = {0.3f},
                          .subsurface = {1},
                          .subsurface_radius = {0.02f, 0.01f, 0.005f}}}},
      {{"Leaf", Principled{.color = {Rgb(0.1f, 0.3f, 0.05f)},
                           .diffuse_transmission = {0.5f},
                           .diffuse_transmission_color = {Rgb(0.4f, 0.7f, 0.1f)}}}},
      {{"Brown hair", Hair{.eumelanin = 1.3f}}},
      {{"Marble", Principled{.color = {Rgb(1), marble()}, .roughness = {0.15f}}}},
  };
  return presets;
}

std::optional<MaterialId> main_material_at(const Scene& scene, const NodePath& path) {
  constexpr size_t most_visited = 256;  // The inspector asks in every frame.
  std::optional<MaterialId> main = material_at(scene, path);
  if (main) return main;
  double largest = -1;
  NodePaths paths{path};
  for (size_t index = 0; index < paths.size(); ++index) {
    const Node& node = scene.node(paths[index].back());
    for (const NodeId id : nodes_below(node)) {
      if (paths.size() < most_visited) paths.push_back(extended(paths[index], id));
    }
    const std::optional<MaterialId> material = material_at(scene, paths[index]);
    if (!node.shape || !material) continue;
    const auto* mesh = std::get_if<SharedMesh>(&*node.shape);
    const DVec3 size = mesh != nullptr ? DVec3((*mesh)->bounds().size()) : DVec3(1);
    const glm::dmat3 edges = world_from_node(scene, paths[index]).linear * Affine::scaling(size).linear;
    double area = 0;
    for (int axis = 0; axis < 3; ++axis) area += glm::length(glm::cross(edges[axis], edges[(axis + 1) % 3]));
    if (area > largest) {
      largest = area;
      main = material;
    }
  }
  return main;
}

void assign_material(Scene& scene, NodeId id, std::optional<MaterialId> material) {
  Node node = scene.node(id);
  node.material = material;
  // A node's material overrides those within its instance, but not those of its children.
  for (const NodeId child : material ? node.children : std::vector<NodeId>()) assign_material(scene, child, material);
  scene.set_node(id, std::move(node));
}

Material material_for(const Scene& scene, const NodePath& path, const MaterialPreset& preset) {
  Material material = preset.material;
  if (const std::optional<MaterialId> old = main_material_at(scene, path); old && preset.keeps_color)
    take_look(scene.material(*old), material);
  return material;
}

void apply_preset(Scene& scene, const NodePaths& paths, const MaterialPreset& preset) {
  const MaterialId id = add_copy_of(scene, material_for(scene, paths.back(), preset));
  for (const NodePath& path : paths) assign_material(scene, path.back(), id);
}

}  // namespace twinray::viewer
