#include "app/session/batch/plan.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/session/datasets/bop.h"
#include "app/session/datasets/colmap.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/read_file.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> environments_in(const fs::path& name) {
  if (name == "studio" || name == "none") return {name};
  if (std::error_code ignored; !is_directory(name, ignored)) {
    require_regular_file(name);
    return {name};
  }
  // Collections of HDRIs come with previews, which would make poor light.
  std::vector<std::string> warnings;
  std::vector<fs::path> found = find_files(name, std::vector<std::string>{".hdr", ".exr", ".pfm"}, warnings);
  if (found.empty()) found = find_files(name, readable_image_extensions(), warnings);
  if (found.empty()) throw InputError(name.string() + ": the folder for --env holds no images");
  return found;
}

}  // namespace

BatchPlan::BatchPlan(const BatchOptions& given) : options(given), layout(given) {
  const SceneOptions& scene = options.render.scene;
  require_denoiser(options.job.denoiser);
  if (options.views_from) camera_file = read_camera_file(*options.views_from, scene.size.value_or(size));
  size = scene.size.value_or(camera_file ? camera_file->size.value_or(size) : size);
  if (scene.loading.environment) environments = environments_in(*scene.loading.environment);
  if (!scene.loading.environment && !options.keeps_lights) environments = {"studio"};
  if (options.classes) class_names = read_list(*options.classes);
  if (std::error_code ignored; scene.loading.root && !is_directory(*scene.loading.root, ignored))
    throw InputError(scene.loading.root->string() + ": the root is not a folder");

  ViewOptions extremes = options.views;
  extremes.count = 1;
  for (const float fov : {options.views.fov.low, options.views.fov.high}) {
    extremes.fov = {fov, fov};
    for (const Camera& camera :
         camera_file ? camera_file->cameras : cameras_around({Vec3(-1), Vec3(1)}, extremes, 0, ""))
      check_camera(camera);
  }
  const bool has_cameras = options.job.frames || options.job.all_cameras || scene.camera;
  for (const ImageFile& file : layout.files_of("model", {has_cameras ? std::optional("camera") : std::nullopt, 0}))
    check_image_format(file.path, size.width, size.height);

  hash = Hasher()
             .add(fmt::format("{} {} {} {}", TWINRAY_VERSION, options.deciding_flags, class_names,
                              camera_file ? camera_file->digest : ""))
             .text();
}

void BatchPlan::check_camera(const Camera& camera) const {
  if (const auto problem = find_problem(camera)) throw InputError("camera: " + problem->describe());
  if (options.cameras.contains(CameraFormat::colmap)) check_colmap_projection(camera.projection);
  if (options.annotations.contains(AnnotationFormat::bop)) check_bop_camera(camera.projection, camera.distortion);
  if (camera.mirrored && (!options.cameras.empty() || options.annotations.contains(AnnotationFormat::bop)))
    throw InputError("no format of cameras can describe one that is mirrored");
}

std::optional<fs::path> BatchPlan::environment_of(const BatchModel& model) const {
  if (environments.empty()) return std::nullopt;
  const double fraction = random_fraction(options.render.scene.seed.value_or(0), name_for_views(model), "environment");
  return environments[static_cast<size_t>(fraction * static_cast<double>(environments.size()))];
}

SceneOptions BatchPlan::scene_options(const BatchModel& model) const {
  SceneOptions scene = options.render.scene;
  scene.path = model.path;
  scene.hides_warnings = true;
  scene.size = size;
  scene.has_seed_per_image = false;
  scene.plays = options.job.frames.has_value();

  LoadOptions& loading = scene.loading;
  loading.root = loading.root.value_or(model.root);
  loading.environment = environment_of(model);
  if (!scene.plays && !scene.frame && !scene.shutter) loading.selection.playback = Playback::never;
  Normalization& normalization = loading.selection.normalization;
  if (!options.keeps_size) normalization.fit = normalization.fit.value_or(1);
  normalization.has_lights = options.keeps_lights;
  normalization.is_two_sided = !options.keeps_culling;
  return scene;
}

uint32_t BatchPlan::class_of(const BatchModel& model) const {
  for (fs::path part = model.name; part.has_filename(); part = part.parent_path()) {
    const auto found = std::ranges::find(class_names, part.filename().native());
    if (found != class_names.end()) return static_cast<uint32_t>(found - class_names.begin()) + 1;
  }
  return 0;
}

}  // namespace twinray
