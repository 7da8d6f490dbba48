#include "scene/io/formats/mitsuba/sensor.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/io/common/conversions.h"
#include "scene/io/common/parse_number.h"
#include "scene/io/formats/mitsuba/transform.h"

namespace twinray::io::mitsuba {
namespace {

constexpr Range any_unsigned{0, std::numeric_limits<uint32_t>::max()};

constexpr RenderSettings default_settings{.width = 768,
                                          .height = 576,
                                          .spp = 4,
                                          .max_bounces = limits::bounces,
                                          .roulette_after = 4,
                                          .filter = Filter::gaussian,
                                          .delta_lights_pass = DeltaLightsPass::nothing};

/// Reads "fov_axis". The names are in the order of FovAxis.
FovAxis read_fov_axis(const Element& sensor) {
  return static_cast<FovAxis>(sensor.choice_or("fov_axis", "x", {"y", "x", "diagonal", "smaller", "larger"}));
}

/// Returns the field of view for "focal_length", in degrees across the diagonal of a frame of 36 by 24 mm.
double read_fov_of_lens(const Element& sensor) {
  std::string text = sensor.string_or("focal_length", "50mm");
  if (text.ends_with("mm")) text.resize(text.size() - 2);
  const auto focal_length = parse_number<double>(text);
  if (!focal_length || !(*focal_length > 0)) sensor.fail("\"focal_length\" must be a length such as 50mm");
  return portable::atan2(sqrt(square(36.0) + square(24.0)) / 2, *focal_length) * 360 / std::numbers::pi;
}

void read_count(const Element& object, std::string_view name, const Range& range, uint32_t& count) {
  count = static_cast<uint32_t>(object.integer_or(name, count, range));
}

Filter read_filter(const Element& filter) {
  const auto names = names_of(Filter{});
  const auto found = std::ranges::find(names, filter.type());
  filter.accept_at(0.5, {"stddev"});
  if (found != names.end()) return static_cast<Filter>(found - names.begin());
  filter.warn(fmt::format("{} is replaced by a Gaussian", filter.describe()));
  filter.skip_contents();
  return Filter::gaussian;
}

void read_film(const Element& film, RenderSettings& settings) {
  read_count(film, "width", {1, limits::image_side}, settings.width);
  read_count(film, "height", {1, limits::image_side}, settings.height);
  if (const auto filter = film.child("rfilter")) settings.filter = read_filter(*filter);
  film.checked(settings);

  // The name of our output file decides the formats.
  film.accept({"file_format", "pixel_format", "component_format", "banner", "attach_log", "sample_border",
               "high_quality_edges"});
}

RenderSettings with_film_and_sampler(RenderSettings settings, const Element& sensor) {
  if (const auto film = sensor.child("film")) read_film(*film, settings);
  if (const auto sampler = sensor.child("sampler")) {
    read_count(*sampler, "sample_count", {1, limits::samples_per_pixel}, settings.spp);
    read_count(*sampler, "seed", any_unsigned, settings.seed);
  }
  return settings;
}

/// Reads the limits on bounces. Mitsuba's depth counts the segments of a path, which are one more than its bounces. A
/// depth of -1 has no limit.
void read_integrator(const Element& integrator, RenderSettings& settings) {
  const auto bounces = [&](std::string_view name, int64_t fallback, double lowest) {
    const int64_t depth = integrator.integer_or(name, fallback, {lowest, any_unsigned.highest});
    return depth < 0 ? limits::bounces : static_cast<uint32_t>(clamp<int64_t>(depth - 1, 0, limits::bounces));
  };
  const std::string type = integrator.type();
  settings.max_bounces = bounces("max_depth", type == "direct" ? 2 : -1, -1);
  settings.roulette_after = bounces("rr_depth", default_settings.roulette_after + 1, 1);
  // For Mitsuba's volume integrators, thin glass is a null surface wherever light goes straight through it.
  if (type.starts_with("volpath")) {
    settings.delta_lights_pass = DeltaLightsPass::thin_glass;
    settings.thin_glass_bounces = false;
  }
  integrator.accept({"block_size", "samples_per_pass", "strict_normals"});
  if (integrator.boolean_or("hide_emitters", false)) {
    settings.transparent = true;
    settings.transparent_glass = TransparentGlass::thin;
    integrator.corrected(correction::hidden_emitters);
  }
  if (type == "path" || type == "direct" || type == "volpath") return;
  integrator.note(fmt::format("{} is replaced by our path tracer", integrator.describe()));
  integrator.skip_contents();
}

}  // namespace

Camera read_camera(const Element& sensor) {
  const std::string type = sensor.type();
  if (type != "perspective" && type != "thinlens" && type != "orthographic") {
    sensor.warn(fmt::format("{} is replaced by an automatic camera", sensor.describe()));
    sensor.skip_contents();
    return {};
  }
  const Affine to_world = read_to_world(sensor);
  if (to_world.determinant() == 0) sensor.fail("the sensor's \"to_world\" must not have a scale of zero");

  Camera camera = camera_at(to_world.translation, to_world.linear[2], to_world.linear[1]);
  camera.mirrored = to_world.determinant() < 0;
  const double unit = type == "orthographic" ? glm::length(to_world.linear[2]) : 1;
  camera.near_plane = static_cast<float>(unit * sensor.number_or("near_clip", 0.01));
  if (camera.near_plane < 0) sensor.fail("\"near_clip\" must be at least 0");
  camera.far_plane = distance_limit(unit * sensor.number_or("far_clip", 1e4));
  if (camera.far_plane && *camera.far_plane <= camera.near_plane)
    sensor.fail("\"far_clip\" must be above \"near_clip\"");
  const RenderSettings own = with_film_and_sampler(default_settings, sensor);
  camera.image_width = own.width;
  camera.image_height = own.height;
  if (type == "perspective") {
    camera.shift =
        Vec2(sensor.number_or("principal_point_offset_x", 0), -sensor.number_or("principal_point_offset_y", 0)) + 0.0f;
  }
  if (type != "thinlens") sensor.accept({"focus_distance"});
  if (type == "orthographic") {
    camera.projection = Projection::orthographic;
    camera.fov_axis = FovAxis::horizontal;
    camera.size = 2 * glm::length(to_world.linear[0]);
    if (const double aspect = *camera.size / 2 / glm::length(to_world.linear[1]); abs(aspect - 1) > 1e-3)
      camera.pixel_aspect = static_cast<float>(aspect);
  }
  if (camera.shift != Vec2(0) || camera.pixel_aspect != 1) sensor.corrected(correction::shifted_lens);
  if (type == "orthographic") return sensor.checked(camera);

  const auto fov = sensor.property("fov");
  const FovAxis axis = read_fov_axis(sensor);
  camera.fov = static_cast<float>(fov ? fov->number("value") : read_fov_of_lens(sensor));
  camera.fov_axis = fov ? axis : FovAxis::diagonal;
  if (type == "thinlens") {
    camera.aperture = static_cast<float>(sensor.number_or("aperture_radius", 0));
    camera.focus_distance = sensor.number_or("focus_distance", 1e4);
  }
  return sensor.checked(camera);
}

IntegratorFeatures read_integrator_features(const Element& scene) {
  const std::optional<Element> outer = scene.child("integrator");
  IntegratorFeatures features;
  bool ignores_media = true;
  int64_t depth = -1;
  if (outer) {
    const Element integrator = outer->child("integrator").value_or(*outer);
    const std::string type = integrator.type();
    ignores_media = type == "path" || type.starts_with("direct") || type == "prb" || type.starts_with("prb_") ||
                    (type == "ptracer" && !integrator.is_legacy());
    depth = integrator.integer_or("max_depth", type == "direct" ? 2 : -1, {});
    features = {
        .media = !ignores_media, .light = depth != 0, .hides_emitters = integrator.boolean_or("hide_emitters", false)};
  }

  // Light from an area or environment emitter gets through a mask all the same, along scattered rays. So if there is no
  // delta light, and paths may be long, our cut-outs give the same image with less noise. But a camera ray ends at a
  // mask, so hidden emitters show behind it.
  constexpr int64_t long_enough = 16;
  const auto is_delta_light = [](const Element& emitter) {
    return emitter.type() == "point" || emitter.type() == "spot" || emitter.type() == "directional";
  };
  features.has_shadowing_masks = ignores_media && ((depth > 0 && depth < long_enough) || features.hides_emitters ||
                                                   std::ranges::any_of(scene.children("emitter"), is_delta_light));
  return features;
}

RenderSettings read_settings(const Element& scene) {
  RenderSettings common = default_settings;
  if (const auto integrator = scene.child("integrator")) {
    read_integrator(*integrator, common);
    if (const auto wrapped = integrator->child("integrator")) read_integrator(*wrapped, common);
  }

  std::optional<RenderSettings> first;
  for (const Element& sensor : scene.children("sensor")) {
    RenderSettings own = with_film_and_sampler(common, sensor);
    if (!first) first = own;
    // Each camera keeps its own image size.
    std::tie(own.width, own.height) = std::pair(first->width, first->height);
    if (own != first) sensor.warn("every camera is given the filter and the sampler of the first sensor");
  }
  return first.value_or(common);
}

}  // namespace twinray::io::mitsuba
