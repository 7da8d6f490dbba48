#include "scene/io/load.h"

#include <fmt/format.h>

#include "base/overloaded.h"
#include "scene/io/formats.h"
#include "scene/io/formats/json/reader.h"
#include "scene/io/staging/staging.h"
#include "scene/io/staging/studio.h"

namespace twinray {
namespace {

Environment environment_named(const std::filesystem::path& name, io::Importer& importer) {
  if (name == "none") return {};
  if (name == "studio") return io::studio();
  return {.image = importer.user_image(name)};
}

io::ImportOptions import_options_for(const std::filesystem::path& path, const LoadOptions& options) {
  return {.formats = io::all_formats(), .scene_file = path, .root = options.root, .may_be_saved = options.may_be_saved};
}

/// Applies the user's options to what the scene's file holds, and finishes the scene.
LoadedScene complete(io::Importer& importer, io::FileContents contents, const std::filesystem::path& path,
                     const LoadOptions& options) {
  if (options.selection.time) importer.expect_animation(path);
  contents.time = options.selection.time.value_or(contents.time);
  contents.settings.fps = options.fps.value_or(contents.settings.fps);
  contents.settings.shutter = options.shutter.value_or(contents.settings.shutter);
  std::optional<Environment> chosen;
  if (options.environment) chosen = environment_named(*options.environment, importer);
  if (options.is_in_studio && !chosen && contents.is_model) chosen = io::studio();
  std::optional<Background> background;
  if (options.background) {
    const Overloaded background_of{
        [](Rgb color) { return Background{.color = color}; },
        [&](const std::filesystem::path& file) { return Background{.image = importer.user_image(file)}; }};
    background = std::visit(background_of, *options.background);
  }

  const io::StagingOptions staging{.keeps_coordinates = contents.is_native, .has_environment = chosen.has_value()};
  LoadedScene loaded = importer.finish(
      std::move(contents), path, [&](LoadedScene& read, const io::FileContents& file_contents, Placements placements) {
        io::stage_scene(read, file_contents, std::move(placements), staging);
      });
  if (chosen) {
    chosen->medium = loaded.scene.environment.medium;
    chosen->medium_radius = loaded.scene.environment.medium_radius;
    loaded.scene.environment = *chosen;
  }
  if (options.is_in_studio) {
    if (!chosen && place(loaded.scene).lights.empty() && !loaded.scene.environment.gives_light())
      loaded.scene.environment = io::studio();
    loaded.needs_exposure = chosen && chosen->image && chosen->image != io::studio().image;
    io::put_on_white(loaded.scene);
  }
  loaded.scene.background = background.value_or(loaded.scene.background);
  return loaded;
}

}  // namespace

LoadedScene load_scene(const std::filesystem::path& path, const LoadOptions& options) {
  if (options.selection.up != UpAxis::y && !io::all_formats().format_of(path).is_model)
    throw InputError(path.string() +
                     ": only a model can be turned upright; in scene.json, put \"up\" beside its \"file\"");
  return io::import_with(import_options_for(path, options), [&](io::Importer& importer) {
    Selection selection = options.selection;
    if (options.is_in_studio && io::all_formats().format_of(path).is_model) selection.normalization.has_lights = false;
    return complete(importer, importer.open(path, selection), path, options);
  });
}

LoadedScene load_scene_json(std::string_view text, const std::filesystem::path& path, const LoadOptions& options) {
  if (options.selection.normalization != Normalization())
    throw InputError(path.string() + ": only a file can be fitted, made two-sided or stripped of its lights");
  return io::import_with(import_options_for(path, options), [&](io::Importer& importer) {
    const io::SourceFile file(path, std::string(text), importer.access());
    return complete(importer, importer.read(file, io::read_json, options.selection), path, options);
  });
}

std::vector<std::string> scene_extensions() { return io::all_formats().extensions(); }

}  // namespace twinray
