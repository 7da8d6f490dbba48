#pragma once

#include "base/math/vector.h"

// Looks into a struct by initialising it. With the inner braces left out, each initialiser meets the next member that
// is not itself an aggregate. One that converts to any type tells whether there is a next member, and one that converts
// only to numbers tells whether it is one.

namespace twinray {
namespace detail {

template <typename T>
inline constexpr bool is_numeric = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <int length, typename T>
inline constexpr bool is_numeric<glm::vec<length, T>> = true;

struct AnyMember {
  template <typename T>
    requires(!std::is_aggregate_v<T>)
  operator T() const;
};

struct NumericMember {
  template <typename T>
    requires is_numeric<T>
  operator T() const;
};

template <typename T, typename... Earlier>
consteval bool are_further_members_numeric() {
  if constexpr (!requires { T{Earlier{}..., AnyMember{}}; }) {
    return true;
  } else if constexpr (!requires { T{Earlier{}..., NumericMember{}}; }) {
    return false;
  } else {
    return are_further_members_numeric<T, Earlier..., NumericMember>();
  }
}

}  // namespace detail

/// Whether a type is made of numbers, enumerations and vectors, at every depth: so of no pointer or reference, and of
/// no class that could hide one. Of a union it sees the first member alone.
template <typename T>
consteval bool holds_only_numbers() {
  if constexpr (std::is_aggregate_v<T> && requires { T{}; }) {
    return detail::are_further_members_numeric<T>();
  } else {
    return detail::is_numeric<T>;
  }
}

}  // namespace twinray
