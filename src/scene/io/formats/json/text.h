#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// These helpers write JSON in a layout that is easy to read. A value's text is made of the texts of its parts, which
// are indented as they are put in.

namespace twinray::io::json {

/// Returns the text as a JSON string. It must be UTF-8.
std::string string_text(std::string_view text);

/// Returns any bytes as JSON: a string if they are UTF-8, or else a list of strings and of the stray bytes between
/// them.
std::string name_text(std::string_view name);

enum class Layout : uint8_t {
  joined,   ///< There are no line breaks but those that the parts have.
  stacked,  ///< Each part is on a line of its own.
  filled,   ///< Each line has as many parts as fit. If all fit on one, this is `joined`.
};

std::string list_text(std::span<const std::string> items, Layout layout = Layout::joined);

/// Collects an object's members, in order.
class ObjectText {
 public:
  void add(std::string_view key, std::string_view value_text);

  /// Adds an object as a member, unless it is empty.
  void add(std::string_view key, const ObjectText& object, Layout layout = Layout::joined);

  bool has(std::string_view key) const;
  std::string text(Layout layout = Layout::joined) const;

  bool operator==(const ObjectText&) const = default;

 private:
  std::vector<std::string> members_;
};

}  // namespace twinray::io::json
