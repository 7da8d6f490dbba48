#include "app/session/job/progress_display.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "app/session/setup/console.h"

namespace twinray {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr double longest_silence = 60;  // seconds

bool can_redraw_lines() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

/// Stays short of the last column, since a line that has wrapped cannot be redrawn.
std::string with_bar(const std::string& text, double fraction, size_t columns) {
  constexpr size_t room_for_text = 44;
  constexpr size_t longest_bar = 40;
  if (columns <= room_for_text) return text.substr(0, columns - 1);
  const size_t length = min(columns - room_for_text, longest_bar);
  const std::string filled(static_cast<size_t>(fraction * static_cast<double>(length)), '#');
  return fmt::format("[{:.<{}}] {}", filled, length, text).substr(0, columns - 1);
}

}  // namespace

ProgressDisplay::ProgressDisplay(uint64_t samples_at_start)
    : samples_at_start_(samples_at_start), is_terminal_(can_redraw_lines()) {}

ProgressDisplay::~ProgressDisplay() { erase(); }

void ProgressDisplay::erase() const {
  if (is_terminal_) print_to_stderr(erase_line);
}

void ProgressDisplay::show(const Progress& progress) {
  if (progress.is_training && !progress.is_complete()) {
    if (is_terminal_) print_to_stderr(fmt::format("{}Training the path guide", erase_line));
    stopwatch_ = {};
  }
  if (progress.samples <= samples_at_start_ || progress.is_complete()) return;
  const double fraction = static_cast<double>(progress.samples) / static_cast<double>(progress.total_samples);
  show(fmt::format("{:3.0f}%  {}", floor(100 * fraction),
                   format_ray_rate(static_cast<double>(progress.rays), progress.seconds)),
       fraction, static_cast<double>(samples_at_start_) / static_cast<double>(progress.total_samples));
}

void ProgressDisplay::show(const std::string& done, double fraction, double skipped_fraction) {
  if (fraction <= skipped_fraction) return;
  const double elapsed = stopwatch_.seconds();
  const double seconds_left = std::ceil(elapsed * (1 - fraction) / (fraction - skipped_fraction));
  const std::string text = fmt::format(
      "{}  {} left", done, seconds_left < 60 ? fmt::format("{:.0f} s", seconds_left) : format_duration(seconds_left));
  if (is_terminal_) {
    print_to_stderr(fmt::format("{}{}", erase_line, with_bar(text, fraction, terminal_columns())));
  } else if (elapsed >= next_line_at_) {
    print_to_stderr(text + '\n');
    next_line_at_ = elapsed + min(2 * elapsed, longest_silence);
  }
}

}  // namespace twinray
