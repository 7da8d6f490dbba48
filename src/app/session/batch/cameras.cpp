#include "app/session/batch/cameras.h"

#include "app/session/datasets/nerf.h"
#include "base/error.h"
#include "base/hasher.h"
#include "base/lowercase.h"
#include "base/math/portable.h"
#include "base/read_file.h"
#include "scene/io/load.h"

namespace twinray {
namespace {

struct Direction {
  double azimuth;       ///< In turns from +Z towards +X.
  double sine, cosine;  ///< Of the elevation.
};

/// A sphere's views lie on a Fibonacci spiral, which covers a band of elevations evenly by area.
Direction direction_of(uint32_t view, const ViewOptions& options,
                       const std::function<double(std::string_view, uint32_t)>& random) {
  const double first_azimuth = options.are_shared ? 0 : random("azimuth", 0);
  if (options.layout == ViewLayout::ring) {
    const auto [sine, cosine] =
        portable::sin_cos_degrees(options.elevation.value_or(ValueRange{20, 20}).at(random("elevation", view)));
    return {first_azimuth + static_cast<double>(view) / options.count, sine, cosine};
  }
  const ValueRange band = options.elevation.value_or(ValueRange{-90, 90});
  const auto sine_of = [](double degrees) {
    const auto [sine, cosine] = portable::sin_cos_degrees(degrees);
    return sine;
  };
  const double fraction = (view + (options.are_shared ? 0.5 : random("elevation", 0))) / options.count;
  const double sine = sine_of(band.high) + fraction * (sine_of(band.low) - sine_of(band.high));
  return {first_azimuth + view * (2 - std::numbers::phi), sine, sqrt(max(1 - square(sine), 0.0))};
}

}  // namespace

double random_fraction(uint32_t seed, std::string_view model, std::string_view purpose, uint32_t index) {
  return static_cast<double>(Hasher().add(std::array{seed, index}).add(purpose).add(model).number() >> 11) * 0x1p-53;
}

std::vector<Camera> cameras_around(const Bounds& subject, const ViewOptions& options, uint32_t seed,
                                   std::string_view model) {
  const auto random = [&](std::string_view purpose, uint32_t view) {
    return random_fraction(seed, model, purpose, view);
  };
  constexpr double margin = 1.03;
  const double radius = margin * glm::length(DVec3(subject.size())) / 2;
  std::vector<Camera> cameras;
  for (uint32_t view = 0; view < options.count; ++view) {
    const double fov = options.fov.at(random("fov", view));
    const auto [half_sine, half_cosine] = portable::sin_cos_degrees(min(fov / 2, 60.0));
    const double distance = options.distance ? options.distance->at(random("distance", view)) : radius / half_sine;
    const Direction direction = direction_of(view, options, random);
    const auto [x, z] = portable::sin_cos_turns(direction.azimuth - std::floor(direction.azimuth));
    const DVec3 outwards(x * direction.cosine, direction.sine, z * direction.cosine);
    cameras.push_back({.position = DVec3(subject.center()) + distance * outwards,
                       .look_at = subject.center(),
                       .up = DVec3(-x * direction.sine, direction.cosine, -z * direction.sine),
                       .fov = static_cast<float>(fov),
                       .fov_axis = FovAxis::smaller,
                       .projection = options.projection,
                       .distortion = options.distortion});
  }
  return cameras;
}

CameraFile read_camera_file(const std::filesystem::path& path, ImageSize size) {
  CameraFile result{.digest = Hasher().add(read_file(path)).text()};
  bool is_nerf = false;
  if (lowercase_extension(path) == ".json") {
    io::FileAccess access(path, std::nullopt, {});
    const io::SourceFile file(path, access);
    const io::json::Value value = io::json::parse(file);
    const io::json::Entry document("cameras", value);
    is_nerf = io::json::Object(document).peek("frames").has_value();
    if (is_nerf) {
      NerfCameras read = read_nerf_cameras(document, size);
      result.cameras = std::move(read.cameras);
      result.size = read.size;
    }
  }
  if (!is_nerf) {
    const Scene scene = load_scene(path, {.selection = {.playback = Playback::never}, .may_be_saved = false}).scene;
    for (const NamedCamera& view : scene.cameras) result.cameras.push_back(view.camera);
    if (scene.cameras.empty() && scene.camera != Camera()) result.cameras = {scene.camera};
    if (scene.settings.width != RenderSettings().width || scene.settings.height != RenderSettings().height)
      result.size = {scene.settings.width, scene.settings.height};
  }
  if (result.cameras.empty()) throw InputError(path.string() + ": the file has no cameras");
  return result;
}

}  // namespace twinray
