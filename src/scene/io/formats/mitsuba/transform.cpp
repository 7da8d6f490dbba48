#include "scene/io/formats/mitsuba/transform.h"

#include <array>

#include "scene/io/common/messages.h"

namespace twinray::io::mitsuba {
namespace {

Affine read_matrix(const Element& step) {
  const std::vector<double> values = step.numbers("value");
  if (values.size() != 9 && values.size() != 16) step.fail("<matrix> must have 9 or 16 numbers");
  const int side = values.size() == 9 ? 3 : 4;
  glm::dmat4 rows(1);
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) rows[row][column] = values[row * side + column];
  }
  if (rows[3] != glm::dvec4(0, 0, 0, 1)) step.fail("<matrix> must end with the row 0 0 0 1");
  return Affine::from_matrix(glm::transpose(rows));
}

Affine read_rotation(const Element& step) {
  const DVec3 axis = step.vector();
  if (axis == DVec3(0)) step.fail("<rotate> needs an axis that is not zero");
  return Affine::rotation(glm::normalize(axis), step.number("angle"));
}

/// Reads a <lookat>. +Z points at the target, and +X to the left.
Affine read_look_at(const Element& step) {
  const DVec3 origin = step.triple("origin");
  const DVec3 target = step.triple("target");
  if (origin == target) step.fail("<lookat>: \"target\" must differ from \"origin\"");
  const DVec3 forward = glm::normalize(target - origin);

  const DVec3 any_up = abs(forward.y) < 0.9 ? DVec3(0, 1, 0) : DVec3(0, 0, 1);
  const DVec3 side = glm::cross(step.attribute("up") ? step.triple("up") : any_up, forward);
  if (glm::length(side) < 1e-9) step.fail("<lookat>: \"up\" must not be zero or lie along the direction of view");
  const DVec3 left = glm::normalize(side);
  return {{left, glm::cross(forward, left), forward}, origin};
}

/// Reads one child of a <transform>.
Affine read_step(const Element& step) {
  if (step.tag() == "matrix") return read_matrix(step);
  if (step.tag() == "translate") return {.translation = step.vector()};
  if (step.tag() == "scale") return Affine::scaling(step.vector(1));
  if (step.tag() == "rotate") return read_rotation(step);
  if (step.tag() == "lookat" || step.tag() == "lookAt") return read_look_at(step);
  constexpr std::array<std::string_view, 5> tags{"matrix", "translate", "scale", "rotate", "lookat"};
  step.fail(unknown_name("transform", step.tag(), tags));
}

}  // namespace

Affine read_transform(const Element& transform) {
  Affine result;
  for (const Element& step : transform.children()) result = read_step(step) * result;
  return result;
}

Vec3 euler_angles_of(const glm::dmat3& axes) {
  const DVec3 x = glm::normalize(axes[0]);
  const double about_z = portable::atan2(x.y, x.x);
  const double about_y = portable::atan2(-x.z, sqrt(square(x.x) + square(x.y)));
  const Affine undone = Affine::rotation({0, 1, 0}, -about_y * degrees_per_radian) *
                        Affine::rotation({0, 0, 1}, -about_z * degrees_per_radian);
  const DVec3 y = undone.linear * axes[1];
  return DVec3(portable::atan2(y.z, y.y), about_y, about_z) * degrees_per_radian + 0.0;
}

Affine read_to_world(const Element& object) {
  const auto transform = object.property("to_world");
  return transform ? read_transform(*transform) : Affine();
}

}  // namespace twinray::io::mitsuba
