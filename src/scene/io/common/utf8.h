#pragma once

#include <string>
#include <string_view>

// Names come from files and file systems that promise no encoding, and JSON must be UTF-8.

namespace twinray::io {

/// Returns the longest prefix that is valid UTF-8.
std::string_view valid_utf8_prefix(std::string_view bytes);

/// Returns the text with U+FFFD in place of each byte that is not valid UTF-8.
std::string to_valid_utf8(std::string_view bytes);

}  // namespace twinray::io
