#include "scene/io/staging/staging.h"

#include <fmt/format.h>

#include "scene/io/common/conversions.h"
#include "scene/io/staging/own_light.h"
#include "scene/io/staging/studio.h"
#include "scene/query/backdrop.h"
#include "scene/query/subject.h"

namespace twinray::io {
namespace {

bool may_be_moved(const Scene& scene, const StagingOptions& options) {
  const Node& root = scene.node(Scene::root);
  const bool has_camera =
      !scene.cameras.empty() || scene.camera.position || scene.camera.look_at || scene.camera.motion;
  return root.transform == Transform() && !root.motion && !(has_camera && options.keeps_coordinates);
}

/// Returns the same view in coordinates whose origin is the point `origin`.
Camera relative_to(Vec3 origin, Camera camera, std::optional<DVec3> exact_position) {
  if (!camera.position || !camera.look_at) return camera;
  const Camera moved = camera_at(exact_position.value_or(*camera.position) - DVec3(origin),
                                 DVec3(*camera.look_at) - DVec3(*camera.position), camera.up);
  camera.position = moved.position;
  camera.look_at = moved.look_at;
  if (camera.focus_point) *camera.focus_point -= origin;
  if (!camera.follows.empty()) camera.followed_origin = origin;
  return camera;
}

/// Moves a distant scene to the origin, and returns whether it did. The tracer works in floats, which far from the
/// origin are too coarse for a model's detail.
bool bring_to_origin(LoadedScene& loaded, const Placements& placements, std::span<const DVec3> exact_camera_positions) {
  Scene& scene = loaded.scene;
  const Bounds subject = subject_of(scene, placements);
  uint64_t faces = 0;
  for (const PlacedShape& shape : placements.shapes)
    faces += shape.mesh != nullptr ? (*shape.mesh)->triangle_count() : 1;
  if (!is_far_from_origin(subject, faces)) return false;

  Node root = scene.node(Scene::root);
  const Vec3 center = subject.center();
  root.transform = Pose{.translate = -center + 0.0f};
  scene.set_node(Scene::root, std::move(root));

  const std::optional<size_t> chosen = scene.chosen_camera();
  for (size_t index = 0; index < scene.cameras.size(); ++index) {
    Camera& camera = scene.cameras[index].camera;
    camera = relative_to(center, camera,
                         exact_camera_positions.empty() ? std::nullopt : std::optional(exact_camera_positions[index]));
  }
  scene.camera = chosen ? scene.cameras[*chosen].camera : relative_to(center, scene.camera, std::nullopt);

  loaded.corrections.insert(correction::far_model);
  loaded.notes.push_back(fmt::format("the model is too far from the origin for floats, so ({}, {}, {}) is moved there",
                                     center.x, center.y, center.z));
  return true;
}

/// Returns the radius of a sphere about the origin that holds the shapes and the cameras.
float radius_around(const Scene& scene, const Bounds& shapes) {
  float radius = shapes.is_empty() ? 0 : length(max(abs(shapes.lower), abs(shapes.upper)));
  radius = max(radius, length(scene.camera.position.value_or(Vec3(0))));
  for (const NamedCamera& view : scene.cameras) radius = max(radius, length(view.camera.position.value_or(Vec3(0))));
  return min(2 * radius, limits::coordinate);
}

/// A backdrop would shut the environment's light out, so it is given a material that only the camera sees.
void show_only_to_camera(const Backdrop& backdrop, Scene& scene) {
  if (backdrop.outer_side) {
    Node outside = scene.node(*backdrop.outer_side);
    outside.shape.reset();
    scene.set_node(*backdrop.outer_side, std::move(outside));
  }
  const PlacedShape& shell = backdrop.shell;
  Material material = shell.material ? scene.material(*shell.material) : Material{.name = "backdrop"};
  material.camera_only = true;
  material.cull_back = backdrop.faces_inwards;
  material.origins = {};
  Node node = scene.node(shell.node);
  node.material = scene.add_material(std::move(material));
  scene.set_node(shell.node, std::move(node));
}

/// Gives a model the settings and the lighting that its format lacks.
void stage_model(LoadedScene& loaded, Placements placements, bool has_physical_lights, bool has_environment) {
  Scene& scene = loaded.scene;
  scene.settings.max_bounces = 64;  // Light runs a long way inside the wall of a glass.
  if (const std::optional<Backdrop> backdrop = find_backdrop(scene, placements)) {
    show_only_to_camera(*backdrop, scene);
    placements = place(scene);
    loaded.corrections.insert(correction::backdrop);
    loaded.notes.emplace_back("the shell around the model is taken for a backdrop, which only the camera sees");
  }
  const OwnLight light = own_light_of(scene, placements);
  loaded.needs_exposure = light != OwnLight::none && has_physical_lights;
  if (has_environment || scene.environment.gives_light()) return;
  loaded.may_need_studio = light == OwnLight::emission || (light == OwnLight::lights && scene.cameras.empty());
  if (light != OwnLight::none) return;
  scene.environment = studio();
  loaded.notes.emplace_back("the model has no lights, so it stands in a studio; --env chooses another environment");
}

}  // namespace

void stage_scene(LoadedScene& loaded, const FileContents& contents, Placements placements,
                 const StagingOptions& options) {
  Scene& scene = loaded.scene;
  if (may_be_moved(scene, options) && bring_to_origin(loaded, placements, contents.exact_camera_positions))
    placements = place(scene);
  if (contents.has_unbounded_medium) scene.environment.medium_radius = radius_around(scene, bounds_of(placements));
  if (contents.is_model)
    stage_model(loaded, std::move(placements), contents.has_physical_lights, options.has_environment);
}

}  // namespace twinray::io
