#include "scene/io/formats/pbrt/options.h"

#include <fmt/format.h>

#include "scene/io/common/conversions.h"

namespace twinray::io::pbrt {

bool Options::read(const Statement& statement, const Affine& transform) {
  const std::string_view directive = statement.directive;
  if (directive == "Camera") {
    shutter_time_ = abs(statement.number_or("shutterclose", 1) - statement.number_or("shutteropen", 0));
    camera_ = statement;
    camera_from_world_ = transform;
    statement.accept_all();  // The copy is read once the film is known.
  } else if (directive == "Film") {
    read_film(statement);
  } else if (directive == "PixelFilter") {
    read_filter(statement);
  } else if (directive == "Sampler") {
    read_sampler(statement);
  } else if (directive == "Integrator") {
    read_integrator(statement);
  } else if (directive == "ColorSpace") {
    if (statement.words.front() != "srgb")
      document_.warn(statement.location, fmt::format("{} is read as sRGB", statement.describe()));
  } else if (directive == "Option") {
    statement.accept(
        {"rendercoordsys", "disabletexturefiltering", "disablewavelengthjitter", "pixelstats", "wavefront"});
    settings_.seed = statement.integer_or("seed", settings_.seed, {0, std::numeric_limits<uint32_t>::max()});
  } else if (directive == "Accelerator" || directive == "TransformTimes") {
    statement.accept_all();
  } else {
    return false;
  }
  return true;
}

Camera Options::camera() const {
  if (!camera_)
    return {.position = Vec3(0), .look_at = Vec3(0, 0, 1), .fov = 90, .fov_axis = FovAxis::smaller, .mirrored = true};
  const Statement& statement = *camera_;
  const Affine to_world = inverse_of(camera_from_world_, statement.location);
  Camera camera = camera_at(to_world.translation, to_world.linear[2], to_world.linear[1]);
  camera.mirrored = to_world.determinant() > 0;
  camera.fov_axis = FovAxis::smaller;

  const double unit = glm::length(to_world.linear[1]);
  const std::string& type = statement.words.front();
  if (type == "orthographic") {
    camera.projection = Projection::orthographic;
    camera.size = 2 * read_screen_window(statement, camera) * unit;
  } else {
    camera.fov = statement.number_or("fov", 90);
    if (const double half = read_screen_window(statement, camera); half != 1) {
      const auto [sine, cosine] = portable::sin_cos_degrees(camera.fov / 2.0);
      camera.fov = static_cast<float>(portable::atan2(sine * half, cosine) * 360 / std::numbers::pi);
    }
  }
  if (type != "orthographic" && type != "perspective") {
    document_.warn(statement.location, fmt::format("{} is replaced by a perspective one", statement.describe()));
    statement.accept_all();
  }
  camera.aperture = static_cast<float>(statement.number_or("lensradius", 0) * unit);
  const double focus = statement.number_or("focaldistance", 1e6f) * unit;
  if (camera.aperture > 0) camera.focus_distance = min(focus, limits::lengths.highest);
  document_.warn_of_unread_parameters(statement);
  return statement.checked(camera);
}

double Options::read_screen_window(const Statement& statement, Camera& camera) const {
  const double aspect = settings_.aspect();
  const double frame = statement.number_or("frameaspectratio", static_cast<float>(aspect));
  std::vector<double> window{-max(frame, 1.0), max(frame, 1.0), -max(1 / frame, 1.0), max(1 / frame, 1.0)};
  if (const Parameter* given = statement.find("screenwindow")) window = given->numbers(4);

  const glm::dvec2 size(window[1] - window[0], window[3] - window[2]);
  if (size.x == 0 || size.y == 0) statement.location.fail("the camera's screen window must have an area");
  if (size.x < 0) camera.mirrored = !camera.mirrored;
  if (size.y < 0) std::tie(camera.up, camera.mirrored) = std::pair(-camera.up, !camera.mirrored);
  camera.shift = glm::dvec2(window[0] + window[1], window[2] + window[3]) / 2.0 / size + 0.0;
  if (const double pixel_aspect = abs(size.x / size.y) / aspect; abs(pixel_aspect - 1) >= 0.01)
    camera.pixel_aspect = static_cast<float>(pixel_aspect);
  if (camera.shift != Vec2(0) || camera.pixel_aspect != 1 || min(size.x, size.y) < 0)
    document_.corrected(correction::shifted_lens);
  return abs(aspect * camera.pixel_aspect < 1 ? size.x : size.y) / 2;
}

void Options::read_film(const Statement& film) {
  settings_.width = film.integer_or("xresolution", 1280, {1, limits::image_side});
  settings_.height = film.integer_or("yresolution", 720, {1, limits::image_side});
  settings_.sample_clamp = film.number_or("maxcomponentvalue", 0);
  if (settings_.sample_clamp > 0) document_.corrected(correction::pbrt_clamp);
  sensitivity_ = film.number_or("iso", 100) / 100;
  film.accept({"filename", "savefp16", "diagonal"});
  film.checked(settings_);
}

/// Maps a PixelFilter to one of ours. pbrt's Gaussian ends at 1.5 pixels, where it is down to 1%, and ours at 2.
void Options::read_filter(const Statement& filter) {
  const std::string& type = filter.words.front();
  settings_.filter = type == "box" ? Filter::box : type == "triangle" ? Filter::tent : Filter::gaussian;
  const auto has_radius = [&](float lowest, float highest, float fallback) {
    const Vec2 radii(filter.number_or("xradius", fallback), filter.number_or("yradius", fallback));
    return is_in_range(radii, {lowest, highest});
  };
  const bool is_ours = (type == "box" && has_radius(0.5f, 0.5f, 0.5f)) || (type == "triangle" && has_radius(1, 1, 2)) ||
                       (type == "gaussian" && has_radius(1.5f, 2, 1.5f) && filter.number_or("sigma", 0.5f) == 0.5f);
  if (is_ours) return;
  filter.accept_all();
  document_.warn(filter.location, fmt::format("{} is replaced by our {} filter, with its own radius", filter.describe(),
                                              names_of(Filter{})[static_cast<size_t>(settings_.filter)]));
}

void Options::read_sampler(const Statement& sampler) {
  const uint32_t columns = sampler.integer_or("xsamples", 4, {1, 1 << 15});
  const uint32_t in_grid = columns * sampler.integer_or("ysamples", 4, {1, 1 << 15});
  settings_.spp = sampler.integer_or("pixelsamples", in_grid, {1, limits::samples_per_pixel});
  settings_.seed = sampler.integer_or("seed", settings_.seed, {0, std::numeric_limits<uint32_t>::max()});
  sampler.accept_all();
}

void Options::read_integrator(const Statement& integrator) {
  settings_.max_bounces =
      min(integrator.integer_or("maxdepth", 5, {0, std::numeric_limits<int>::max()}), limits::bounces);
  integrator.accept({"lightsampler"});
  if (integrator.flag_or("regularize", false)) document_.warn(integrator.location, "\"regularize\" is ignored");
  const std::string& type = integrator.words.front();
  draws_media_ = type.ends_with("volpath") || type == "bdpt" || type == "mlt";
  if (type == "path" || type == "volpath") return;
  document_.importer().note(fmt::format("{} is replaced by our path tracer", integrator.describe()));
  integrator.accept_all();
}

}  // namespace twinray::io::pbrt
