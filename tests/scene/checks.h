#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <ostream>
#include <string>

#include "base/error.h"
#include "base/math/vector.h"

namespace glm {

template <int size, typename T>
std::ostream& operator<<(std::ostream& stream, const vec<size, T>& vector) {
  return stream << fmt::format("({})", fmt::join(&vector.x, &vector.x + size, ", "));
}

}  // namespace glm

namespace twinray::test {

inline testing::Matcher<DVec3> is_near(DVec3 expected, double tolerance = 1e-6) {
  const auto component = [&](int axis) { return testing::DoubleNear(expected[axis], tolerance); };
  return testing::AllOf(testing::Field("x", &DVec3::x, component(0)), testing::Field("y", &DVec3::y, component(1)),
                        testing::Field("z", &DVec3::z, component(2)));
}

/// The message of the InputError that the action throws.
template <typename Action>
std::string error_from(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace twinray::test
