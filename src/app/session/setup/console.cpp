#include "app/session/setup/console.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>
#include <tuple>

#include "base/error.h"
#include "base/printable.h"

namespace twinray {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  throw OutputError("standard output cannot be written: " + std::generic_category().message(errno));
}

void print_to_stderr(std::string_view text) { std::ignore = std::fwrite(text.data(), 1, text.size(), stderr); }

void print_warning(std::string_view message) { print_to_stderr(fmt::format("warning: {}\n", printable(message))); }

void print_error(std::string_view message) { print_to_stderr(fmt::format("error: {}\n", message)); }

void Reporter::say(std::string_view line) const {
  if (!quiet) print_to_stderr(fmt::format("{}\n", printable(line)));
}

std::string format_duration(double seconds) {
  if (seconds < 1) return fmt::format("{:.3f} s", seconds);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  const double minutes = std::floor(seconds / 60);
  if (minutes < 60) return fmt::format("{:.0f} min {:.0f} s", minutes, std::floor(std::fmod(seconds, 60)));
  return fmt::format("{:.0f} h {:.0f} min", std::floor(minutes / 60), std::fmod(minutes, 60));
}

std::string format_ray_rate(double rays, double seconds) {
  constexpr std::array prefixes{"", "k ", "M ", "G ", "T "};
  double rate = seconds > 0 ? rays / seconds : 0;
  size_t prefix = 0;
  for (; rate >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) rate /= 1000;
  return fmt::format("{:.3g} {}rays/s", rate, prefixes[prefix]);
}

std::string format_count(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace twinray
