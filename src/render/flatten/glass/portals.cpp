#include "render/flatten/glass/portals.h"

#include <algorithm>

#include "render/flatten/lights/environment_cdf.h"
#include "render/kernel/accel/cast.h"
#include "render/kernel/lights/light.h"

namespace twinray {
namespace {

using kernel::GlassPortal;

/// Every vertex of a path tests every portal.
constexpr size_t max_portals = 32;

constexpr size_t max_sheets = 64;
constexpr size_t max_small_lights = 256;

/// A sun that is wider than this, as the versine of its radius, is found well enough by BSDF sampling.
constexpr float widest_sun = 0.01f;

/// A piece of rough glass, such as one of several windows in a mesh.
struct Sheet {
  Bounds bounds;
  GlassTraits traits;
  bool keeps_direction;  ///< A curved solid does not, except for a light inside it, as in a bulb.
};

/// The hit filter for surfaces that let no light through.
struct OpaqueOnly : kernel::AcceptAll<> {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): traversal knows the filter's type.
  bool operator()(const kernel::SceneView& scene, const kernel::Hit& hit, kernel::Contact /*contact*/) const {
    const kernel::Material& material = material_of(scene, hit);
    return material.precedence == kernel::Precedence::opaque && !material.is(kernel::Material::camera_only);
  }
};

std::vector<Sheet> find_sheets(std::span<const GlassShape> shapes) {
  constexpr uint32_t most_triangles_to_divide = 4096;
  std::vector<Sheet> sheets;
  for (const auto& [placed, traits, has_flat_faces] : shapes) {
    if (traits.most_blur == 0) continue;
    const bool keeps_direction = !traits.refracts || has_flat_faces;
    const auto first_own = std::ssize(sheets);
    const auto add = [&](const Bounds& bounds) {
      const auto touched = std::find_if(sheets.begin() + first_own, sheets.end(),
                                        [&](const Sheet& sheet) { return sheet.bounds.overlaps(bounds); });
      if (touched == sheets.end() && sheets.size() < max_sheets)
        return sheets.push_back({bounds, traits, keeps_direction});
      (touched != sheets.end() ? *touched : sheets.back()).bounds.extend(bounds);
    };

    if (placed->mesh == nullptr || !keeps_direction || sheets.size() == max_sheets ||
        (*placed->mesh)->triangle_count() > most_triangles_to_divide) {
      add(placed->bounds());
      continue;
    }
    for (uint32_t index = 0; index < (*placed->mesh)->triangle_count(); ++index) {
      const Triangle face = placed->world_from_shape.triangle((*placed->mesh)->triangle(index));
      if (face.is_usable()) add(face.bounds().padded(0.05f * max_component(face.bounds().size())));
    }
  }
  return sheets;
}

/// Returns the brightest of the suns, points and spots, as portals that have no glass yet.
std::vector<GlassPortal> find_small_lights(const kernel::SceneView& scene) {
  std::vector<GlassPortal> lights;
  const auto add_sun = [&](const kernel::SunLight& sun) {
    if (sun.cone.versine < widest_sun)
      lights.push_back(
          {.light = sun.to_sun, .is_distant = 1, .intensity = mean(sun.weight), .radius = sqrt(2 * sun.cone.versine)});
  };
  const auto add_point = [&](const kernel::PointLight& point) {
    lights.push_back({.light = point.position, .intensity = mean(point.intensity)});
  };
  for (uint32_t index = 0; index < scene.lights.size() && !scene.lights[index].is_emitting_shape(); ++index) {
    const kernel::Light light = light_at(scene, index, kernel::MotionTime());
    if (light.is<kernel::SunLight>()) add_sun(light.parameters.get<kernel::SunLight>());
    if (light.is<kernel::PointLight>()) add_point(light.parameters.get<kernel::PointLight>());
    if (light.is<kernel::SpotLight>()) add_point(light.parameters.get<kernel::SpotLight>().point);
    if (light.is<kernel::SphereLamp>()) add_point(light.parameters.get<kernel::SphereLamp>().spot.point);
    if (const auto sun = light.is<kernel::EnvironmentLight>() ? find_sun_in_map(scene) : std::nullopt) add_sun(*sun);
  }
  std::ranges::stable_sort(lights, std::greater(),
                           [](const GlassPortal& light) { return std::pair(light.is_distant, light.intensity); });
  lights.resize(min(lights.size(), max_small_lights));
  return lights;
}

}  // namespace

std::vector<GlassPortal> make_glass_portals(std::span<const GlassShape> shapes, const kernel::SceneView& scene) {
  const std::vector<Sheet> sheets = find_sheets(shapes);
  if (sheets.empty()) return {};

  std::vector<std::pair<float, GlassPortal>> by_power;
  for (GlassPortal portal : find_small_lights(scene)) {
    for (const auto& [bounds, traits, keeps_direction] : sheets) {
      const bool holds_light = portal.is_distant == 0 && bounds.overlaps({portal.light, portal.light});
      if (!keeps_direction && !holds_light) continue;
      const Vec3 size = bounds.size();
      float extent = size.x * size.y + size.y * size.z + size.z * size.x;
      Vec2 distances(1);
      if (portal.is_distant == 0) {
        const float nearest = length(portal.light - glm::clamp(portal.light, bounds.lower, bounds.upper));
        distances.y = length(max(abs(bounds.lower - portal.light), abs(bounds.upper - portal.light)));
        distances.x = max(nearest, distances.y / 8);
        extent = min(extent / square(distances.x), 4 * pi);
      }
      portal.bounds = bounds;
      portal.least_blur = traits.least_blur * distances.x;
      portal.most_blur = traits.most_blur * distances.y;
      if (portal.intensity * extent > 0) by_power.emplace_back(portal.intensity * extent, portal);
    }
  }
  std::ranges::stable_sort(by_power, std::greater(), &std::pair<float, GlassPortal>::first);
  std::vector<GlassPortal> portals(min(by_power.size(), max_portals));
  for (size_t index = 0; index < portals.size(); ++index) portals[index] = by_power[index].second;
  return portals;
}

GlassPortal dimmed_by_shadows(GlassPortal portal, const kernel::SceneView& scene) {
  constexpr uint32_t rays = 32;
  uint32_t lit = 0;
  for (uint32_t index = 0; index < rays; ++index) {
    const kernel::Draw draw = kernel::Sampler(0, 0, index).draw(0);
    const Vec3 point = portal.bounds.lower + portal.bounds.size() * Vec3(draw.point, draw.unit_choice());
    const kernel::Ray ray =
        portal.is_distant != 0 ? kernel::Ray{point, portal.light} : kernel::Ray{point, portal.light - point, 0.999f};
    if (!kernel::cast<kernel::Query::any_hit>(scene, ray, OpaqueOnly{})) ++lit;
  }
  // The rays may all have missed a narrow shaft of light.
  portal.intensity *= clamp(static_cast<float>(lit) * 8 / rays, 0.01f, 1.0f);
  return portal;
}

}  // namespace twinray
