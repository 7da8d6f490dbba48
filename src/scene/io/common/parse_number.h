#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "base/math/scalar.h"

namespace twinray::io {

/// Parses the whole of `text` as a number, correctly rounded and whatever the locale. NaN and infinity are accepted.
template <Number T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  if constexpr (std::is_same_v<T, float>) {
    // Programs that work in double write values such as 1e-60, which round to zero or infinity.
    if (error == std::errc::result_out_of_range) {
      if (const auto wide = parse_number<double>(text)) return static_cast<float>(*wide);
    }
  }
  if (error != std::errc{}) return std::nullopt;
  return value;
}

}  // namespace twinray::io
