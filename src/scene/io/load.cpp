#include "scene/io/load.h"

#include <fmt/format.h>

#include "scene/io/backdrop.h"
#include "scene/io/formats.h"
#include "scene/io/json/reader.h"
#include "scene/io/own_light.h"
#include "scene/io/studio.h"
#include "scene/subject.h"

namespace twinray {
namespace {

Environment environment_named(const std::filesystem::path& name, io::Importer& importer) {
  if (name == "none") return {};
  if (name == "studio") return io::studio();
  return {.image = importer.users_image(name)};
}

/// The tracer works in floats, which far from the origin are too coarse for a model's detail.
void bring_to_origin(LoadedScene& loaded) {
  Scene& scene = loaded.scene;
  const Placements placements = place(scene);
  const Bounds subject = subject_of(scene, placements);
  uint64_t faces = 0;
  for (const PlacedShape& shape : placements.shapes)
    faces += shape.mesh != nullptr ? (*shape.mesh)->triangle_count() : 1;
  if (!is_far_from_origin(subject, faces)) return;
  Node root = scene.node(Scene::root);
  const Vec3 center = subject.center();
  root.transform = Pose{.translate = -center + 0.0f};
  scene.set_node(Scene::root, std::move(root));
  loaded.corrections.insert(correction::far_model);
  loaded.notes.push_back(fmt::format("the model is too far from the origin for floats, so ({}, {}, {}) is moved there",
                                     center.x, center.y, center.z));
}

/// Gives a bare model what its format lacks.
void stage_model(LoadedScene& loaded, bool has_physical_lights, bool has_environment) {
  Scene& scene = loaded.scene;
  scene.settings.max_bounces = 64;  // Light runs a long way inside the wall of a glass.
  if (place(scene).lights.empty() && io::open_backdrop(scene)) {
    loaded.corrections.insert(correction::backdrop);
    loaded.notes.emplace_back("the shell around the model is taken for a backdrop, which only the camera sees");
  }

  const io::OwnLight light = io::own_light_of(scene);
  loaded.needs_exposure = light != io::OwnLight::none && has_physical_lights;
  if (has_environment) return;
  loaded.may_need_studio = light == io::OwnLight::glow || (light == io::OwnLight::lamps && scene.cameras.empty());
  if (light != io::OwnLight::none) return;
  scene.environment = io::studio();
  loaded.notes.emplace_back("the model has no lights, so it stands in a studio; --env chooses another environment");
}

LoadedScene complete(io::Importer& importer, io::FileContents contents, const std::filesystem::path& path,
                     const LoadOptions& options) {
  if (options.selection.time) importer.expect_animation(path);
  contents.time = options.selection.time.value_or(contents.time);
  contents.settings.fps = options.fps.value_or(contents.settings.fps);
  contents.settings.shutter = options.shutter.value_or(contents.settings.shutter);
  std::optional<Environment> chosen;
  if (options.environment) chosen = environment_named(*options.environment, importer);
  if (contents.has_only_points_and_lines)
    throw InputError(path.string() + ": the model has no triangles, but only points or lines, which are not drawn");

  const bool is_bare_model = contents.is_bare_model;
  const bool has_physical_lights = contents.has_physical_lights;
  LoadedScene loaded = importer.finish(std::move(contents), path);
  const Scene& scene = loaded.scene;
  const bool is_unplaced = scene.cameras.empty() && !scene.camera.position && !scene.camera.look_at &&
                           !scene.camera.motion && scene.node(Scene::root).transform == Transform() &&
                           !scene.node(Scene::root).motion;
  if (is_unplaced) bring_to_origin(loaded);
  if (is_bare_model) stage_model(loaded, has_physical_lights, chosen.has_value());
  if (chosen) {
    chosen->medium = loaded.scene.environment.medium;
    chosen->medium_radius = loaded.scene.environment.medium_radius;
    loaded.scene.environment = *chosen;
  }
  return loaded;
}

}  // namespace

LoadedScene load_scene(const std::filesystem::path& path, const LoadOptions& options) {
  if (options.selection.up != UpAxis::y && !io::format_of(path).is_model)
    throw InputError(path.string() +
                     ": only a model can be turned upright; in scene.json, put \"up\" beside its \"file\"");
  return io::import_with({.scene_file = path, .root = options.root, .may_be_saved = options.may_be_saved},
                         [&](io::Importer& importer) {
                           return complete(importer, importer.open(path, options.selection), path, options);
                         });
}

LoadedScene load_scene_json(std::string_view text, const std::filesystem::path& path, const LoadOptions& options) {
  return io::import_with(
      {.scene_file = path, .root = options.root, .may_be_saved = options.may_be_saved}, [&](io::Importer& importer) {
        const io::SourceFile file(path, std::string(text), importer.access());
        return complete(importer, importer.read(file, io::read_json, options.selection), path, options);
      });
}

std::vector<std::string> scene_extensions() {
  std::vector<std::string> extensions;
  for (const io::Format& format : io::formats()) extensions.emplace_back(format.extension);
  return extensions;
}

}  // namespace twinray
