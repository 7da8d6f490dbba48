#pragma once

#include "base/math/vector.h"

// Checks at compile time that a record holds no pointer, so that it can be uploaded as bytes.
//
// The check inspects a struct through aggregate initialisation. With brace elision, each initialiser goes to the next
// member that is not itself an aggregate. AnyMember converts to any type, and so tells whether there is a next member;
// NumericMember converts only to numbers, and so tells whether that member is one.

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

/// Whether a type consists only of numbers, enumerations and vectors, at every depth. That rules out pointers,
/// references and any class that could hide one. Only the first member of a union is checked.
template <typename T>
consteval bool holds_only_numbers() {
  if constexpr (std::is_aggregate_v<T> && requires { T{}; }) {
    return detail::are_further_members_numeric<T>();
  } else {
    return detail::is_numeric<T>;
  }
}

}  // namespace twinray
