#pragma once

#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

namespace twinray {

/// Returns the text in double quotes, with escapes. This is fmt's "{:?}", which the fmt 8 of Ubuntu 22.04 offers only
/// for the items of a range.
inline std::string in_quotes(std::string_view text) {
  const std::string list = fmt::format("{}", std::vector{text});
  return list.substr(1, list.size() - 2);
}

}  // namespace twinray
