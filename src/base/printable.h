#pragma once

#include <string>
#include <string_view>

namespace twinray {

/// The text with each control character (C0, DEL and C1) written as \xNN, so that a name from a file cannot move a
/// terminal's cursor or forge a line of a log.
inline std::string printable(std::string_view text) {
  std::string result;
  for (size_t index = 0; index < text.size(); ++index) {
    auto byte = static_cast<unsigned char>(text[index]);
    const bool is_c1 = byte == 0xc2 && index + 1 < text.size() && (text[index + 1] & 0xe0) == 0x80;
    if (is_c1) byte = static_cast<unsigned char>(text[++index]);
    if (is_c1 || byte < ' ' || byte == 0x7f) {
      constexpr std::string_view digits = "0123456789abcdef";
      result += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    } else {
      result += text[index];
    }
  }
  return result;
}

}  // namespace twinray
