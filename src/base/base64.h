#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace twinray {

/// In lines of 72 letters.
std::string encode_base64(std::string_view bytes);

/// Absent if the text holds anything but digits, padding and line breaks.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace twinray
