#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/math/vector.h"

// A parameter struct describes itself with `static constexpr auto fields()`, a tuple of Field. File readers and
// writers, validation and user interfaces are driven by that list; the defaults are the members' initialisers.
// An enumeration used as a field has a function `names_of(Enum)` that gives its names in the order of its values.

namespace twinray {

/// The values that a number, or each component of a vector, may take. NaN and infinity are in no range.
struct Range {
  double lowest = -std::numeric_limits<float>::max();
  double highest = std::numeric_limits<float>::max();
  bool excludes_ends = false;

  bool contains(double value) const {
    return excludes_ends ? value > lowest && value < highest : value >= lowest && value <= highest;
  }

  /// Returns the words that complete the message "must be ...", such as "from 0 to 1".
  std::string describe() const;
};

inline constexpr Range non_negative{.lowest = 0};
inline constexpr Range unit_interval{.lowest = 0, .highest = 1};

/// What a field's numbers stand for, where its type does not say. A file may give a single number for all components of
/// a colour or a size.
enum class Quantity : uint8_t { plain, color, degrees, size };

/// Describes one member of a parameter struct: its name in files and messages, and its valid range.
template <typename Owner, typename Value>
struct Field {
  std::string_view name;
  Value Owner::* member;
  Range range{};
  Quantity quantity = Quantity::plain;
};

template <typename Owner, typename Value, typename... Rest>
Field(const char*, Value Owner::*, Rest...) -> Field<Owner, Value>;

template <typename T>
concept HasFields = requires { std::remove_const_t<T>::fields(); };

/// Calls visit(field, value) for each of the object's fields, in order.
template <HasFields Owner, typename Visit>
void for_each_field(Owner& object, Visit visit) {
  std::apply([&](const auto&... field) { (visit(field, object.*field.member), ...); }, Owner::fields());
}

template <typename T>
inline constexpr bool is_optional = false;

template <typename T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Whether a field is a list of choices, or of values that have fields.
template <typename T>
inline constexpr bool is_list = false;
template <typename T>
inline constexpr bool is_list<std::vector<T>> = true;

/// Whether a field is a list of floats that is no vector in space.
template <typename T>
inline constexpr bool is_float_list = false;
template <size_t size>
inline constexpr bool is_float_list<std::array<float, size>> = true;

template <typename Value>
bool is_in_range(const Value& value, const Range& range) {
  if constexpr (is_optional<Value>) {
    return !value || is_in_range(*value, range);
  } else if constexpr (std::is_same_v<Value, Vec3>) {
    return range.contains(value.x) && range.contains(value.y) && range.contains(value.z);
  } else if constexpr (std::is_same_v<Value, Vec4>) {
    return is_in_range(Vec3(value), range) && range.contains(value.w);
  } else if constexpr (std::is_same_v<Value, Vec2>) {
    return range.contains(value.x) && range.contains(value.y);
  } else if constexpr (is_float_list<Value>) {
    return std::ranges::all_of(value, [&](float each) { return range.contains(each); });
  } else if constexpr (Number<Value>) {
    return range.contains(static_cast<double>(value));
  } else {
    return true;
  }
}

/// A validation error in one field. A reader that knows where the field stands in a file adds that location.
struct FieldProblem {
  std::string_view field;
  std::string complaint;  ///< The text after the field's name, as in "must be at least 0".

  /// As in: "radius" must be at least 0.
  std::string describe() const;
};

/// Validates a field's value, which may have fields of its own, and returns the FieldProblem::complaint if it is
/// invalid. Types that wrap a value overload this function.
template <typename Value>
std::optional<std::string> find_complaint(const Value& value, const Range& range) {
  if constexpr (is_optional<Value>) {
    return value ? find_complaint(*value, range) : std::nullopt;
  } else if constexpr (HasFields<Value>) {
    const auto problem = find_problem(value);
    if (problem) return "has a \"" + std::string(problem->field) + "\" that " + problem->complaint;
    return std::nullopt;
  } else {
    return is_in_range(value, range) ? std::nullopt : std::optional("must be " + range.describe());
  }
}

/// Returns the first field that is out of its range or, if the type has a `find_conflict()`, that conflicts with
/// another field.
template <HasFields Owner>
std::optional<FieldProblem> find_problem(const Owner& object) {
  std::optional<FieldProblem> problem;
  for_each_field(object, [&](const auto& field, const auto& value) {
    if (const auto complaint = problem ? std::nullopt : find_complaint(value, field.range))
      problem = {field.name, *complaint};
  });
  if constexpr (requires { object.find_conflict(); }) {
    if (!problem) problem = object.find_conflict();
  }
  return problem;
}

}  // namespace twinray
