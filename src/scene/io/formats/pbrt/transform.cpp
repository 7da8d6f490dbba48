#include "scene/io/formats/pbrt/transform.h"

#include <glm/gtc/type_ptr.hpp>

#include "scene/io/common/conversions.h"

namespace twinray::io::pbrt {
namespace {

/// Returns the camera-from-world transform of LookAt. +Z points at the target, and +X to the right in pbrt's
/// left-handed space.
Affine look_at(const Statement& statement) {
  const auto vector = [&](size_t first) {
    return DVec3(statement.numbers[first], statement.numbers[first + 1], statement.numbers[first + 2]);
  };
  const DVec3 forward = glm::normalize(vector(3) - vector(0));
  const DVec3 side = glm::cross(glm::normalize(vector(6)), forward);
  if (!(glm::length(side) > 1e-9))
    statement.location.fail("LookAt needs a target apart from the eye, and an up vector across the view");
  const DVec3 right = glm::normalize(side);
  return inverse_of({{right, glm::cross(forward, right), forward}, vector(0)}, statement.location);
}

}  // namespace

Affine transform_of(const Statement& statement) {
  const std::vector<double>& numbers = statement.numbers;
  const DVec3 last_three(numbers.end()[-3], numbers.end()[-2], numbers.end()[-1]);
  if (statement.directive == "Translate") return {.translation = last_three};
  if (statement.directive == "Scale") return Affine::scaling(last_three);
  if (statement.directive == "LookAt") return look_at(statement);
  if (statement.directive == "Rotate") {
    if (!(glm::length(last_three) > 0)) statement.location.fail("Rotate needs an axis that is not zero");
    return Affine::rotation(glm::normalize(last_three), numbers.front());
  }
  const glm::dmat4 matrix = glm::make_mat4(numbers.data());
  if (glm::length(glm::transpose(matrix)[3] - glm::dvec4(0, 0, 0, 1)) > 1e-4)
    statement.location.fail("the matrix must have the last row 0 0 0 1");
  return Affine::from_matrix(matrix);
}

}  // namespace twinray::io::pbrt
