#include "app/session/job/sequence.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/output/outputs.h"
#include "app/session/setup/open_scene.h"
#include "app/session/setup/playback.h"
#include "base/error.h"
#include "base/in_quotes.h"
#include "base/write_file.h"
#include "scene/io/common/unique_names.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

/// Fills in the patterns of all of the frame's files. `camera` is the camera's name as file names have it.
void name_files(FrameSpec& spec, const std::optional<std::string>& camera, bool needs_frame) {
  FileLabels labels = labels_of(spec.options, spec.job);
  labels.camera = camera;
  labels.frame = spec.options.scene.frame;
  labels.needs_camera = spec.camera.has_value();
  labels.needs_frame = needs_frame;
  const auto name = [&](fs::path& path) {
    spec.has_streams = spec.has_streams || is_stream(path);
    if (!is_stream(path)) path = expand_pattern(path, labels);
  };
  std::ranges::for_each(spec.options.images, name);
  if (spec.options.stats) name(*spec.options.stats);
  if (spec.job.checkpoint) name(*spec.job.checkpoint);
}

std::optional<std::string> chosen_camera(const SceneOptions& options) {
  return options.camera ? std::optional(sanitize_file_name(*options.camera)) : std::nullopt;
}

uint32_t frames_in(const SceneOptions& options, const Scene& scene) {
  if (options.turntable) return *options.turntable;
  const double count = count_frames(scene);
  if (count > most_frames) throw InputError(fmt::format("the animation is over the limit of {} frames", most_frames));
  return static_cast<uint32_t>(count);
}

/// Validates an animated camera in every frame, so that an error comes now and not after hours of rendering.
void check_frames(const Camera& camera, Interval frames, const RenderSettings& settings) {
  for (uint32_t frame = frames.begin; camera.motion && frame < frames.end; ++frame) {
    if (const auto conflict = camera.at(time_of(frame, settings)).find_conflict())
      throw InputError(fmt::format("frame {}: camera: {}", frame, conflict->describe()));
  }
}

}  // namespace

FrameSpec FrameSpec::single(const RenderOptions& options, const JobOptions& job) {
  FrameSpec spec{options, job};
  name_files(spec, chosen_camera(options.scene), false);
  return spec;
}

FileLabels labels_of(const RenderOptions& options, const JobOptions& job) {
  FileLabels labels{
      .camera = chosen_camera(options.scene), .variant = job.variant_in_files, .needs_variant = job.all_variants};
  if (const auto& name = options.scene.loading.selection.choices.variant; name && !labels.variant)
    labels.variant = sanitize_file_name(*name);
  return labels;
}

bool has_frames(const RenderOptions& options, const JobOptions& job) {
  return job.frames || (options.scene.turntable && !options.scene.frame);
}

bool is_sequence(const RenderOptions& options, const JobOptions& job) {
  return has_frames(options, job) || job.all_cameras;
}

Sequence::Sequence(const RenderOptions& options, const JobOptions& job, const Scene& scene)
    : options_(options), job_(job) {
  if (has_frames(options, job)) {
    const FrameRange range = job.frames.value_or(FrameRange());
    frames_ = {range.begin, range.end ? *range.end : frames_in(options.scene, scene)};
    if (frames_.end > options.scene.turntable.value_or(most_frames)) throw InputError(past_the_turntable);
    if (!job.all_cameras) check_frames(scene.camera, frames_, scene.settings);
    for (size_t index = 0; job.all_cameras && index < scene.cameras.size(); ++index)
      check_frames(scene.cameras[index].camera, frames_, scene.settings);
  }
  if (!job.all_cameras) return;
  if (scene.cameras.empty()) throw InputError(scene_name(options.scene) + ": --all-cameras finds no named camera");
  for (const NamedCamera& view : scene.cameras) {
    RenderSettings settings = scene.settings;
    if (!options.scene.size) follow_image_size(scene.camera, view.camera, settings);
    if (job.region.crop)
      with_error_context("camera " + in_quotes(view.name), [&] { check_region(job.region, settings); });
  }
  io::UniqueNames names;
  for (const NamedCamera& view : scene.cameras)
    cameras_.push_back({view.name, names.claim(sanitize_file_name(view.name))});
}

FrameSpec Sequence::at(uint64_t index) const {
  FrameSpec spec{.options = options_, .job = job_, .is_numbered = true};
  SceneOptions& scene = spec.options.scene;
  std::optional<std::string> camera = chosen_camera(scene);
  if (!cameras_.empty()) {
    const CameraNames& names = cameras_[spec.camera.emplace(index % cameras_.size())];
    scene.camera = names.name;
    scene.flags.push_back("--camera=" + names.name);
    camera = names.in_files;
    index /= cameras_.size();
  }
  if (has_frames(options_, job_)) {
    scene.frame = frames_.begin + static_cast<uint32_t>(index);
    scene.flags.push_back(fmt::format("--frame={}", *scene.frame));
  }
  name_files(spec, camera, has_frames(options_, job_));
  return spec;
}

}  // namespace twinray
