#include "app/session/batch/shots.h"

#include <fmt/format.h>

#include "app/session/renderer/views.h"
#include "app/session/setup/playback.h"
#include "base/error.h"
#include "scene/io/common/unique_names.h"
#include "scene/query/subject.h"

namespace twinray {
namespace {

/// Returns the cameras, with the names that they have in files.
std::vector<NamedCamera> cameras_of(const BatchModel& model, const Scene& scene, const BatchPlan& plan) {
  const BatchOptions& options = plan.options;
  const Bounds subject = scene.animation_end() && options.job.frames ? subject_of_animation(scene) : subject_of(scene);
  if (subject.is_empty()) throw InputError(model.path.string() + ": nothing is drawn");

  std::vector<NamedCamera> cameras;
  if (options.render.scene.camera) {
    cameras = {{sanitize_file_name(*options.render.scene.camera), scene.camera}};
  } else if (options.job.all_cameras) {
    if (scene.cameras.empty()) throw InputError(model.path.string() + ": --all-cameras finds no named camera");
    io::UniqueNames names;
    for (const NamedCamera& view : scene.cameras)
      cameras.push_back({names.claim(sanitize_file_name(view.name)), view.camera});
  } else {
    // A fitted model is centred on the origin, however it is posed. The box grows to hold that pose about the same
    // centre.
    const Vec3 reach = max(abs(subject.lower), abs(subject.upper));
    const Bounds box = options.keeps_size || options.job.frames ? subject : Bounds{-reach, reach};
    for (const Camera& camera :
         plan.camera_file ? plan.camera_file->cameras
                          : cameras_around(box, options.views, scene.settings.seed, plan.name_for_views(model)))
      cameras.push_back({fmt::format("{:04}", cameras.size()), camera});
  }
  for (NamedCamera& view : cameras) {
    if (view.camera.is_automatic()) view.camera = framed(view.camera, subject, scene.settings.aspect());
    with_error_context(model.path.string(), [&] { plan.check_camera(view.camera); });
  }
  return cameras;
}

}  // namespace

std::vector<Shot> shots_of(const BatchModel& model, const Scene& scene, const BatchPlan& plan) {
  const BatchOptions& options = plan.options;
  const std::vector<NamedCamera> cameras = cameras_of(model, scene, plan);
  const FrameRange range = options.job.frames.value_or(FrameRange{0, 1});
  const double end = range.end ? *range.end : count_frames(scene);
  if ((end - range.begin) * static_cast<double>(cameras.size()) > most_frames)
    throw InputError(
        fmt::format("{}: it would have more than the limit of {} images", model.path.string(), most_frames));

  std::vector<Shot> shots;
  for (uint32_t frame = range.begin; frame < end; ++frame) {
    std::vector<CameraView> views;
    for (const auto& [name, camera] : cameras) {
      const uint32_t seed = scene.settings.seed;
      views.push_back({options.job.frames ? camera.at(time_of(frame, scene.settings)) : camera,
                       options.shares_seed ? seed : seed_of_image(seed, model.name + '/' + name, frame)});
    }
    if (!options.job.frames) link_neighbours(views, scene);
    for (uint32_t index = 0; index < views.size(); ++index) {
      Shot& shot = shots.emplace_back(
          Shot{.view = views[index], .labels = {.camera = cameras[index].name, .frame = index, .needs_frame = true}});
      if (!options.job.frames) continue;
      shot.frame = shot.labels.frame = frame;
      shot.labels.needs_camera = cameras.size() > 1;
    }
  }
  return shots;
}

}  // namespace twinray
