#include "scene/io/load.h"

#include "scene/io/formats.h"
#include "scene/io/json/reader.h"
#include "scene/io/own_light.h"
#include "scene/io/studio.h"

namespace twinray {
namespace {

Environment environment_named(const std::filesystem::path& name, io::Importer& importer) {
  if (name == "none") return {};
  if (name == "studio") return io::studio();
  return {.image = importer.image_file(name)};
}

LoadedScene complete(io::Importer& importer, io::FileContents contents, const std::filesystem::path& path,
                     const LoadOptions& options) {
  if (options.selection.time) importer.expect_animation(path);
  contents.time = options.selection.time.value_or(contents.time);
  std::optional<Environment> chosen;
  if (options.environment) chosen = environment_named(*options.environment, importer);
  const bool is_bare_model = contents.is_bare_model;
  const bool has_physical_lights = contents.has_physical_lights;
  const bool may_be_unlit = contents.may_be_unlit;
  LoadedScene loaded = std::move(importer).finish(std::move(contents), path);

  Scene& scene = loaded.scene;
  if (is_bare_model) scene.settings.max_bounces = 64;  // Light runs a long way inside the wall of a glass.
  const io::OwnLight light = is_bare_model ? io::own_light_of(scene, may_be_unlit) : io::OwnLight::lamps;
  const bool is_lit = light != io::OwnLight::none;
  loaded.needs_exposure = is_lit && has_physical_lights;
  if (chosen) {
    chosen->medium = scene.environment.medium;
    chosen->medium_radius = scene.environment.medium_radius;
    scene.environment = *chosen;
  } else if (!is_lit) {
    scene.environment = io::studio();
    loaded.notes.emplace_back("the model has no lights, so it stands in a studio; --env chooses another environment");
  } else if (light == io::OwnLight::glow) {
    loaded.notes.emplace_back("the model is lit by its emissive materials alone; --env studio adds light");
  }
  return loaded;
}

}  // namespace

LoadedScene load_scene(const std::filesystem::path& path, const LoadOptions& options) {
  io::Importer importer;
  return complete(importer, importer.read(path, options.selection), path, options);
}

LoadedScene load_scene_json(std::string_view text, const std::filesystem::path& path, const LoadOptions& options) {
  io::Importer importer;
  const io::SourceFile file(path, std::string(text));
  return complete(importer, importer.read(file, io::read_json, options.selection), path, options);
}

std::vector<std::string> scene_extensions() {
  std::vector<std::string> extensions;
  for (const io::Format& format : io::formats()) extensions.emplace_back(format.extension);
  return extensions;
}

}  // namespace twinray
