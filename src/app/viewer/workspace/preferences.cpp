#include "app/viewer/workspace/preferences.h"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "base/write_file.h"

namespace twinray::viewer {

namespace fs = std::filesystem;

std::optional<fs::path> Preferences::default_path() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? std::optional<fs::path>(value) : std::nullopt;
  };
  if (const auto state = folder_in("XDG_STATE_HOME")) return *state / "twinray/viewer.txt";
  if (const auto home = folder_in("HOME")) return *home / ".local/state/twinray/viewer.txt";
  return std::nullopt;
}

Preferences::Preferences(std::optional<fs::path> path, Notices& notices) : path_(std::move(path)), notices_(notices) {
  panels = read();
}

void Preferences::add_recent_file(const fs::path& file) {
  constexpr size_t most = 30;
  std::error_code error;
  const fs::path whole = absolute(file, error).lexically_normal();
  if (error || whole.native().find('\n') != std::string::npos) return;
  read();
  std::erase(recent_, whole);
  recent_.insert(recent_.begin(), whole);
  if (recent_.size() > most) recent_.resize(most);
  write();
}

void Preferences::save() {
  read();
  write();
}

PanelSizes Preferences::read() {
  std::ifstream file(path_.value_or(""));
  PanelSizes sizes;
  if (!(file >> sizes.sidebar_width >> sizes.tree_fraction >> sizes.ui_scale >> std::ws)) return {};
  if (!ui_scales.contains(sizes.ui_scale)) sizes.ui_scale = 0;
  recent_.clear();
  for (std::string line; std::getline(file, line);) recent_.emplace_back(line);
  return sizes;
}

void Preferences::write() try {
  if (!path_) return;
  std::string text = fmt::format("{} {} {}\n", panels.sidebar_width, panels.tree_fraction, panels.ui_scale);
  for (const fs::path& file : recent_) text.append(file.native()) += '\n';
  std::error_code ignored;  // Writing will say what is wrong.
  create_directories(path_->parent_path(), ignored);
  write_file(*path_, text);
} catch (const OutputError& error) {
  notices_.add(Severity::warning,
               fmt::format("The panels and the recent files will not be remembered: {}", error.what()));
  path_.reset();
}

}  // namespace twinray::viewer
