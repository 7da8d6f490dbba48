#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Names and numbers as the interface shows them.

namespace twinray::viewer {

/// Turns an identifier into a label, such as "Max bounces" for "max_bounces".
std::string display_name(std::string_view identifier);

/// Formats a size, such as "1.5 MiB".
std::string format_bytes(uint64_t bytes);

/// Formats a duration, such as "0.4 ms" or "1250 ms".
std::string format_milliseconds(double seconds);

/// Formats a count with thousands separators, such as "2,073,600".
std::string format_thousands(uint64_t count);

}  // namespace twinray::viewer
