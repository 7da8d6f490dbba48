#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The phrases that the readers' messages share.

namespace twinray::io {

/// Text from a file, in quotation marks, made short and printable enough for a one-line message.
std::string quote(std::string_view text);

/// The name that `given` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest_name(std::string_view given, std::span<const std::string_view> names);

/// As in: unknown material "glod"; did you mean "gold"? If no name is close, it lists them.
std::string unknown_name(std::string_view kind, std::string_view given, std::span<const std::string_view> names);

/// The names for unknown_name(), where they are the keys of a map.
template <typename Map>
std::vector<std::string_view> keys_of(const Map& map) {
  std::vector<std::string_view> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

/// As in: a -> b -> a.
std::string describe_cycle(std::span<const std::string> members);

std::string nested_too_deeply();

}  // namespace twinray::io
