#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace twinray {

/// Encodes bytes as Base64, in lines of 72 characters.
std::string encode_base64(std::string_view bytes);

/// Decodes Base64. Returns nothing if the text holds anything but Base64 digits, padding and line breaks.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace twinray
