#include "scene/query/backdrop.h"
#include "scene/elements/needs_uvs.h"

#include <algorithm>

namespace twinray {
namespace {

/// The way in which a face is turned, as seen from inside a shell. `both` is for faces that are written once for each
/// side.
enum class Facing : uint8_t { absent, inwards, outwards, both };

/// Returns how the farthest face of a shape along a ray is turned. The intersection test is Möller and Trumbore's.
Facing facing_along(const PlacedShape& shape, DVec3 origin, DVec3 direction) {
  const glm::dmat3 shape_from_world = glm::inverse(shape.world_from_shape.linear);
  origin = shape_from_world * (origin - shape.world_from_shape.translation);
  direction = shape_from_world * direction;
  const Mesh& mesh = **shape.mesh;
  Facing facing = Facing::absent;
  double farthest = 0;
  for (uint32_t index = 0; index < mesh.triangle_count(); ++index) {
    const auto [a, b, c] = mesh.triangle(index);
    const DVec3 across = glm::cross(direction, DVec3(c - a));
    const DVec3 along = glm::cross(origin - DVec3(a), DVec3(b - a));
    const double determinant = glm::dot(DVec3(b - a), across);
    const double u = glm::dot(origin - DVec3(a), across) / determinant;
    const double v = glm::dot(direction, along) / determinant;
    const double distance = glm::dot(DVec3(c - a), along) / determinant;
    constexpr double epsilon = 1e-9;
    if (!(u >= 0 && v >= 0 && u + v <= 1 && distance > farthest * (1 - epsilon))) continue;
    const Facing own = determinant > 0 ? Facing::inwards : Facing::outwards;
    facing = distance < farthest * (1 + epsilon) && facing != own ? Facing::both : own;
    farthest = distance;
  }
  return facing;
}

/// Whether the shape is turned the given way all over the hemisphere above a point or, if `up` is -1, below it.
bool covers(const PlacedShape& shape, DVec3 origin, double up, Facing facing) {
  constexpr int rays = 48;
  for (int ray = 0; ray < rays; ++ray) {
    const double height = 0.2 + 0.8 * (ray + 0.5) / rays;
    const auto [sine, cosine] = portable::sin_cos_turns(0.1 + 0.381966 * ray);
    const double radius = sqrt(1 - square(height));
    if (facing_along(shape, origin, {radius * cosine, up * height, radius * sine}) != facing) return false;
  }
  return true;
}

}  // namespace

std::optional<Backdrop> find_backdrop(const Scene& scene, Placements placements) {
  if (!placements.lights.empty()) return std::nullopt;
  std::erase_if(placements.shapes, [](const PlacedShape& shape) { return !shape.is_drawn(); });
  if (placements.shapes.size() < 2) return std::nullopt;
  const auto largest = std::ranges::max_element(placements.shapes, {}, [](const PlacedShape& shape) {
    return shape.bounds().is_empty() ? 0 : sum(shape.bounds().size());
  });
  // The two sides of a doubled shell may be two shapes.
  const Bounds outer = largest->bounds();
  std::vector<PlacedShape> sides;
  std::erase_if(placements.shapes, [&](const PlacedShape& shape) {
    if (shape.bounds() == outer) sides.push_back(shape);
    return shape.bounds() == outer;
  });
  const Bounds inner = bounds_of(placements);
  if (sides.empty() || sides.size() > 2 || inner.is_empty() ||
      std::ranges::any_of(sides, [](const PlacedShape& side) { return side.mesh == nullptr; }))
    return std::nullopt;
  if (sides.size() == 2 && !covers(sides.front(), inner.center(), 1, Facing::inwards)) std::swap(sides[0], sides[1]);
  const PlacedShape& shell = sides.front();
  const Bounds allowed = outer.padded(0.05f * max_component(outer.size()));
  if (min_component(min(inner.lower - allowed.lower, allowed.upper - inner.upper)) < 0) return std::nullopt;

  const Material material = shell.material ? scene.material(*shell.material) : Material();
  if (material.encloses_solid() || (shell.material && scene.gives_light(*shell.material) && !material.emission.texture))
    return std::nullopt;
  const auto faces = [&](double up, Facing facing) { return covers(shell, inner.center(), up, facing); };
  const bool is_inwards = faces(1, Facing::inwards);
  const bool is_doubled = sides.size() == 2 ? is_inwards && covers(sides.back(), inner.center(), 1, Facing::outwards)
                                            : !is_inwards && faces(1, Facing::both);
  const bool is_single = sides.size() == 1 && !is_doubled;
  const bool has_room_for_camera = 5 * max_component(inner.size()) <= min_component(outer.size());
  const bool is_plain_box = !material.cull_back && !needs_uvs(material) && (*shell.mesh)->triangle_count() <= 12;
  const bool is_dome = is_single && is_inwards && !is_plain_box && inner.size().y <= outer.size().y / 2;
  const bool is_hull = is_single && is_inwards && material.cull_back && faces(-1, Facing::inwards);
  // This is a sky sphere that was given an emissive material and never turned inside out.
  const bool is_emissive_sphere = is_single && !is_inwards && !material.cull_back &&
                                  !material.emission.is_always(Rgb(0)) && has_room_for_camera &&
                                  faces(1, Facing::outwards);
  // A doubled shell faces inwards even if it is the body of a bus, so it must also be far larger than what it holds.
  const bool is_doubled_dome = is_doubled && has_room_for_camera && !is_plain_box;
  if (!is_dome && !is_hull && !is_emissive_sphere && !is_doubled_dome) return std::nullopt;

  return Backdrop{shell, sides.size() == 2 ? std::optional(sides.back().node) : std::nullopt, is_inwards};
}

}  // namespace twinray
