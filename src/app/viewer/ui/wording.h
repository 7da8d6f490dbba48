#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Names and numbers as the interface shows them.

namespace twinray::viewer {

/// Such as "Max bounces" for "max_bounces".
std::string display_name(std::string_view identifier);

/// Such as "1.5 MiB".
std::string format_bytes(uint64_t bytes);

/// Such as "0.4 ms" or "1250 ms".
std::string format_milliseconds(double seconds);

/// Such as "2,073,600".
std::string format_thousands(uint64_t count);

}  // namespace twinray::viewer
