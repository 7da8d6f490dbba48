#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"

// These functions build the phrases that the readers' errors and warnings share.

namespace twinray::io {

/// Returns text from a file in quotation marks, made short and printable enough for a one-line message.
std::string quote(std::string_view text);

/// Returns the name that `given` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest_name(std::string_view given, std::span<const std::string_view> names);

/// Returns a message such as: unknown material "glod"; did you mean "gold"? If no name is close, it lists the names.
std::string unknown_name(std::string_view kind, std::string_view given, std::span<const std::string_view> names);

/// Returns the keys of a map, in the form that unknown_name() takes.
template <typename Map>
std::vector<std::string_view> keys_of(const Map& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

/// One of our fields, and a parameter of a file format from which it is computed.
struct FieldSource {
  std::string_view field, parameter;
};

/// Describes a problem with the names that the file has used, as in: "ior", which comes from "eta", must be at least 1.
std::string describe_problem(const FieldProblem& problem, std::span<const FieldSource> sources,
                             const std::function<bool(std::string_view)>& is_given);

/// Returns text such as "a -> b -> a".
std::string describe_cycle(std::span<const std::string> members);

std::string nested_too_deeply();

}  // namespace twinray::io
