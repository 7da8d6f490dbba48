#pragma once

#include <string>
#include <string_view>

// Names come from files and file systems that promise no encoding, and JSON must be UTF-8.

namespace twinray::io {

/// All up to the first byte that belongs to no character.
std::string_view valid_utf8_prefix(std::string_view bytes);

/// Has U+FFFD in place of each byte that belongs to no character.
std::string to_valid_utf8(std::string_view bytes);

}  // namespace twinray::io
