#pragma once

#include <string>
#include <string_view>

// Results go to standard output. Everything else goes to standard error, where a failure to write is ignored.

namespace twinray {

/// Writes to standard output. Throws OutputError.
void print_result(std::string_view text);

/// Writes the text as it is, with no prefix or line break added.
void print_to_stderr(std::string_view text);

void print_warning(std::string_view message);
void print_error(std::string_view message);

/// Says what the program is doing, unless it was told to be quiet.
struct Reporter {
  bool quiet = false;

  void say(std::string_view line) const;
};

/// Returns text such as "0.42 s", "3 min 20 s" or "2 h 5 min".
std::string format_duration(double seconds);

/// Returns text such as "1.25 G rays/s".
std::string format_ray_rate(double rays, double seconds);

/// Returns text such as "1 pixel" or "2 pixels".
std::string format_count(size_t count, std::string_view noun);

}  // namespace twinray
